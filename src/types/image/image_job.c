#include "types/image/image_job.h"

#include "types/compiled/compiled.h"
#include "types/image/compact.h"
#include "types/image/undyed.h"

#include <stdlib.h>
#include <string.h>

struct image_job {
    struct job job;
    struct recipe recipe;
    const struct limits *limits;
    struct pool *pool;
    struct image *image;
    char *undyed_key; /* NULL unless it shares its work with other dyes of the file */
    char name[];
};

void recipe_clear(struct recipe *recipe) {
    file_close(&recipe->file);
    buffer_release(&recipe->encoded);
    pixels_release(&recipe->given);
    ase_request_clear(&recipe->aseprite);
    dye_clear(&recipe->dye);
}

static void free_image(void *image) {
    image_clear(image);
    free(image);
}

/* Most of a sheet is empty, so it is trimmed first, unless the dye decides what is empty. */
static bool dyes_before_trimming(const struct recipe *recipe) {
    return recipe->grid.width && dye_changes_alpha(&recipe->dye);
}

static bool make_atlas(struct image_job *work, struct raster *sheet) {
    const struct recipe *recipe = &work->recipe;
    struct error *error = &work->job.error;
    size_t count;
    if (!grid_count(recipe->grid, sheet->width, sheet->height, work->limits->cells, work->name,
                    &count, error))
        return false;
    if (dyes_before_trimming(recipe)) {
        if (!raster_read_all(sheet, work->pool, error))
            return false;
        dye_apply(&recipe->dye, &sheet->whole.pixels);
    }
    return atlas_make(&work->image->atlas, &work->image->bitmap, sheet, recipe->grid, count, error);
}

/* Makes the image, or its atlas, and closes the sheet. */
static bool use_sheet(struct image_job *work, struct raster *sheet) {
    bool made = work->recipe.grid.width
                    ? make_atlas(work, sheet)
                    : compact_raster(&work->image->bitmap, sheet, &work->job.error);
    raster_close(sheet);
    return made;
}

static bool make_from_pixels(struct image_job *work) {
    struct raster sheet;
    raster_adopt(&sheet, &work->recipe.given, work->pool);
    return use_sheet(work, &sheet);
}

static bool make_from_blank(struct image_job *work) {
    struct recipe *recipe = &work->recipe;
    struct error *error = &work->job.error;
    if (!pixels_take(&recipe->given, NULL, recipe->blank.width, recipe->blank.height, error))
        return false;
    pixels_fill(&recipe->given, recipe->blank.color);
    work->image->writable = !recipe->grid.width;
    return recipe->grid.width ? make_from_pixels(work)
                              : bitmap_adopt(&work->image->bitmap, &recipe->given, error);
}

static bool make_from_compiled_sheet(struct image_job *work) {
    struct recipe *recipe = &work->recipe;
    struct bitmap *bitmap = &work->image->bitmap;
    struct error *error = &work->job.error;
    if (!compiled_sheet(bitmap, &recipe->given, &recipe->file, work->limits, work->pool, error) ||
        (bitmap->samples && recipe->grid.width &&
         !bitmap_give_pixels(bitmap, &recipe->given, work->pool, error)))
        return false;
    return bitmap->samples || make_from_pixels(work);
}

static bool make_from_aseprite(struct image_job *work, struct buffer *bytes, const char *name) {
    struct recipe *recipe = &work->recipe;
    struct ase_input input = {bytes, name, work->limits, &work->job.error};
    bool decoded = ase_decode(input, &recipe->aseprite, work->pool, &recipe->given, work->image);
    buffer_release(bytes);
    return decoded && (work->image->bitmap.samples || make_from_pixels(work));
}

/* Takes over the bytes. */
static bool make_from_bytes(struct image_job *work, struct buffer *bytes, const char *name) {
    if (ase_is_meant(bytes, name))
        return make_from_aseprite(work, bytes, name);
    struct raster sheet;
    if (raster_open(&sheet, bytes, name, work->limits->image_pixels, work->pool, &work->job.error))
        return use_sheet(work, &sheet);
    raster_close(&sheet);
    return false;
}

