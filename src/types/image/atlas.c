#include "types/image/atlas.h"

#include "types/image/compact.h"
#include "types/image/stock.h"
#include "types/image/trim.h"

#include <stdlib.h>

enum {
    GAP = 1, /* keeps a filtered cell from showing its neighbour */
    WIDTHS_TRIED = 24,
    MAX_STRETCH = 8, /* how much taller than wide an atlas may get to save memory */
};

/* Ties go by position, so that every platform makes the same atlas. */
static int tallest_first(const void *first, const void *second) {
    const struct cell *a = ((const struct piece *)first)->cell;
    const struct cell *b = ((const struct piece *)second)->cell;
    if (a->h != b->h)
        return b->h - a->h;
    if (a->w != b->w)
        return b->w - a->w;
    return (a > b) - (a < b);
}

/* Puts sorted pieces on shelves inside `room`. Returns the size used: zero if they do not fit. */
static struct rectangle shelve(struct piece *pieces, size_t count, struct rectangle room) {
    struct rectangle used = {0};
    int x = 0, y = 0;
    for (struct piece *piece = pieces; piece < pieces + count; piece++) {
        int w = piece->cell->w, h = piece->cell->h;
        if (x + w > room.w) {
            x = 0;
            y = used.h + GAP;
        }
        if (x + w > room.w || y + h > room.h)
            return (struct rectangle){0};
        piece->x = x;
        piece->y = y;
        if (used.w < x + w)
            used.w = x + w;
        if (used.h < y + h)
            used.h = y + h;
        x += w + GAP;
    }
    return used;
}

struct rectangle atlas_arrange(struct piece *pieces, size_t count, struct rectangle room) {
    qsort(pieces, count, sizeof *pieces, tallest_first);
    struct rectangle best = shelve(pieces, count, room), tried = best;
    for (int i = 0; i < WIDTHS_TRIED && tried.w && tried.h / MAX_STRETCH < tried.w; i++) {
        room.w = tried.w - 1 - tried.w / 10;
        tried = shelve(pieces, count, room);
        if (tried.w && (int64_t)tried.w * tried.h < (int64_t)best.w * best.h)
            best = tried;
    }
    return best.w ? shelve(pieces, count, best) : best;
}

bool atlas_fill(struct bitmap *packed, struct rectangle size, const struct stock *stock,
                const struct piece *pieces, size_t count, struct error *error) {
    if (!stock_make_bitmap(stock, packed, size.w, size.h, error))
        return false;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct cell *cell = piece->cell;
        cell->x = piece->x;
        cell->y = piece->y;
        stock_place(stock, piece->start, packed,
                    (struct rectangle){cell->x, cell->y, cell->w, cell->h});
    }
    return true;
}

/* The making of one atlas. */
struct work {
    struct atlas *atlas;
    struct raster *sheet;
    struct grid grid;
    struct piece *pieces; /* in the order of their cells, until they are arranged */
    size_t piece_count;
    struct stock stock;
    uint8_t *merged; /* for trim_cells */
    struct error *error;
};

/* Trims a row of cells, and lists those that have pixels. */
static void add_pieces(struct work *work, size_t first, const struct pixels *rows) {
    struct cell *cells = work->atlas->cells;
    trim_cells(cells + first, work->atlas->columns, rows, work->grid, work->merged);
    for (size_t i = first; i < first + work->atlas->columns; i++) {
        if (cells[i].w) {
            struct rectangle area = grid_cell(work->grid, work->sheet->width, i);
            cells[i].x = area.x + cells[i].ox;
            cells[i].y = area.y + cells[i].oy;
            work->pieces[work->piece_count++] = (struct piece){&cells[i], .start = SIZE_MAX};
        }
    }
}

/* Stocks the pieces from `first` on that are not yet. `rows` has them, and begins at row `top`. */
static bool stock_pieces(struct work *work, size_t first, const struct pixels *rows, int top) {
    for (struct piece *piece = work->pieces + first; piece < work->pieces + work->piece_count;
         piece++) {
        const struct cell *cell = piece->cell;
        if (piece->start != SIZE_MAX)
            continue;
        piece->start = work->stock.length;
        if (!stock_add(&work->stock, rows,
                       (struct rectangle){cell->x, cell->y - top, cell->w, cell->h}, work->error))
            return false;
    }
    return true;
}

/* Whether the pieces so far, with their gaps, would cover nearly all of these rows. */
static bool are_crowded(const struct work *work, const struct pixels *rows) {
    size_t covered = 0;
    for (size_t i = 0; i < work->piece_count; i++)
        covered +=
            (size_t)(work->pieces[i].cell->w + GAP) * (size_t)(work->pieces[i].cell->h + GAP);
    return covered > pixels_count(rows) / 10 * 9;
}

/* A sheet that begins crowded will probably stay as it is, and is read whole, lest it be decoded
 * twice. The pieces of any other are stocked as their rows go by. */
static bool cut(struct work *work) {
    struct raster *sheet = work->sheet;
    for (size_t first = 0; first < work->atlas->count; first += work->atlas->columns) {
        int top = grid_cell(work->grid, sheet->width, first).y;
        size_t first_piece = work->piece_count;
        struct pixels rows;
        if (!raster_read(sheet, top, work->grid.height, &rows, work->error))
            return false;
        add_pieces(work, first, &rows);
        if (first == 0 && are_crowded(work, &rows) &&
            !raster_read_all(sheet, sheet->scratch, work->error))
            return false;
        if (!raster_is_whole(sheet) && !stock_pieces(work, first_piece, &rows, top))
            return false;
    }
    return raster_check_rest(sheet, work->error);
}

static bool pack(struct work *work, struct bitmap *packed) {
    struct raster *sheet = work->sheet;
    struct rectangle size = {0, 0, 1, 1}, room = {0, 0, sheet->width, sheet->height};
    if (work->piece_count > 0)
        size = atlas_arrange(work->pieces, work->piece_count, room);
    if (!size.w) {
        stock_clear(&work->stock);
        return compact_raster(packed, sheet, work->error);
    }
    if (!stock_pieces(work, 0, &sheet->whole.pixels, 0))
        return false;
    raster_close(sheet);
    return atlas_fill(packed, size, &work->stock, work->pieces, work->piece_count, work->error);
}

bool atlas_make(struct atlas *atlas, struct bitmap *packed, struct raster *sheet, struct grid grid,
                size_t count, struct error *error) {
    *atlas = (struct atlas){calloc(count + 1, sizeof *atlas->cells), count,
                            grid_columns(grid, sheet->width)};
    struct work work = {atlas, sheet, grid, .error = error};
    work.pieces = atlas->cells ? calloc(count + 1, sizeof *work.pieces) : NULL;
    work.merged = malloc((size_t)sheet->width * PIXEL_BYTES);
    stock_begin(&work.stock, (size_t)sheet->width * (size_t)sheet->height, sheet->scratch);
    bool done =
        work.pieces && work.merged ? cut(&work) && pack(&work, packed) : fail_out_of_memory(error);
    stock_clear(&work.stock);
    free(work.merged);
    free(work.pieces);
    return done;
}
