/* Decodes a well-made PNG of any kind, a few rows at a time. Under libpng most of a load is spent
 * in zlib.
 *
 * These functions give no reason for failing. If anything at all is odd or goes wrong, libpng
 * decodes the file, or says why not. */
#pragma once

#include "types/image/png_kind.h"

struct png_fast;

/* `file` has passed pixels_check_size and png_chunks_tidy, and outlives the result. */
struct png_fast *png_fast_open(const struct buffer *file, struct pool *scratch);

/* Accepts NULL. */
void png_fast_close(struct png_fast *png);

const struct png_kind *png_fast_kind(const struct png_fast *png);

/* Writes the next `count` rows, packed, with `pixel_bytes` for a pixel: 4 for RGBA, or 1 for the
 * indices of a kind that has a palette. An interlaced file must be read all at once. Only the call
 * that reads the last row knows whether the file is sound. */
bool png_fast_read(struct png_fast *png, uint8_t *to, int count, size_t pixel_bytes);
