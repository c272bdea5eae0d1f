#include "base/text.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static bool make_room(struct text *text, size_t count) {
    char *chars = text->failed
                      ? NULL
                      : array_reserve(text->chars, &text->capacity, text->length + count + 1, 1);
    if (!chars) {
        text->failed = true;
        return false;
    }
    text->chars = chars;
    return true;
}

void text_add_bytes(struct text *text, const char *bytes, size_t count) {
    if (!make_room(text, count))
        return;
    memcpy(text->chars + text->length, bytes, count);
    text->length += count;
    text->chars[text->length] = '\0';
}

void text_add_list(struct text *text, const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    int count = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (count < 0)
        text->failed = true;
    else if (make_room(text, (size_t)count))
        text->length +=
            (size_t)vsnprintf(text->chars + text->length, (size_t)count + 1, format, values);
}

void text_add(struct text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_add_list(text, format, values);
    va_end(values);
}

const char *text_string(const struct text *text) {
    if (text->failed)
        return NULL;
    return text->chars ? text->chars : "";
}

char *text_take(struct text *text) {
    text_add_bytes(text, "", 0);
    char *chars = NULL;
    if (!text->failed) {
        chars = text->chars;
        text->chars = NULL;
    }
    text_clear(text);
    return chars;
}

void text_clear(struct text *text) {
    free(text->chars);
    *text = (struct text){0};
}

char *string_copy(const char *bytes, size_t count) {
    char *copy = malloc(count + 1);
    if (copy) {
        memcpy(copy, bytes, count);
        copy[count] = '\0';
    }
    return copy;
}

size_t utf8_valid_length(const uint8_t *bytes, size_t count) {
    size_t at = 0;
    for (utf8proc_ssize_t length = 0; at < count; at += (size_t)length) {
        utf8proc_int32_t character;
        length = bytes[at] < 0x80
                     ? 1
                     : utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(count - at), &character);
        if (length < 0)
            break;
    }
    return at;
}
