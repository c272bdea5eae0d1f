/* Inflates a zlib stream a little at a time. libdeflate is as fast, but needs room for all of its
 * output, which for a sprite sheet is many times what is kept. zlib takes three times as long. */
#pragma once

#include "base/buffer.h"

enum {
    INFLATER_PADDING = 32
};

struct inflater;

/* INFLATER_PADDING more bytes can be read after the stream, which outlives the inflater. `total` is
 * the size that it should inflate to, and `most` the most that will be taken at once. NULL if
 * memory ran out, or this is no zlib stream. */
struct inflater *inflater_new(const uint8_t *stream, size_t size, size_t total, size_t most,
                              struct pool *pool);

/* Accepts NULL. */
void inflater_free(struct inflater *inflater);

/* The next `count` bytes, good until the next call, with INFLATER_PADDING more that can be read.
 * NULL if the stream is damaged, or too short. */
const uint8_t *inflater_take(struct inflater *inflater, size_t count);

/* Whether the stream ends after what was taken, with the right checksum. */
bool inflater_finish(struct inflater *inflater);
