/* A growing string. A failed allocation sticks, so callers add freely and check once. */
#pragma once

#include "os/system.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is the empty text. */
struct text {
    char *chars; /* ends with NUL; NULL until something is added */
    size_t length, capacity;
    bool failed;
};

void text_add_bytes(struct text *text, const char *bytes, size_t count);
void text_add(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_add_list(struct text *text, const char *format, va_list values);

/* The string so far, or NULL if memory ran out. */
const char *text_string(const struct text *text);

/* Empties the text and hands its string to the caller to free; NULL if memory ran out. */
char *text_take(struct text *text);

void text_clear(struct text *text);

/* A new string of the first `count` bytes, or NULL. */
char *string_copy(const char *bytes, size_t count);

/* How many of the bytes, from the start, are whole characters of UTF-8. */
size_t utf8_valid_length(const uint8_t *bytes, size_t count);
