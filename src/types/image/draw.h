/* Draws one image over another. */
#pragma once

#include "types/image/bitmap.h"

/* Draws `area` of `from` over the RGBA bitmap `to` with its corner at `x`, `y`, blending by alpha,
 * and mirrored inside that rectangle if `flip_x`. Clips to both, and they may be the same. */
bool draw_bitmap(struct bitmap *to, int64_t x, int64_t y, const struct bitmap *from,
                 struct rectangle area, bool flip_x, struct error *error);
