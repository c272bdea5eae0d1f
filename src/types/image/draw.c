#include "types/image/draw.h"

#include <string.h>

static void blend(uint8_t *under, const uint8_t *over) {
    if (over[ALPHA] == 255 || under[ALPHA] == 0) {
        memcpy(under, over, PIXEL_BYTES);
    } else if (over[ALPHA] != 0) {
        unsigned over_weight = over[ALPHA] * 255U;
        unsigned under_weight = under[ALPHA] * (255U - over[ALPHA]);
        unsigned total = over_weight + under_weight;
        for (int i = 0; i < ALPHA; i++)
            under[i] = (over[i] * over_weight + under[i] * under_weight + total / 2) / total;
        under[ALPHA] = (total + 127) / 255;
    }
}

/* The offsets from `first` up to `end` along one side of what is drawn. */
struct span {
    int64_t first, end;
};

/* Keeps the offsets that, added to `start`, lie in 0 .. size - 1. */
static struct span clip(struct span span, int64_t start, int size) {
    if (span.first < -start)
        span.first = -start;
    if (span.end > size - start)
        span.end = size - start;
    return span;
}

bool draw_bitmap(struct bitmap *to, int64_t x, int64_t y, const struct bitmap *from,
                 struct rectangle area, bool flip_x, struct error *error) {
    struct span rows = clip(clip((struct span){0, area.h}, area.y, from->height), y, to->height);
    struct span columns = clip((struct span){0, area.w}, area.x, from->width);
    if (flip_x)
        columns = (struct span){area.w - columns.end, area.w - columns.first};
    columns = clip(columns, x, to->width);
    if (rows.first >= rows.end || columns.first >= columns.end)
        return true;

    area = (struct rectangle){(int)(area.x + (flip_x ? area.w - columns.end : columns.first)),
                              (int)(area.y + rows.first), (int)(columns.end - columns.first),
                              (int)(rows.end - rows.first)};
    struct pixels target = bitmap_colors(to), source = bitmap_colors(from), copy = {0};
    if (from == to || bitmap_is_compact(from)) {
        if (!bitmap_crop(&copy, from, area, NULL, error))
            return false;
        source = copy;
        area = pixels_area(&copy);
    }
    for (int row = 0; row < area.h; row++) {
        uint8_t *under = pixels_at(&target, (int)(x + columns.first), (int)(y + rows.first) + row);
        for (int i = 0; i < area.w; i++, under += PIXEL_BYTES)
            blend(under, pixels_at(&source, area.x + (flip_x ? area.w - 1 - i : i), area.y + row));
    }
    pixels_release(&copy);
    return true;
}
