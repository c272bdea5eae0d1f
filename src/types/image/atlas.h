/* Cuts each cell of a sheet down to its visible pixels, and packs those together. */
#pragma once

#include "types/image/bitmap.h"
#include "types/image/grid.h"
#include "types/image/raster.h"

/* Zero is none. */
struct atlas {
    struct cell *cells;    /* the owner frees it; not NULL even if there are no cells */
    size_t count, columns; /* `columns` of them lay side by side in the sheet */
};

/* On any thread. `packed` has a transparent pixel between cells, and is 1 x 1 if nothing is
 * visible. Neither side exceeds the sheet's: cells too full for that stay where they were. Uses
 * the sheet up. On failure the caller still frees both results. */
bool atlas_make(struct atlas *atlas, struct bitmap *packed, struct raster *sheet, struct grid grid,
                size_t count, struct error *error);
