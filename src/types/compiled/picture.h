/* A bitmap as a pack stores it, which docs/pack-format.md calls a picture. Reading one is little
 * more than unpacking it into place. */
#pragma once

#include "base/binary.h"
#include "types/image/bitmap.h"

/* The first number of a *split* picture. Any other begins with its width. */
enum {
    PICTURE_IS_SPLIT = 0
};

/* These store the compact form wherever it is smaller. A failure sticks in `out`. */
void picture_add(struct text *out, const struct bitmap *bitmap, struct pool *scratch);
void picture_add_pixels(struct text *out, const struct pixels *pixels, struct pool *scratch);

/* A picture larger than `room` is a damaged one. The caller releases the bitmap, after a failure
 * too. */
bool picture_take(struct cursor *from, struct rectangle room, struct bitmap *bitmap,
                  struct pool *scratch, struct error *error);
