/* The imageset type: an image, named with its dye, cut into cells. */
#pragma once

#include "core/loader.h"
#include "types/image/grid.h"

/* What resource_data gives for an imageset. */
struct imageset {
    struct resource *image; /* the sheet, or when trimmed its atlas */
    struct grid grid;
    size_t count, columns;
    const struct cell *trimmed; /* the atlas's cells, or NULL */
    int sheet_width;            /* when untrimmed */
};

extern const struct loader imageset_loader;

/* `index` is below `count`. Cells count from 0, row by row. */
struct cell imageset_cell(const struct imageset *set, size_t index);

/* Adds the params that ask for this imageset, for load_request. */
void imageset_spell_params(struct text *out, int width, int height, bool trim);
