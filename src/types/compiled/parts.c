#include "types/compiled/parts.h"

#include "types/compiled/frame.h"
#include "types/compiled/picture.h"
#include "vfs/pack/entry.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBER_BYTES = 4,
    CELL_BYTES = 6 * NUMBER_BYTES,
};

/* What the checks that are shared with loose images call this one. */
static const char subject[] = "the compiled image";

struct part_name atlas_part_name(struct grid grid) {
    struct part_name name;
    (void)snprintf(name.chars, sizeof name.chars, "atlas-%dx%d-%d-%d", grid.width, grid.height,
                   grid.margin, grid.spacing);
    return name;
}

static void add_integers(struct text *out, const int *values, int count) {
    for (int i = 0; i < count; i++)
        text_add_number(out, (uint64_t)values[i], NUMBER_BYTES);
}

/* One that is too large counts as running out. */
static int take_integer(struct cursor *from) {
    uint64_t value = take_number(from, NUMBER_BYTES);
    from->ran_out = from->ran_out || value > INT_MAX;
    return from->ran_out ? 0 : (int)value;
}

static bool take_size(struct cursor *from, struct rectangle *size,
                      const struct part_reader *reader) {
    size->w = take_integer(from);
    size->h = take_integer(from);
    if (size->w == 0 || size->h == 0)
        return fail_damaged_entry(reader->error, "the image's size is impossible");
    return pixels_check_size(size->w, size->h, reader->limits->image_pixels, subject,
                             reader->error);
}

void atlas_part_add(struct text *out, const struct atlas_part *part, struct pool *scratch) {
    add_integers(out, (int[]){part->sheet.w, part->sheet.h}, 2);
    struct text cells = {0};
    for (size_t i = 0; i < part->atlas.count; i++) {
        struct cell cell = part->atlas.cells[i];
        add_integers(&cells, (int[]){cell.x, cell.y, cell.w, cell.h, cell.ox, cell.oy}, 6);
    }
    out->failed = out->failed || cells.failed;
    frame_add(out, cells.chars, cells.length, false);
    text_clear(&cells);
    picture_add(out, &part->bitmap, scratch);
}

static bool is_sound(struct cell cell, const struct atlas_part *part) {
    return (cell.w == 0) == (cell.h == 0) && cell.x <= part->bitmap.width - cell.w &&
           cell.y <= part->bitmap.height - cell.h && cell.ox <= part->grid.width - cell.w &&
           cell.oy <= part->grid.height - cell.h;
}

static bool take_cells(struct atlas_part *part, struct cursor from, struct error *error) {
    part->atlas.cells = calloc(part->atlas.count + 1, sizeof *part->atlas.cells);
    if (!part->atlas.cells)
        return fail_out_of_memory(error);
    for (size_t i = 0; i < part->atlas.count; i++) {
        struct cell *cell = &part->atlas.cells[i];
        cell->x = take_integer(&from);
        cell->y = take_integer(&from);
        cell->w = take_integer(&from);
        cell->h = take_integer(&from);
        cell->ox = take_integer(&from);
        cell->oy = take_integer(&from);
        if (from.ran_out || !is_sound(*cell, part))
            return fail_damaged_entry(error, "a cell lies outside its atlas or its grid");
    }
    return true;
}

bool atlas_part_take(struct atlas_part *part, struct cursor from,
                     const struct part_reader *reader) {
    struct error *error = reader->error;
    struct buffer cells = {0};
    bool ok = take_size(&from, &part->sheet, reader) &&
              grid_count(part->grid, part->sheet.w, part->sheet.h, reader->limits->cells, subject,
                         &part->atlas.count, error) &&
              frame_take(&from, reader->scratch, part->atlas.count * CELL_BYTES, &cells, error) &&
              picture_take(&from, part->sheet, &part->bitmap, reader->scratch, error) &&
              take_cells(part, (struct cursor){.at = cells.bytes, .left = cells.size}, error);
    part->atlas.columns = grid_columns(part->grid, part->sheet.w);
    buffer_release(&cells);
    return ok;
}

void atlas_part_clear(struct atlas_part *part) {
    free(part->atlas.cells);
    bitmap_release(&part->bitmap);
    *part = (struct atlas_part){0};
}

/* `row` is one pixel high. */
static void toggle_row(uint8_t *to, const struct bitmap *from, struct rectangle row) {
    uint8_t rgba[256 * PIXEL_BYTES];
    for (int end = row.x + row.w; row.x < end; row.x += row.w) {
        row.w = end - row.x < 256 ? end - row.x : 256;
        bitmap_expand(from, row, rgba);
        for (size_t i = 0; i < (size_t)row.w * PIXEL_BYTES; i += PIXEL_BYTES, to += PIXEL_BYTES)
            for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
                to[channel] ^= rgba[i + channel];
    }
}

void atlas_part_toggle(const struct atlas_part *part, struct pixels *sheet) {
    for (size_t i = 0; i < part->atlas.count; i++) {
        struct cell cell = part->atlas.cells[i];
        struct rectangle area = grid_cell(part->grid, sheet->width, i);
        for (int y = 0; y < cell.h; y++)
            toggle_row(pixels_at(sheet, area.x + cell.ox, area.y + cell.oy + y), &part->bitmap,
                       (struct rectangle){cell.x, cell.y + y, cell.w, 1});
    }
}

static void add_span(struct text *out, struct cursor span) {
    text_add_number(out, span.left, NUMBER_BYTES);
    text_add_bytes(out, (const char *)span.at, span.left);
}

static struct cursor take_span(struct cursor *from) {
    size_t size = take_number(from, NUMBER_BYTES);
    return (struct cursor){.at = take_bytes(from, size), .left = size};
}

void sheet_header_add(struct text *out, const struct sheet_header *header) {
    struct grid grid = header->grid;
    add_integers(out, (int[]){header->size.w, header->size.h}, 2);
    add_integers(out, (int[]){grid.width, grid.height, grid.margin, grid.spacing}, 4);
    add_span(out, header->shell.before);
    add_span(out, header->shell.after);
}

bool sheet_header_take(struct sheet_header *header, struct cursor *from,
                       const struct part_reader *reader) {
    if (!take_size(from, &header->size, reader))
        return false;
    struct grid *grid = &header->grid;
    grid->width = take_integer(from);
    grid->height = take_integer(from);
    grid->margin = take_integer(from);
    grid->spacing = take_integer(from);
    header->shell.before = take_span(from);
    header->shell.after = take_span(from);
    return (!from->ran_out && (grid->width == 0) == (grid->height == 0)) ||
           fail_damaged_entry(reader->error, "the image's header is cut off or impossible");
}
