#include "types/image/bitmap.h"

#include <stdlib.h>
#include <string.h>

bool bitmap_begin(struct bitmap *bitmap, int width, int height, struct error *error) {
    *bitmap = (struct bitmap){width, height, .samples = calloc(1, sizeof *bitmap->samples)};
    if (!bitmap->samples)
        return fail_out_of_memory(error);
    atomic_init(&bitmap->samples->references, 1);
    return true;
}

bool bitmap_adopt(struct bitmap *bitmap, struct pixels *pixels, struct error *error) {
    if (!bitmap_begin(bitmap, pixels->width, pixels->height, error)) {
        pixels_release(pixels);
        return false;
    }
    bitmap->samples->low = pixels->buffer;
    *pixels = (struct pixels){0};
    return true;
}

bool bitmap_share(struct bitmap *to, const struct bitmap *from, struct error *error) {
    struct pixels palette = {0};
    if (bitmap_is_compact(from) &&
        !pixels_crop(&palette, &from->palette, pixels_area(&from->palette), error))
        return false;
    atomic_fetch_add(&from->samples->references, 1);
    *to = (struct bitmap){from->width, from->height, from->samples, palette};
    return true;
}

bool bitmap_turn_to_rgba(struct bitmap *bitmap, struct error *error) {
    struct bitmap rgba;
    if (!bitmap_copy_as_rgba(&rgba, bitmap, error))
        return false;
    bitmap_release(bitmap);
    *bitmap = rgba;
    return true;
}

bool bitmap_copy_as_rgba(struct bitmap *to, const struct bitmap *from, struct error *error) {
    struct pixels copy;
    return bitmap_crop(&copy, from, bitmap_area(from), NULL, error) &&
           bitmap_adopt(to, &copy, error);
}

bool bitmap_give_pixels(struct bitmap *bitmap, struct pixels *pixels, struct pool *pool,
                        struct error *error) {
    bool ok = true;
    if (bitmap_is_compact(bitmap)) {
        ok = bitmap_crop(pixels, bitmap, bitmap_area(bitmap), pool, error);
    } else {
        *pixels = bitmap_colors(bitmap);
        bitmap->samples->low = (struct buffer){0};
    }
    bitmap_release(bitmap);
    return ok;
}

void bitmap_release(struct bitmap *bitmap) {
    struct samples *samples = bitmap->samples;
    if (samples && atomic_fetch_sub(&samples->references, 1) == 1) {
        buffer_release(&samples->low);
        buffer_release(&samples->high);
        free(samples);
    }
    pixels_release(&bitmap->palette);
    *bitmap = (struct bitmap){0};
}

/* Inlined, so that each width of index gets a loop of its own. */
static inline void look_up(uint8_t *restrict to, const uint8_t *low, const uint8_t *high,
                           size_t count, const uint8_t *palette) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        size_t index = low[i] | (high ? (size_t)high[i] << 8 : 0);
        memcpy(to + i * PIXEL_BYTES, palette + index * PIXEL_BYTES, PIXEL_BYTES);
    }
}

void indices_expand(uint8_t *to, const uint8_t *low, const uint8_t *high, size_t count,
                    const uint8_t *palette) {
    if (high)
        look_up(to, low, high, count, palette);
    else
        look_up(to, low, NULL, count, palette);
}

void bitmap_expand(const struct bitmap *bitmap, struct rectangle area, uint8_t *to) {
    const uint8_t *low = bitmap->samples->low.bytes, *high = bitmap->samples->high.bytes;
    const uint8_t *palette = bitmap->palette.buffer.bytes;
    size_t count = (size_t)area.w;
    for (int y = area.y; y < area.y + area.h; y++, to += count * PIXEL_BYTES) {
        size_t first = (size_t)y * (size_t)bitmap->width + (size_t)area.x;
        if (!palette)
            memcpy(to, low + first * PIXEL_BYTES, count * PIXEL_BYTES);
        else
            indices_expand(to, low + first, high ? high + first : NULL, count, palette);
    }
}

bool bitmap_crop(struct pixels *to, const struct bitmap *from, struct rectangle area,
                 struct pool *pool, struct error *error) {
    if (!pixels_take(to, pool, area.w, area.h, error))
        return false;
    bitmap_expand(from, area, to->buffer.bytes);
    return true;
}
