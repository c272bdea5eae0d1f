/* The values in an Aseprite file's chunks, as JSON. Any thread may call.
 *
 * Each `take_` gives a new value, or NULL if it failed. Putting NULL anywhere fails too, so callers
 * go on and look at the input's error once. */
#pragma once

#include "types/aseprite/chunks.h"

#include <jansson.h>

struct ase_values {
    const struct ase_input *input;
    struct ase_chunk *chunk;
    json_t *extensions; /* their names, by id in decimal */
};

/* These take over `value`. If it or the container is NULL, and nothing else has failed, memory ran
 * out. They return the value, which the container then keeps, or NULL. */
json_t *ase_put(const struct ase_values *values, json_t *object, const char *key, json_t *value);
json_t *ase_add(const struct ase_values *values, json_t *array, json_t *value);

json_t *ase_json_string(struct ase_string string);

/* As in "#ff0000ff". */
json_t *take_color(struct cursor *data, bool has_alpha);

/* An object of signed numbers, one for each letter of `keys`, as in "xywh". */
json_t *take_longs(const struct ase_values *values, const char *keys);

/* Notes the extensions that an external files chunk names. */
void ase_read_extensions(const struct ase_values *values);

/* Gives `owner` the `data`, `color` and `properties` of a user data chunk. */
void ase_read_user_data(const struct ase_values *values, json_t *owner);
