/* How a PNG spells its pixels, and how to turn a row of them into RGBA or indices. */
#pragma once

#include "types/image/pixels.h"

struct png_kind {
    int width, height;
    int channels; /* grey or an index; with alpha; red, green and blue; with alpha */
    int depth;    /* the bits of each */
    bool is_interlaced;

    /* Every value of a pixel of up to 8 bits has a colour, grey ones too. Otherwise 0. */
    int color_count;
    uint8_t palette[256][PIXEL_BYTES];

    bool has_key; /* without a palette: pixels with exactly these bytes are transparent */
    uint8_t key[6];
};

/* `file` has passed pixels_check_size and png_chunks_tidy. Returns where the chunk after the
 * header, the palette and the transparency is, or 0 if there is anything odd about those. */
size_t png_kind_read(struct png_kind *kind, const struct buffer *file);

static inline size_t png_kind_row_bytes(const struct png_kind *kind, int width) {
    return ((size_t)width * (size_t)(kind->channels * kind->depth) + 7) / 8;
}

/* For a kind with a palette: writes a byte for each pixel of an unfiltered row. */
void png_kind_to_indices(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width);

/* For any kind. One more byte can be read after the row. */
void png_kind_to_rgba(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width);
