#include "types/aseprite/painter.h"

#include "types/aseprite/shown.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool ase_painter_begin(struct ase_painter *painter, const struct ase_file *file,
                       const struct text *layers, struct pool *scratch) {
    *painter = (struct ase_painter){file, .shown = ase_shown_layers(file, layers)};
    if (!painter->shown)
        return false;
    for (size_t i = 0; i < file->layer_count && file->header.pixel_bytes == 1; i++)
        painter->fills_background |= painter->shown[i] && file->layers[i].is_background;
    return ase_cels_begin(&painter->cels, file, scratch);
}

void ase_painter_clear(struct ase_painter *painter) {
    ase_cels_clear(&painter->cels);
    free(painter->shown);
    *painter = (struct ase_painter){0};
}

static const struct ase_cel *cel_at(const struct ase_file *file, int frame, size_t index) {
    return &file->cels[file->frames[frame].first_cel + index];
}

static struct rectangle enclose(struct rectangle a, struct rectangle b) {
    if (!a.w || !b.w)
        return a.w ? a : b;
    int x = a.x < b.x ? a.x : b.x, right = a.x + a.w > b.x + b.w ? a.x + a.w : b.x + b.w;
    int y = a.y < b.y ? a.y : b.y, bottom = a.y + a.h > b.y + b.h ? a.y + a.h : b.y + b.h;
    return (struct rectangle){x, y, right - x, bottom - y};
}

struct rectangle ase_frame_area(const struct ase_painter *painter, int frame) {
    const struct ase_file *file = painter->file;
    if (painter->fills_background)
        return (struct rectangle){0, 0, file->header.width, file->header.height};
    struct rectangle area = {0};
    for (size_t i = 0; i < file->frames[frame].cel_count; i++)
        if (painter->shown[cel_at(file, frame, i)->layer])
            area = enclose(area, ase_cel_area(file, cel_at(file, frame, i)));
    return area;
}

int ase_frame_twin(const struct ase_painter *painter, int frame) {
    const struct ase_file *file = painter->file;
    const struct ase_frame *own = &file->frames[frame];
    int twin = -1;
    for (size_t i = 0; i < own->cel_count; i++)
        twin = cel_at(file, frame, i)->link > twin ? cel_at(file, frame, i)->link : twin;
    if (twin < 0 || file->frames[twin].cel_count != own->cel_count ||
        file->frames[twin].palette_count != own->palette_count)
        return frame;
    for (size_t i = 0; i < own->cel_count; i++) {
        const struct ase_cel *a = cel_at(file, frame, i), *b = cel_at(file, twin, i);
        if (a->block != b->block || a->x != b->x || a->y != b->y || a->opacity != b->opacity ||
            a->z_index != b->z_index)
            return frame;
    }
    return twin;
}

/* Pixels that are drawn on: the frame's, or those of a group that is composed by itself. */
struct surface {
    struct pixels pixels;
    struct rectangle area; /* of the canvas */
    bool is_blank;
    size_t pixels_below; /* of the surfaces that wait for this one */
};

static void clear(struct surface *surface) {
    memset(surface->pixels.buffer.bytes, 0, pixels_count(&surface->pixels) * PIXEL_BYTES);
    surface->is_blank = true;
}

/* One thing to draw on a surface: a cel, or a group with all the cels in it. */
struct stroke {
    int layer, order, z_index;
    const struct ase_cel *cels;
    size_t count;
};

static int from_the_back(const void *first, const void *second) {
    const struct stroke *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->z_index != b->z_index ? a->z_index - b->z_index : a->layer - b->layer;
}

/* Sorts cels into the strokes of `group`, and returns how many those are. A z-index moves a cel
 * among the layers that share its surface, but never behind the background. */
