/* The image type: a file with its dye, or a blank one from params. With the param
 * `grid={width,height,margin,spacing}` it is the atlas of that grid's trimmed cells. */
#pragma once

#include "core/loader.h"
#include "types/image/atlas.h"
#include "types/image/bitmap.h"

struct undyed;

/* What resource_data gives for an image. */
struct image {
    struct bitmap bitmap;
    struct atlas atlas;    /* zero unless it has a grid, or is all frames of an Aseprite file */
    struct undyed *undyed; /* what it shares with the other dyes of its file, or NULL */
    bool writable;
};

/* The memory that it holds, apart from what it shares. */
size_t image_bytes(const struct image *image);

/* Frees that, and leaves the image zeroed. */
void image_clear(struct image *image);

/* For an image that has been turned to RGBA: lets go of what it shared. */
void image_stop_sharing(struct image *image);

extern const struct loader image_loader;

/* Ends a script's load with pixels that it made: the native code applies the dye and the grid.
 * Takes over `pixels`, leaving them zeroed. The step then answers as after load_hand_over. */
bool image_hand_over(struct load *load, struct pixels *pixels);

/* The same with a copy of an image file's bytes, which a job decodes. */
bool image_hand_over_bytes(struct load *load, const void *bytes, size_t size);
