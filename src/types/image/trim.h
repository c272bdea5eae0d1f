/* Finds the visible part of each cell of a sheet. */
#pragma once

#include "types/image/grid.h"

/* On any thread. `rows` are those of one row of cells, and `cells` its `count` cells. Each
 * gets the `w`, `h`, `ox` and `oy` of its visible pixels. `merged` is scratch space for one row. */
void trim_cells(struct cell *cells, size_t count, const struct pixels *rows, struct grid grid,
                uint8_t *merged);
