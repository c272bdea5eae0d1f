/* Params in their one spelling, which is also how they appear in an id: "" for none, or else a Lua
 * table constructor without spaces, with its keys sorted and its defaults left out:
 *
 *     {color={255,0,0,255},height=8,trim=true,width=8}
 *
 * Equal params are equal strings. A loader that asks for a dependency spells them the same way. */
#pragma once

#include "base/text.h"

/* Where the value of a top-level key starts, or NULL. */
const char *params_find(const char *params, const char *key);

/* Whether one of the top-level entries is exactly `entry`, which is spelled as in "trim=true". */
bool params_has_entry(const char *params, const char *entry);

/* Each gives `otherwise` if the key is missing or holds something else. Integers saturate. */
int params_integer(const char *params, const char *key, int otherwise);
bool params_boolean(const char *params, const char *key, bool otherwise);

/* Reads up to `capacity` leading integers of a list, and returns how many there were. */
size_t params_integers(const char *params, const char *key, int *values, size_t capacity);

/* Adds a string, or the leading strings of a list, each followed by a NUL. False if the key is
 * missing. */
bool params_strings(const char *params, const char *key, struct text *out);
