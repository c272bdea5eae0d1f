#include "types/image/atlas.h"

#include "types/image/trim.h"

#include <stdlib.h>
#include <string.h>

enum {
    GAP = 1, /* keeps a filtered cell from showing its neighbour */
    WIDTHS_TRIED = 24,
    MAX_STRETCH = 8, /* how much taller than wide an atlas may get to save memory */
};

/* A cell that has pixels, and where they go. */
struct piece {
    struct cell *cell;
    int x, y;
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

/* Shelves the pieces at whichever width wastes least. */
static struct rectangle arrange(struct piece *pieces, size_t count, struct rectangle room) {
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

static bool pack(struct pixels *packed, const struct pixels *sheet, struct piece *pieces,
                 size_t count, struct error *error) {
    struct rectangle size =
        count ? arrange(pieces, count, pixels_area(sheet)) : (struct rectangle){0, 0, 1, 1};
    if (!size.w)
        return pixels_crop(packed, sheet, pixels_area(sheet), error);
    if (!pixels_take(packed, NULL, size.w, size.h, error))
        return false;
    memset(packed->buffer.bytes, 0, packed->buffer.size);
    for (struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct cell *cell = piece->cell;
        pixels_copy(packed, piece->x, piece->y, sheet,
                    (struct rectangle){cell->x, cell->y, cell->w, cell->h});
        cell->x = piece->x;
        cell->y = piece->y;
    }
    return true;
}

bool atlas_make(struct atlas *atlas, struct pixels *packed, const struct pixels *sheet,
                struct grid grid, size_t count, struct error *error) {
    *atlas = (struct atlas){calloc(count + 1, sizeof *atlas->cells), count,
                            grid_columns(grid, sheet->width)};
    struct piece *pieces = atlas->cells ? calloc(count + 1, sizeof *pieces) : NULL;
    if (!pieces)
        return fail_out_of_memory(error);
    trim_cells(atlas->cells, count, sheet, grid);
    size_t visible = 0;
    for (size_t i = 0; i < count; i++)
        if (atlas->cells[i].w)
            pieces[visible++].cell = &atlas->cells[i];
    bool done = pack(packed, sheet, pieces, visible, error);
    free(pieces);
    return done;
}
