#include "types/compiled/compiled.h"

#include "types/compiled/parts.h"
#include "types/compiled/picture.h"
#include "vfs/pack/entry.h"
#include "vfs/pack/pack.h"

#include <string.h>

enum {
    QUICKLY_RESTORED_PIXELS = 128 * 128
};

/* A file in a pack, and how to read its parts. */
struct origin {
    const struct source *source;
    const char *path;
    struct part_reader reader;
};

static bool read_part(const struct origin *origin, const char *part, struct buffer *bytes,
                      struct cursor *cursor) {
    bool ok = pack_read_part(origin->source, origin->path, part, origin->reader.scratch, bytes,
                             origin->reader.error);
    *cursor = (struct cursor){.at = bytes->bytes, .left = bytes->size};
    return ok;
}

static bool read_atlas(const struct origin *origin, struct atlas_part *part) {
    struct buffer bytes = {0};
    struct cursor from;
    bool ok = read_part(origin, atlas_part_name(part->grid).chars, &bytes, &from) &&
              atlas_part_take(part, from, &origin->reader);
    buffer_release(&bytes);
    return ok;
}

bool compiled_has_atlas(const struct file *file, struct grid grid) {
    return source_is_pack(file->source) &&
           pack_has_part(file->source, file->path, atlas_part_name(grid).chars);
}

bool compiled_atlas(struct atlas *atlas, struct bitmap *packed, const struct file *file,
                    struct grid grid, const struct limits *limits, struct pool *scratch,
                    struct error *error) {
    struct origin origin = {file->source, file->path, {limits, scratch, error}};
    struct atlas_part part = {.grid = grid};
    bool ok = read_atlas(&origin, &part);
    *atlas = part.atlas;
    *packed = part.bitmap;
    return ok || fail_in_file(file, error);
}

static bool check_size(struct rectangle size, struct rectangle sheet, struct error *error) {
    return (size.w == sheet.w && size.h == sheet.h) ||
           fail_damaged_entry(error, "the parts of the image differ in size");
}

static bool add_atlas(const struct origin *origin, struct grid grid, struct pixels *sheet) {
    /* Nobody asked for these cells, so their limit is not for them; no more fit than pixels do. */
    struct limits limits = *origin->reader.limits;
    limits.cells = limits.image_pixels;
    struct origin unlimited = *origin;
    unlimited.reader.limits = &limits;

    struct atlas_part part = {.grid = grid};
    bool ok = read_atlas(&unlimited, &part) &&
              check_size(part.sheet, pixels_area(sheet), origin->reader.error);
    if (ok)
        atlas_part_toggle(&part, sheet);
    atlas_part_clear(&part);
    return ok;
}

static bool take_picture(const struct origin *origin, const struct sheet_header *header,
                         struct cursor from, struct bitmap *picture) {
    const struct part_reader *reader = &origin->reader;
    return picture_take(&from, header->size, picture, reader->scratch, reader->error) &&
           check_size(header->size, bitmap_area(picture), reader->error);
}

/* Uses the sheet's picture up. */
static bool make_pixels(const struct origin *origin, const struct sheet_header *header,
                        struct bitmap *picture, struct pixels *sheet) {
    return bitmap_give_pixels(picture, sheet, origin->reader.scratch, origin->reader.error) &&
           (header->grid.width == 0 || add_atlas(origin, header->grid, sheet));
}

bool compiled_has_sheet(const struct file *file) {
    return pack_has_part(file->source, file->path, PART_SHEET);
}

bool compiled_sheet(struct bitmap *bitmap, struct pixels *pixels, const struct file *file,
                    const struct limits *limits, struct pool *scratch, struct error *error) {
    struct origin origin = {file->source, file->path, {limits, scratch, error}};
    struct buffer bytes = {0};
    struct cursor from;
    struct sheet_header header = {0};
    bool ok = read_part(&origin, PART_SHEET, &bytes, &from) &&
              sheet_header_take(&header, &from, &origin.reader) &&
              take_picture(&origin, &header, from, bitmap) &&
              (header.grid.width == 0 || make_pixels(&origin, &header, bitmap, pixels));
    buffer_release(&bytes);
    return ok || fail_in_file(file, error);
}

static bool add_file(struct text *out, const struct origin *origin,
                     const struct sheet_header *header, struct cursor from, bool is_whole) {
    if (!is_whole && (int64_t)header->size.w * header->size.h > QUICKLY_RESTORED_PIXELS) {
        text_add_bytes(out, (const char *)header->shell.before.at, header->shell.before.left);
        return true;
    }
    struct bitmap picture = {0};
    struct pixels sheet = {0};
    bool ok = take_picture(origin, header, from, &picture) &&
              make_pixels(origin, header, &picture, &sheet);
    if (ok)
        png_shell_fill(out, &header->shell, &sheet, origin->reader.scratch);
    bitmap_release(&picture);
    pixels_release(&sheet);
    return ok;
}

bool compiled_restore(const struct source *source, const char *path, const struct limits *limits,
                      const struct reading *reading, struct error *error) {
    struct origin origin = {source, path, {limits, reading->pool, error}};
    struct buffer bytes = {0};
    struct cursor from;
    struct sheet_header header = {0};
    struct text file = {0};
    bool ok = read_part(&origin, PART_SHEET, &bytes, &from) &&
              sheet_header_take(&header, &from, &origin.reader) &&
              add_file(&file, &origin, &header, from, reading->count == SIZE_MAX) &&
              (!file.failed || fail_out_of_memory(error)) &&
              reading_begin(reading, file.length, error);
    if (ok)
        memcpy(reading->bytes->bytes, text_string(&file), reading->bytes->size);
    text_clear(&file);
    buffer_release(&bytes);
    return ok;
}
