#include "types/image/image_job.h"

#include "types/compiled/compiled.h"
#include "types/image/decode.h"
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
    pixels_release(&recipe->given);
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

static bool is_compiled_atlas(const struct recipe *recipe) {
    return recipe->file.source && !dyes_before_trimming(recipe) &&
           compiled_has_atlas(&recipe->file, recipe->grid);
}

static bool make_atlas(struct image_job *work, struct pixels *sheet) {
    const struct recipe *recipe = &work->recipe;
    struct image *image = work->image;
    size_t count;
    if (!grid_count(recipe->grid, sheet->width, sheet->height, work->limits->cells, work->name,
                    &count, &work->job.error))
        return false;
    if (dyes_before_trimming(recipe))
        dye_apply(&recipe->dye, sheet);
    struct pixels packed = {0};
    return atlas_make(&image->atlas, &packed, sheet, recipe->grid, count, &work->job.error) &&
           bitmap_adopt(&image->bitmap, &packed, &work->job.error);
}

static bool load_sheet(struct image_job *work, struct decoded *sheet, struct pool *pool) {
    const struct file *file = &work->recipe.file;
    struct error *error = &work->job.error;
    if (compiled_has_sheet(file))
        return compiled_sheet(&sheet->pixels, file, work->limits, pool, work->pool, error);
    struct buffer bytes = {0};
    bool decoded = file_read(file, work->limits->file_bytes, work->pool, &bytes, error) &&
                   decode_image(sheet, &bytes, file->name, work->limits->image_pixels, pool, error);
    buffer_release(&bytes);
    return decoded;
}

static bool make_from_file(struct image_job *work) {
    const struct recipe *recipe = &work->recipe;
    struct error *error = &work->job.error;
    struct decoded sheet = {0};
    bool made = load_sheet(work, &sheet, recipe->grid.width ? work->pool : NULL);
    struct pixels kept;
    if (made)
        made = recipe->grid.width ? make_atlas(work, &sheet.pixels)
                                  : decoded_keep(&sheet, &kept, error) &&
                                        bitmap_adopt(&work->image->bitmap, &kept, error);
    decoded_release(&sheet);
    return made;
}

static bool make_shared(struct image_job *work) {
    struct memo *memo = pool_memo(work->pool);
    if (undyed_recall(memo, work->undyed_key, work->image))
        return true;
    if (!make_from_file(work))
        return false;
    if (file_is_as_found(&work->recipe.file))
        undyed_remember(memo, work->undyed_key, work->image);
    return true;
}

static bool make_from_memory(struct image_job *work) {
    struct recipe *recipe = &work->recipe;
    struct pixels sheet = recipe->given;
    recipe->given = (struct pixels){0};
    if (recipe->blank.width) {
        if (!pixels_take(&sheet, NULL, recipe->blank.width, recipe->blank.height, &work->job.error))
            return false;
        pixels_fill(&sheet, recipe->blank.color);
    }
    if (!recipe->grid.width) {
        work->image->writable = recipe->blank.width != 0;
        return bitmap_adopt(&work->image->bitmap, &sheet, &work->job.error);
    }
    bool made = make_atlas(work, &sheet);
    pixels_release(&sheet);
    return made;
}

static void make_and_dye(struct image_job *work) {
    bool made = work->undyed_key           ? make_shared(work)
                : work->recipe.file.source ? make_from_file(work)
                                           : make_from_memory(work);
    if (made && !dyes_before_trimming(&work->recipe)) {
        struct pixels colors = bitmap_colors(&work->image->bitmap);
        dye_apply(&work->recipe.dye, &colors);
    }
}

static void run(struct job *job) {
    struct image_job *work = (struct image_job *)job;
    struct image *image = work->image = calloc(1, sizeof *image);
    if (!image) {
        fail_out_of_memory(&job->error);
        return;
    }
    const struct recipe *recipe = &work->recipe;
    struct pixels packed = {0};
    if (!is_compiled_atlas(recipe))
        make_and_dye(work);
    else if (compiled_atlas(&image->atlas, &packed, &recipe->file, recipe->grid, &recipe->dye,
                            work->limits, work->pool, &job->error))
        bitmap_adopt(&image->bitmap, &packed, &job->error);
    pixels_release(&packed);
    job->bytes = image_bytes(image);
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
    bool shares = recipe->file.source && !dye_is_empty(&recipe->dye) &&
                  !dyes_before_trimming(recipe) && !is_compiled_atlas(recipe);
    char *key = shares ? undyed_key(&recipe->file, recipe->grid) : NULL;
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
    return load_done(load, image, job->bytes, free_image);
}