static size_t list_strokes(const struct ase_painter *painter, const struct stroke *group,
                           struct stroke *strokes) {
    const struct ase_layer *layers = painter->file->layers;
    bool composes = painter->file->header.flags & ASE_GROUPS_ARE_COMPOSED;
    size_t count = 0;
    for (const struct ase_cel *cel = group->cels; cel < group->cels + group->count; cel++) {
        if (!painter->shown[cel->layer])
            continue;
        int layer = cel->layer;
        while (composes && layers[layer].parent != group->layer)
            layer = layers[layer].parent;
        if (count == 0 || strokes[count - 1].layer != layer) {
            int z_index = layer == cel->layer ? cel->z_index : 0;
            int order = (composes ? layers[layer].sibling_rank : layer) + z_index;
            strokes[count++] = (struct stroke){layer, layers[layer].is_background ? INT_MIN : order,
                                               z_index, cel, 0};
        }
        strokes[count - 1].count = (size_t)(cel + 1 - strokes[count - 1].cels);
    }
    qsort(strokes, count, sizeof *strokes, from_the_back);
    return count;
}

static struct blend blend_of(const struct ase_file *file, int layer, int opacity) {
    return (struct blend){file->layers[layer].mode, times(opacity, file->layers[layer].opacity),
                          file->is_from_old_version};
}

static bool draw_cel(struct ase_painter *painter, const struct ase_cel *cel, struct surface *onto) {
    struct rectangle area = ase_cel_area(painter->file, cel);
    struct blend blend = blend_of(painter->file, cel->layer, cel->opacity);
    if (!area.w)
        return true;
    if (!ase_cels_open(&painter->cels, cel))
        return false;
    for (int y = area.y; y < area.y + area.h; y++) {
        const uint8_t *from = ase_cels_row(&painter->cels, area.x, y, area.w);
        uint8_t *to = pixels_at(&onto->pixels, area.x - onto->area.x, y - onto->area.y);
        if (onto->is_blank && blend.opacity == 255)
            memcpy(to, from, (size_t)area.w * PIXEL_BYTES);
        else
            blend_row(to, from, area.w, blend);
    }
    onto->is_blank = false;
    return true;
}

static bool draw_strokes(struct ase_painter *painter, const struct stroke *group,
                         struct surface *onto);

static bool draw_group(struct ase_painter *painter, const struct stroke *group,
                       struct surface *onto) {
    const struct ase_input *input = &painter->file->input;
    size_t count = pixels_count(&onto->pixels);
    struct surface own = {.area = onto->area, .pixels_below = onto->pixels_below + count};
    if (own.pixels_below > input->limits->image_pixels)
        return ase_fail(input, group->cels->place, ERROR_LIMIT,
                        "its nested groups need more than limits.image_pixels (%zu)",
                        input->limits->image_pixels);
    if (!pixels_take(&own.pixels, painter->cels.scratch, own.area.w, own.area.h, input->error))
        return false;
    clear(&own);
    bool drawn = draw_strokes(painter, group, &own);
    for (int y = 0; drawn && y < own.area.h; y++)
        blend_row(pixels_at(&onto->pixels, 0, y), pixels_at(&own.pixels, 0, y), own.area.w,
                  blend_of(painter->file, group->layer, 255));
    onto->is_blank = false;
    pixels_release(&own.pixels);
    return drawn;
}

static bool draw_strokes(struct ase_painter *painter, const struct stroke *group,
                         struct surface *onto) {
    struct stroke *strokes = calloc(group->count, sizeof *strokes);
    if (!strokes)
        return fail_out_of_memory(painter->file->input.error);
    size_t count = list_strokes(painter, group, strokes);
    bool drawn = true;
    for (const struct stroke *stroke = strokes; drawn && stroke < strokes + count; stroke++)
        drawn = stroke->layer == stroke->cels->layer ? draw_cel(painter, stroke->cels, onto)
                                                     : draw_group(painter, stroke, onto);
    free(strokes);
    return drawn;
}

bool ase_paint(struct ase_painter *painter, int frame, struct rectangle area,
               struct pixels *pixels) {
    const struct ase_file *file = painter->file;
    struct surface surface = {*pixels, area, false, 0};
    ase_cels_go_to(&painter->cels, frame);
    if (painter->fills_background)
        pixels_fill(pixels, painter->cels.colors.rgba[file->header.transparent_index]);
    else
        clear(&surface);
    size_t count = file->frames[frame].cel_count;
    return count == 0 ||
           draw_strokes(painter,
                        &(struct stroke){ASE_NO_LAYER, .cels = cel_at(file, frame, 0), count},
                        &surface);
}
