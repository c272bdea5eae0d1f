#include "types/image/imageset.h"

#include "core/params.h"
#include "types/image/image.h"

#include <stdlib.h>

struct cell imageset_cell(const struct imageset *set, size_t index) {
    if (set->trimmed)
        return set->trimmed[index];
    struct rectangle area = grid_cell(set->grid, set->sheet_width, index);
    return (struct cell){area.x, area.y, area.w, area.h, 0, 0};
}

void imageset_spell_params(struct text *out, int width, int height, bool trim) {
    text_add(out, "{height=%d,%swidth=%d}", height, trim ? "trim=true," : "", width);
}

static bool request_image(struct load *load, struct imageset *set) {
    const char *params = load_params(load);
    struct grid grid = set->grid = (struct grid){
        params_integer(params, "width", 0),
        params_integer(params, "height", 0),
        params_integer(params, "margin", 0),
        params_integer(params, "spacing", 0),
    };
    if (!grid_check(grid, load_name(load), load_error(load)))
        return false;
    struct text image_params = {0};
    if (params_boolean(params, "trim", false))
        text_add(&image_params, "{grid={%d,%d,%d,%d}}", grid.width, grid.height, grid.margin,
                 grid.spacing);
    if (text_string(&image_params))
        set->image = load_request(load, "image", load_name(load), text_string(&image_params));
    else
        fail_out_of_memory(load_error(load));
    text_clear(&image_params);
    return set->image != NULL;
}

static enum step step(struct load *load, void *state) {
    struct imageset *set = state;
    if (!set->image && !request_image(load, set))
        return STEP_FAILED;
    enum step awaited = load_await(load, set->image);
    if (awaited != STEP_DONE)
        return awaited;

    const struct image *image = resource_data(set->image);
    set->trimmed = image->atlas.cells;
    set->count = image->atlas.count;
    set->sheet_width = image->bitmap.width;
    set->columns = set->trimmed ? image->atlas.columns : grid_columns(set->grid, set->sheet_width);
    if (!set->trimmed &&
        !grid_count(set->grid, image->bitmap.width, image->bitmap.height, load_limits(load)->cells,
                    load_name(load), &set->count, load_error(load)))
        return STEP_FAILED;

    struct imageset *data = malloc(sizeof *data);
    if (!data) {
        fail_out_of_memory(load_error(load));
        return STEP_FAILED;
    }
    *data = *set;
    return load_done(load, data, sizeof *data, free);
}

const struct loader imageset_loader = {sizeof(struct imageset), step, NULL};
