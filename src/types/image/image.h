/* The image type: a file with its dye, or a blank one from params. With the param
 * `grid={width,height,margin,spacing}` it is the atlas of that grid's trimmed cells. */
#pragma once

#include "core/loader.h"
#include "types/image/atlas.h"
#include "types/image/bitmap.h"

/* What resource_data gives for an image. */
struct image {
    struct bitmap bitmap;
    struct atlas atlas; /* zero unless it was asked for with a grid */
    bool writable;
};

/* The memory that it holds. */
size_t image_bytes(const struct image *image);

/* Frees that, and leaves the image zeroed. */
void image_clear(struct image *image);

/* Makes the image RGBA, for good, if it is compact. */
bool image_expand(struct image *image, struct error *error);

extern const struct loader image_loader;

/* Ends a script's load with pixels that it made: the native code applies the dye and the grid.
 * Takes over `pixels`, leaving them zeroed. The step then answers as after load_hand_over. */
bool image_hand_over(struct load *load, struct pixels *pixels);
