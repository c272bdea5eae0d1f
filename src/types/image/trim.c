#include "types/image/trim.h"

#include <string.h>

/* The compiler turns this into SSE2 or NEON, or else plain code. */
typedef uint64_t halves __attribute__((vector_size(16)));

enum {
    RUN = 2 * sizeof(halves) / PIXEL_BYTES, /* pixels that are looked at together */
};

static bool run_is_clear(const uint8_t *row, int x) {
    static const uint8_t alphas[] = {0, 0, 0, 255, 0, 0, 0, 255};
    uint64_t mask;
    halves first, second;
    memcpy(&mask, alphas, sizeof mask);
    memcpy(&first, row + (size_t)x * PIXEL_BYTES, sizeof first);
    memcpy(&second, row + (size_t)x * PIXEL_BYTES + sizeof first, sizeof second);
    first |= second;
    return ((first[0] | first[1]) & mask) == 0;
}

static bool is_clear(const uint8_t *row, int x) {
    return row[(size_t)x * PIXEL_BYTES + ALPHA] == 0;
}

/* Where the visible pixels of a row begin; `width` if there are none. */
static int visible_start(const uint8_t *row, int width) {
    int x = 0;
    while (x + RUN <= width && run_is_clear(row, x))
        x += RUN;
    while (x < width && is_clear(row, x))
        x++;
    return x;
}

/* Where they end, but no less than `least`. */
static int visible_end(const uint8_t *row, int width, int least) {
    int x = width;
    while (x - RUN >= least && run_is_clear(row, x - RUN))
        x -= RUN;
    while (x > least && is_clear(row, x - 1))
        x--;
    return x;
}

/* Grows a cell's box by its row `y`. Rows come from the top. */
static void add_row(struct cell *cell, const uint8_t *row, int width, int y) {
    int start = visible_start(row, width);
    if (start == width)
        return;
    if (!cell->w)
        *cell = (struct cell){.ox = start, .oy = y};
    int end = visible_end(row, width, cell->ox + cell->w);
    if (start < cell->ox)
        cell->ox = start;
    cell->w = end - cell->ox;
    cell->h = y + 1 - cell->oy;
}

/* The rows are read in the order in which they lie in memory, since they may be larger than the
 * processor's caches. */
void trim_cells(struct cell *cells, size_t count, const struct pixels *rows, struct grid grid) {
    size_t stride = ((size_t)grid.width + (size_t)grid.spacing) * PIXEL_BYTES;
    for (int y = 0; y < grid.height; y++) {
        const uint8_t *row = pixels_at(rows, grid.margin, y);
        for (size_t i = 0; i < count; i++)
            add_row(&cells[i], row + i * stride, grid.width, y);
    }
}
