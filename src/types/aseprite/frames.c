#include "types/aseprite/frames.h"

#include "types/image/stock.h"
#include "types/image/trim.h"

#include <math.h>
#include <stdlib.h>

struct packing {
    struct ase_painter *painter;
    const struct ase_input *input;
    bool trims;
    struct cell *cells;
    struct piece *pieces;
    size_t piece_count;
    struct stock stock;
    struct buffer canvas; /* large enough for any frame's area */
    struct buffer merged; /* for trim_cells */
};

/* What has to be drawn of a frame: nothing, if it has a twin. */
static struct rectangle area_to_draw(const struct packing *packing, int frame) {
    const struct ase_header *header = &packing->painter->file->header;
    if (ase_frame_twin(packing->painter, frame) != frame)
        return (struct rectangle){0};
    return packing->trims ? ase_frame_area(packing->painter, frame)
                          : (struct rectangle){0, 0, header->width, header->height};
}

static bool take_memory(struct packing *packing, int frame_count) {
    struct pool *scratch = packing->painter->cels.scratch;
    uint64_t total = 0, largest = 0, widest = 0, limit = packing->input->limits->image_pixels;
    for (int frame = 0; frame < frame_count; frame++) {
        struct rectangle area = area_to_draw(packing, frame);
        uint64_t pixels = (uint64_t)area.w * (uint64_t)area.h;
        largest = pixels > largest ? pixels : largest;
        widest = (uint64_t)area.w > widest ? (uint64_t)area.w : widest;
        total += pixels;
    }
    packing->pieces = calloc((size_t)frame_count, sizeof *packing->pieces);
    if (!packing->cells || !packing->pieces) {
        fail_out_of_memory(packing->input->error);
        return false;
    }
    if (total > limit || total > SIZE_MAX / PIXEL_BYTES)
        return fail(packing->input->error, ERROR_LIMIT,
                    "%s: its %d frames together are more than limits.image_pixels (%zu)",
                    packing->input->name, frame_count, (size_t)limit);
    stock_begin(&packing->stock, (size_t)total + 1, scratch);
    return (buffer_take(&packing->merged, scratch, (size_t)widest * PIXEL_BYTES) &&
            buffer_take(&packing->canvas, scratch, (size_t)largest * PIXEL_BYTES)) ||
           fail_out_of_memory(packing->input->error);
}

static bool add_frame(struct packing *packing, int frame) {
    struct rectangle area = area_to_draw(packing, frame);
    struct pixels drawn = {packing->canvas, area.w, area.h};
    struct cell *cell = &packing->cells[frame];
    if (!area.w)
        return true;
    if (!ase_paint(packing->painter, frame, area, &drawn))
        return false;
    if (packing->trims)
        trim_cells(cell, 1, &drawn, (struct grid){area.w, area.h, 0, 0}, packing->merged.bytes);
    else
        *cell = (struct cell){.w = area.w, .h = area.h};
    if (!cell->w)
        return true;
    struct rectangle visible = {cell->ox, cell->oy, cell->w, cell->h};
    cell->ox += area.x;
    cell->oy += area.y;
    packing->pieces[packing->piece_count++] = (struct piece){cell, .start = packing->stock.length};
    return stock_add(&packing->stock, &drawn, visible, packing->input->error);
}

/* Graphics cards limit each side of a texture, so this finds a small square that has room. */
static struct rectangle arrange_in_square(struct packing *packing) {
    struct rectangle size = {0, 0, packing->piece_count == 0, 1};
    for (int side = (int)sqrt((double)packing->stock.length); !size.w; side += 1 + side / 8)
        size = atlas_arrange(packing->pieces, packing->piece_count,
                             (struct rectangle){0, 0, side, side});
    return size;
}

static bool pack(struct packing *packing, struct bitmap *packed) {
    const struct ase_input *input = packing->input;
    struct rectangle size = arrange_in_square(packing);
    return pixels_check_size(size.w, size.h, input->limits->image_pixels, input->name,
                             input->error) &&
           atlas_fill(packed, size, &packing->stock, packing->pieces, packing->piece_count,
                      input->error);
}

bool ase_pack_frames(struct ase_painter *painter, bool trims, struct atlas *atlas,
                     struct bitmap *packed) {
    int count = painter->file->header.frame_count;
    *atlas = (struct atlas){calloc((size_t)count, sizeof *atlas->cells), (size_t)count, 1};
    struct packing packing = {painter, &painter->file->input, trims, .cells = atlas->cells};
    bool done = take_memory(&packing, count);
    for (int frame = 0; done && frame < count; frame++)
        done = add_frame(&packing, frame);
    buffer_release(&packing.canvas);
    buffer_release(&packing.merged);
    done = done && pack(&packing, packed);
    for (int frame = 0; done && frame < count; frame++)
        atlas->cells[frame] = atlas->cells[ase_frame_twin(painter, frame)];
    stock_clear(&packing.stock);
    free(packing.pieces);
    return done;
}
