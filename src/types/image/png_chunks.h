/* The chunks of a PNG file. libpng need not read to the end, and lets a damaged transparency chunk
 * pass; so they are looked at here first. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Checks that the file is whole, and drops from it the chunks that do not change its pixels. */
bool png_chunks_tidy(struct buffer *file, const char *name, struct error *error);

enum {
    PNG_SIGNATURE_BYTES = 8
};

struct png_chunk {
    const uint8_t *type, *bytes;
    size_t size;
    size_t end; /* where in the file the next one starts */
};

/* The chunk that starts at byte `at` of a tidy file, whose last chunk is IEND. */
struct png_chunk png_chunk_at(const struct buffer *file, size_t at);

bool png_chunk_is(struct png_chunk chunk, const char *type);

/* A PNG's numbers have four bytes, the highest first. */
static inline uint32_t png_number(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}
