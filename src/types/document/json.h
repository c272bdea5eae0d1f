/* JSON, as jansson's values. Objects keep their keys in the file's order. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <jansson.h>

/* On any thread. Uses `bytes` as scratch space. NULL on failure; free with json_decref. */
json_t *parse_json(struct buffer *bytes, const char *name, size_t max_nesting, struct error *error);

/* The same. If an object has a key twice, `repeated` gets the first such key, as a string that the
 * caller frees, after a failure too. `remark` is for encoding_to_utf8. */
json_t *parse_json_noting(struct buffer *bytes, const char *name, size_t max_nesting,
                          json_t **repeated, struct error *remark, struct error *error);
