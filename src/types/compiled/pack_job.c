#include "types/compiled/pack_job.h"

#include "types/compiled/parts.h"
#include "types/compiled/picture.h"
#include "types/image/raster.h"
#include "vfs/pack/entry.h"
#include "vfs/pack/pack.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    OTHER_ENTRIES = 2, /* besides the atlases: the sheet and the source */
    TOLERATED_GROWTH = 256,
};

/* `part` is NULL for the file itself. */
static bool add_entry(struct pack_job *work, const char *part, const void *bytes, size_t size) {
    struct stored_entry *entry = &work->entries[work->entry_count++];
    if (part)
        pack_name_part(&entry->name, work->file.name, part);
    else
        text_add(&entry->name, "%s", work->file.name);
    return pack_entry_encode(entry, bytes, size, !part, &work->settings->key, &work->job.error);
}

static bool add_part(struct pack_job *work, const char *part, struct text *content) {
    bool ok = content->failed ? fail_out_of_memory(&work->job.error)
                              : add_entry(work, part, content->chars, content->length);
    text_clear(content);
    return ok;
}

/* From a copy of the pixels, since the sheet is used up. */
static bool make_atlas(struct pack_job *work, struct atlas_part *part, const struct pixels *pixels,
                       size_t count) {
    struct pixels copy;
    if (!pixels_take(&copy, work->settings->pool, pixels->width, pixels->height, &work->job.error))
        return false;
    pixels_copy(&copy, 0, 0, pixels, pixels_area(pixels));
    struct raster sheet;
    raster_adopt(&sheet, &copy, work->settings->pool);
    bool made =
        atlas_make(&part->atlas, &part->bitmap, &sheet, part->grid, count, &work->job.error);
    raster_close(&sheet);
    return made;
}

static bool add_atlas(struct pack_job *work, struct atlas_part *part, const struct pixels *sheet) {
    const struct pack_settings *settings = work->settings;
    size_t count;
    part->sheet = pixels_area(sheet);
    if (!grid_count(part->grid, sheet->width, sheet->height, settings->limits->cells,
                    work->file.name, &count, &work->job.error) ||
        !make_atlas(work, part, sheet, count))
        return false;
    struct text content = {0};
    atlas_part_add(&content, part, settings->pool);
    return add_part(work, atlas_part_name(part->grid).chars, &content);
}

/* Spoils the sheet. A photograph or a gradient is far smaller as a PNG, and then stays one. */
static bool add_sheet(struct pack_job *work, const struct png_shell *shell, struct pixels *sheet,
                      const struct atlas_part *atlas) {
    struct text content = {0};
    atlas_part_toggle(atlas, sheet);
    sheet_header_add(&content, &(struct sheet_header){pixels_area(sheet), atlas->grid, *shell});
    picture_add_pixels(&content, sheet, work->settings->pool);
    work->has_sheet = content.length <= work->size + work->size / 4 + TOLERATED_GROWTH;
    if (work->has_sheet || content.failed)
        return add_part(work, PART_SHEET, &content);
    text_clear(&content);
    return true;
}

/* `shell` is NULL if the file has to be kept. */
static bool add_parts(struct pack_job *work, const struct png_shell *shell, struct pixels *sheet) {
    struct atlas_part atlas = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < work->grid_count; i++) {
        atlas_part_clear(&atlas);
        atlas.grid = work->grids[i];
        ok = work->has_atlases = add_atlas(work, &atlas, sheet);
    }
    ok = ok && (!shell || add_sheet(work, shell, sheet, &atlas));
    atlas_part_clear(&atlas);
    return ok;
}

static bool is_named_png(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcasecmp(extension, ".png") == 0;
}

/* An image that does not decode is packed as it is, to fail in the game as the loose file would. */
static bool compile(struct pack_job *work, const struct buffer *bytes) {
    const struct pack_settings *settings = work->settings;
    struct error *error = &work->job.error;
    struct png_shell shell;
    bool is_replaceable = is_named_png(work->file.name) && png_shell_find(&shell, bytes);
    if (!is_replaceable && work->grid_count == 0)
        return true;

    struct buffer spoiled;
    if (!buffer_take(&spoiled, settings->pool, bytes->size))
        return fail_out_of_memory(error);
    memcpy(spoiled.bytes, bytes->bytes, bytes->size);
    struct raster sheet;
    if (raster_open(&sheet, &spoiled, work->file.name, settings->limits->image_pixels,
                    settings->pool, error) &&
        raster_read_all(&sheet, settings->pool, error))
        add_parts(work, is_replaceable ? &shell : NULL, &sheet.whole.pixels);
    else if (!strstr(error_message(error), "out of memory"))
        error_clear(error);
    raster_close(&sheet);
    return !error->code;
}

static void pack_bytes(struct pack_job *work, const struct buffer *bytes) {
    work->size = bytes->size;
    work->digest = sha256(bytes->bytes, bytes->size);
    if (strcmp(work->digest.hex, work->known.hex) == 0 || !compile(work, bytes))
        return;
    work->has_source = !work->has_sheet || work->settings->keep_sources;
    if (work->has_source)
        add_entry(work, NULL, bytes->bytes, bytes->size);
}

static void run(struct job *job) {
    struct pack_job *work = (struct pack_job *)job;
    struct buffer bytes = {0};
    if (file_read(&work->file, work->settings->limits->file_bytes, work->settings->pool, &bytes,
                  &job->error))
        pack_bytes(work, &bytes);
    buffer_release(&bytes);
}

static void destroy(struct job *job) {
    struct pack_job *work = (struct pack_job *)job;
    while (work->entry_count > 0)
        stored_entry_clear(&work->entries[--work->entry_count]);
    file_close(&work->file);
    free(work->entries);
    free(work->grids);
    free(work);
}

struct pack_job *pack_job_new(const struct pack_settings *settings, size_t grid_count) {
    struct pack_job *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    *work = (struct pack_job){
        .job = {.run = run, .destroy = destroy},
        .settings = settings,
        .grids = calloc(grid_count + 1, sizeof *work->grids),
        .grid_count = grid_count,
        .entries = calloc(grid_count + OTHER_ENTRIES, sizeof *work->entries),
    };
    if (work->grids && work->entries)
        return work;
    destroy(&work->job);
    return NULL;
}
