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

/* ---- The last two steps of that, for cells that come from no sheet ---- */

struct stock;

/* A cell that has pixels, and where they go. */
struct piece {
    struct cell *cell;
    int x, y;
    size_t start; /* in the stock */
};

/* Shelves the pieces inside `room`, at whichever width wastes least. Returns the size used: zero if
 * they do not fit. */
struct rectangle atlas_arrange(struct piece *pieces, size_t count, struct rectangle room);

/* Makes a bitmap of that size from arranged pieces, and points their cells into it. */
bool atlas_fill(struct bitmap *packed, struct rectangle size, const struct stock *stock,
                const struct piece *pieces, size_t count, struct error *error);
