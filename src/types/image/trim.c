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

/* Where they end. One of them is visible. */
static int visible_end(const uint8_t *row, int width) {
    int x = width;
    while (x >= RUN && run_is_clear(row, x - RUN))
        x -= RUN;
    while (is_clear(row, x - 1))
        x--;
    return x;
}

static inline halves load(const uint8_t *bytes) {
    halves value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* Ors four rows into `merged`. */
static void merge_rows(uint8_t *merged, const uint8_t *const rows[4], size_t size) {
    const uint8_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    size_t i = 0;
    for (; i + sizeof(halves) <= size; i += sizeof(halves)) {
        halves all = load(merged + i) | load(a + i) | load(b + i) | load(c + i) | load(d + i);
        memcpy(merged + i, &all, sizeof all);
    }
    for (; i < size; i++)
        merged[i] |= a[i] | b[i] | c[i] | d[i];
}

static bool row_is_clear(const struct pixels *rows, int x, int y, int width) {
    return visible_start(pixels_at(rows, x, y), width) == width;
}

/* The cell starts at column `x`. */
static struct cell trim_cell(const struct pixels *rows, const uint8_t *merged, int x, int width) {
    const uint8_t *columns = merged + (size_t)x * PIXEL_BYTES;
    int left = visible_start(columns, width), top = 0, bottom = rows->height;
    if (left == width)
        return (struct cell){0};
    width = visible_end(columns, width) - left;
    while (row_is_clear(rows, x + left, top, width))
        top++;
    while (row_is_clear(rows, x + left, bottom - 1, width))
        bottom--;
    return (struct cell){.w = width, .h = bottom - top, .ox = left, .oy = top};
}

/* Merging all the rows into one shows which columns are visible, and takes no branch to find. */
void trim_cells(struct cell *cells, size_t count, const struct pixels *rows, struct grid grid,
                uint8_t *merged) {
    memset(merged, 0, pixels_pitch(rows));
    for (int y = 0; y < rows->height; y += 4) {
        const uint8_t *four[4];
        for (int i = 0; i < 4; i++)
            four[i] = pixels_at(rows, 0, y + i < rows->height ? y + i : y);
        merge_rows(merged, four, pixels_pitch(rows));
    }
    for (size_t i = 0; i < count; i++)
        cells[i] = trim_cell(rows, merged, grid_cell(grid, rows->width, i).x, grid.width);
}
