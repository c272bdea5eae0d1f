/* Decides in which form an image is kept, and makes it. Any thread may call. After a failure too,
 * the caller releases the bitmap. */
#pragma once

#include "types/image/bitmap.h"
#include "types/image/raster.h"

/* Makes a bitmap of all of a raster: compact, unless it is small or has too many colours. Uses the
 * raster up. */
bool compact_raster(struct bitmap *bitmap, struct raster *raster, struct error *error);

/* Makes a compact bitmap of pixels of any size. False if they have too many colours, or memory ran
 * out. It does not give up before it has met `least_colors`. */
bool compact_pixels(struct bitmap *bitmap, const struct pixels *pixels, size_t least_colors,
                    struct pool *scratch);

/* Whether the compact form saves enough on a bitmap that has it. */
bool compact_is_worth_keeping(const struct bitmap *bitmap);
