/* The pixels that an image keeps: either RGBA, or in the *compact* form, which is a palette and an
 * index into it for each pixel. Bitmaps can share their indices, each with a palette of its own.
 * Any thread may use these. */
#pragma once

#include "types/image/pixels.h"

#include <stdatomic.h>

enum {
    MOST_NARROW_COLORS = 1 << 8, /* that an index of one byte tells apart */
    MOST_COLORS = 1 << 16,
};

/* A value for each pixel, row by row. It lasts as long as any bitmap has it. */
struct samples {
    atomic_size_t references;
    struct buffer low;  /* RGBA, or the low byte of each index */
    struct buffer high; /* the high byte of each, if there are more than MOST_NARROW_COLORS */
};

/* Zero is none. */
struct bitmap {
    int width, height;
    struct samples *samples;
    struct pixels palette; /* one row, with a colour for every index in use; zero for RGBA */
};

/* Makes a bitmap of that size, whose buffers and palette the caller fills in. */
bool bitmap_begin(struct bitmap *bitmap, int width, int height, struct error *error);

/* Takes over RGBA pixels, leaving them zeroed, whether it succeeds or not. */
bool bitmap_adopt(struct bitmap *bitmap, struct pixels *pixels, struct error *error);

/* Makes `to` a bitmap with the same samples, and a copy of the palette. */
bool bitmap_share(struct bitmap *to, const struct bitmap *from, struct error *error);

/* Makes `to` an RGBA copy of `from`. */
bool bitmap_copy_as_rgba(struct bitmap *to, const struct bitmap *from, struct error *error);

/* Replaces the bitmap with such a copy. If that fails, it is as it was. */
bool bitmap_turn_to_rgba(struct bitmap *bitmap, struct error *error);

/* Releases a bitmap that shares nothing, and gives its RGBA. `pool` is as for buffer_take. */
bool bitmap_give_pixels(struct bitmap *bitmap, struct pixels *pixels, struct pool *pool,
                        struct error *error);

void bitmap_release(struct bitmap *bitmap);

static inline bool bitmap_is_compact(const struct bitmap *bitmap) {
    return bitmap->palette.width > 0;
}

static inline struct rectangle bitmap_area(const struct bitmap *bitmap) {
    return (struct rectangle){0, 0, bitmap->width, bitmap->height};
}

static inline size_t bitmap_count(const struct bitmap *bitmap) {
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

static inline size_t bitmap_sample_bytes(const struct bitmap *bitmap) {
    return bitmap->samples ? bitmap->samples->low.size + bitmap->samples->high.size : 0;
}

/* The colours in which it is kept: the palette, or else every pixel. They stay the bitmap's. */
static inline struct pixels bitmap_colors(const struct bitmap *bitmap) {
    return bitmap_is_compact(bitmap)
               ? bitmap->palette
               : (struct pixels){bitmap->samples->low, bitmap->width, bitmap->height};
}

/* Writes the colours of `count` indices. `high` may be NULL. */
void indices_expand(uint8_t *to, const uint8_t *low, const uint8_t *high, size_t count,
                    const uint8_t *palette);

/* Writes the RGBA of `area`, which lies inside the bitmap, at `to`, with its rows packed. */
void bitmap_expand(const struct bitmap *bitmap, struct rectangle area, uint8_t *to);

/* Makes `to` an RGBA copy of that area. `pool` is as for buffer_take. */
bool bitmap_crop(struct pixels *to, const struct bitmap *from, struct rectangle area,
                 struct pool *pool, struct error *error);
