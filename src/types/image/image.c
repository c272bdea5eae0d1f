#include "types/image/image.h"

#include "base/array.h"
#include "core/params.h"
#include "types/document/document.h"
#include "types/image/image_job.h"
#include "types/image/undyed.h"

#include <stdlib.h>
#include <string.h>

enum {
    QUICK_PIXELS = 128 * 128, /* made sooner than a worker would wake */
};

struct image_load {
    enum {
        STARTING,
        READING_PALETTE,
        MAKING,
    } stage;
    struct recipe recipe;
};

size_t image_bytes(const struct image *image) {
    return (image->undyed ? 0 : bitmap_sample_bytes(&image->bitmap)) +
           image->bitmap.palette.buffer.size + image->atlas.count * sizeof(struct cell);
}

void image_stop_sharing(struct image *image) {
    if (image->undyed)
        undyed_release(image->undyed);
    image->undyed = NULL;
}

void image_clear(struct image *image) {
    image_stop_sharing(image);
    bitmap_release(&image->bitmap);
    free(image->atlas.cells);
    *image = (struct image){0};
}

static bool read_grid(struct load *load, struct grid *grid) {
    if (!params_find(load_params(load), "grid"))
        return true;
    int values[4] = {0};
    params_integers(load_params(load), "grid", values, COUNT_OF(values));
    *grid = (struct grid){values[0], values[1], values[2], values[3]};
    return grid_check(*grid, load_name(load), load_error(load));
}

static bool read_blank(struct load *load, struct recipe *recipe) {
    const char *params = load_params(load);
    int color[PIXEL_BYTES] = {[ALPHA] = params_find(params, "color") ? 255 : 0};
    params_integers(params, "color", color, COUNT_OF(color));
    for (int i = 0; i < PIXEL_BYTES; i++) {
        if (color[i] < 0 || color[i] > 255)
            return fail(load_error(load), ERROR_INVALID,
                        "%s: a colour's channels go from 0 to 255, not %d", load_name(load),
                        color[i]);
        recipe->blank.color[i] = (uint8_t)color[i];
    }
    recipe->blank.width = params_integer(params, "width", 0);
    recipe->blank.height = params_integer(params, "height", 0);
    return pixels_check_size(recipe->blank.width, recipe->blank.height,
                             load_limits(load)->image_pixels, load_name(load), load_error(load));
}

static bool find_source(struct load *load, struct recipe *recipe) {
    const char *params = load_params(load);
    if (recipe->given.width || recipe->encoded.bytes)
        return true;
    if (params_find(params, "width") || params_find(params, "height") ||
        params_find(params, "color"))
        return read_blank(load, recipe);
    return ase_request_read(&recipe->aseprite, load) &&
           load_find(load, load_name(load), &recipe->file);
}

static bool is_quick(const struct recipe *recipe) {
    size_t blank_pixels = (size_t)recipe->blank.width * (size_t)recipe->blank.height;
    return !recipe->file.source && !recipe->encoded.bytes &&
           pixels_count(&recipe->given) + blank_pixels <= QUICK_PIXELS;
}

static enum step make(struct load *load, struct image_load *state, const char *palette_text) {
    struct palette palette = {0};
    bool parsed = palette_parse(load, &palette, palette_text) &&
                  dye_parse(load, &state->recipe.dye, &palette);
    palette_clear(&palette);
    if (!parsed)
        return STEP_FAILED;

    /* A file can change without changing its stamp, so a reload must really read it. */
    undyed_withdraw(load_old_share(load));
    state->stage = MAKING;
    bool quick = is_quick(&state->recipe);
    struct job *job = image_job(load, &state->recipe);
    if (!job || !quick)
        return load_work(load, job);
    job->run(job);
    enum step step = STEP_FAILED;
    if (job->error.code)
        error_move(load_error(load), &job->error);
    else
        step = image_job_finish(load, job);
    job_free(job);
    return step;
}

static enum step make_with_palette(struct load *load, struct image_load *state, const char *text) {
    void *patched = NULL;
    if (!load_patch(load, PALETTE_FILE, true, &patched))
        return STEP_FAILED;
    enum step step = make(load, state, patched ? patched : text);
    free(patched);
    return step;
}

static enum step start(struct load *load, struct image_load *state) {
    if (!read_grid(load, &state->recipe.grid) || !find_source(load, &state->recipe))
        return STEP_FAILED;
    if (!dye_needs_palette(load_name(load)))
        return make(load, state, "");

    struct file file = {0};
    if (load_find(load, PALETTE_FILE, &file)) {
        state->stage = READING_PALETTE;
        return load_work(load, document_job(load, &file, DOCUMENT_TEXT));
    }
    if (load_error(load)->code != ERROR_NOT_FOUND)
        return STEP_FAILED;
    error_clear(load_error(load));
    if (!load_warn(load, "%s: the dye names its colours, but there is no %s", load_name(load),
                   PALETTE_FILE))
        return STEP_FAILED;
    return make(load, state, "");
}

static enum step step(struct load *load, void *data) {
    struct image_load *state = data;
    if (state->stage == STARTING)
        return start(load, state);
    struct job *job = load_finished_job(load);
    if (!job)
        return STEP_FAILED;
    if (state->stage == READING_PALETTE)
        return make_with_palette(load, state, (const char *)document_of(job)->bytes.bytes);
    return image_job_finish(load, job);
}

static void clear(void *data) {
    struct image_load *state = data;
    recipe_clear(&state->recipe);
}

const struct loader image_loader = {sizeof(struct image_load), step, clear};

bool image_hand_over(struct load *load, struct pixels *pixels) {
    struct image_load *state = load_hand_over(load, &image_loader);
    if (!state) {
        pixels_release(pixels);
        return false;
    }
    state->recipe.given = *pixels;
    *pixels = (struct pixels){0};
    return true;
}

bool image_hand_over_bytes(struct load *load, const void *bytes, size_t size) {
    struct image_load *state = load_hand_over(load, &image_loader);
    if (!state)
        return false;
    if (!buffer_take(&state->recipe.encoded, load_pool(load), size))
        return fail_out_of_memory(load_error(load));
    memcpy(state->recipe.encoded.bytes, bytes, size);
    return true;
}
