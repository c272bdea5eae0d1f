#include "core/params.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Skips to the `,` or `}` that ends the entry. Strings spell their own punctuation as escapes. */
static const char *end_of_entry(const char *at) {
    for (int depth = 0; *at && (depth > 0 || (*at != ',' && *at != '}')); at++)
        depth += (*at == '{') - (*at == '}');
    return at;
}

const char *params_find(const char *params, const char *key) {
    size_t length = strlen(key);
    for (const char *at = params; *at == '{' || *at == ','; at = end_of_entry(at)) {
        at++;
        if (strncmp(at, key, length) == 0 && at[length] == '=')
            return at + length + 1;
    }
    return NULL;
}

bool params_has_entry(const char *params, const char *entry) {
    size_t length = strlen(entry);
    for (const char *at = params; *at == '{' || *at == ','; at = end_of_entry(at)) {
        at++;
        if (strncmp(at, entry, length) == 0 && at + length == end_of_entry(at))
            return true;
    }
    return false;
}

/* Returns the `,` or `}` after the integer, or NULL if there is no integer. */
static const char *read_integer(const char *at, int *value) {
    char *end = NULL;
    long long number = strtoll(at, &end, 10);
    if (end == at || (*end != ',' && *end != '}'))
        return NULL;
    *value = number < INT_MIN ? INT_MIN : (int)(number > INT_MAX ? INT_MAX : number);
    return end;
}

int params_integer(const char *params, const char *key, int otherwise) {
    const char *at = params_find(params, key);
    int value = 0;
    return at && read_integer(at, &value) ? value : otherwise;
}

bool params_boolean(const char *params, const char *key, bool otherwise) {
    const char *at = params_find(params, key);
    if (at && (*at == 't' || *at == 'f'))
        return *at == 't';
    return otherwise;
}

size_t params_integers(const char *params, const char *key, int *values, size_t capacity) {
    const char *at = params_find(params, key);
    size_t count = 0;
    if (!at || *at != '{')
        return 0;
    while (count < capacity && *at != '}' && (at = read_integer(at + 1, &values[count])))
        count++;
    return count;
}

/* `at` is past the opening quote. Returns what follows the closing one. */
static const char *read_string(const char *at, struct text *out) {
    for (; *at != '"'; at += *at == '\\' ? 4 : 1) {
        char byte = *at == '\\' ? (at[1] - '0') * 100 + (at[2] - '0') * 10 + at[3] - '0' : *at;
        text_add_bytes(out, &byte, 1);
    }
    text_add_bytes(out, "", 1);
    return at + 1;
}

bool params_strings(const char *params, const char *key, struct text *out) {
    const char *at = params_find(params, key);
    if (at && *at == '"')
        read_string(at + 1, out);
    else if (at)
        while ((*at == '{' || *at == ',') && at[1] == '"')
            at = read_string(at + 2, out);
    return at != NULL;
}