static bool make_from_file(struct image_job *work) {
    const struct recipe *recipe = &work->recipe;
    const struct file *file = &recipe->file;
    struct error *error = &work->job.error;
    if (!dyes_before_trimming(recipe) && compiled_has_atlas(file, recipe->grid))
        return compiled_atlas(&work->image->atlas, &work->image->bitmap, file, recipe->grid,
                              work->limits, work->pool, error);
    if (compiled_has_sheet(file))
        return make_from_compiled_sheet(work);
    struct buffer bytes = {0};
    if (file_read(file, work->limits->file_bytes, work->pool, &bytes, error))
        return make_from_bytes(work, &bytes, file->name);
    buffer_release(&bytes);
    return false;
}

/* All but for the dye, unless that goes before trimming. */
static bool make(struct image_job *work) {
    struct bitmap *bitmap = &work->image->bitmap;
    bool made = work->recipe.file.source ? make_from_file(work)
                : work->recipe.encoded.bytes
                    ? make_from_bytes(work, &work->recipe.encoded, work->name)
                : work->recipe.blank.width ? make_from_blank(work)
                                           : make_from_pixels(work);
    return made && (!bitmap_is_compact(bitmap) || compact_is_worth_keeping(bitmap) ||
                    bitmap_turn_to_rgba(bitmap, &work->job.error));
}

/* An undyed image in RGBA leaves no copy, since most images are never dyed. */
static bool recall_or_make(struct image_job *work) {
    struct memo *memo = pool_memo(work->pool);
    const struct recipe *recipe = &work->recipe;
    bool is_dyed = !dye_is_empty(&recipe->dye);
    if (undyed_recall(memo, work->undyed_key, is_dyed, work->image))
        return true;
    if (!make(work))
        return false;
    if (bitmap_is_compact(&work->image->bitmap) ? file_has_same_stamp(&recipe->file)
                                                : is_dyed && file_is_as_found(&recipe->file))
        undyed_remember(memo, work->undyed_key, work->image);
    return true;
}

static void run(struct job *job) {
    struct image_job *work = (struct image_job *)job;
    struct image *image = work->image = calloc(1, sizeof *image);
    if (!image) {
        fail_out_of_memory(&job->error);
        return;
    }
    bool made = work->undyed_key ? recall_or_make(work) : make(work);
    if (made && !dyes_before_trimming(&work->recipe)) {
        struct pixels colors = bitmap_colors(&image->bitmap);
        dye_apply(&work->recipe.dye, &colors);
    }
    job->bytes = image_bytes(image) + (image->undyed ? bitmap_sample_bytes(&image->bitmap) : 0);
}

static void destroy(struct job *job) {
    struct image_job *work = (struct image_job *)job;
    recipe_clear(&work->recipe);
    if (work->image)
        free_image(work->image);
    free(work->undyed_key);
    free(work);
}

struct job *image_job(const struct load *load, struct recipe *recipe) {
    size_t name_size = strlen(load_name(load)) + 1;
    bool shares = recipe->file.source && !dyes_before_trimming(recipe);
    char *key = shares ? undyed_key(&recipe->file, recipe->grid, &recipe->aseprite) : NULL;
    struct image_job *work = key || !shares ? malloc(sizeof *work + name_size) : NULL;
    if (!work) {
        free(key);
        return NULL;
    }
    *work = (struct image_job){
        .job = {.run = run, .destroy = destroy, .kin = key, .is_long = true},
        .recipe = *recipe,
        .limits = load_limits(load),
        .pool = load_pool(load),
        .undyed_key = key,
    };
    memcpy(work->name, load_name(load), name_size);
    *recipe = (struct recipe){0};
    return &work->job;
}

enum step image_job_finish(struct load *load, struct job *job) {
    struct image_job *work = (struct image_job *)job;
    struct image *image = work->image;
    work->image = NULL;
    load_done(load, image, image_bytes(image), free_image);
    if (image->undyed)
        load_share(load, undyed_shared_bytes(image->undyed));
    return STEP_DONE;
}
