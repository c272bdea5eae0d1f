#include "types/image/pixels.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

bool pixels_check_size(int64_t width, int64_t height, size_t max_pixels, const char *name,
                       struct error *error) {
    if (width <= 0 || height <= 0)
        return fail(error, ERROR_INVALID, "%s: an image cannot be %" PRId64 " x %" PRId64, name,
                    width, height);
    if ((uint64_t)width > max_pixels / (uint64_t)height)
        return fail(error, ERROR_LIMIT,
                    "%s: %" PRId64 " x %" PRId64 " is more than limits.image_pixels (%zu)", name,
                    width, height, max_pixels);
    if (width > INT_MAX / PIXEL_BYTES || height > INT_MAX / PIXEL_BYTES ||
        (uint64_t)(width * height) > SIZE_MAX / PIXEL_BYTES)
        return fail(error, ERROR_LIMIT, "%s: %" PRId64 " x %" PRId64 " is too large to address",
                    name, width, height);
    return true;
}

bool pixels_take(struct pixels *pixels, struct pool *pool, int width, int height,
                 struct error *error) {
    *pixels = (struct pixels){.width = width, .height = height};
    if (!buffer_take(&pixels->buffer, pool, pixels_count(pixels) * PIXEL_BYTES))
        return fail_out_of_memory(error);
    /* Not scratch space, whose size may be only what a damaged file claims. */
    if (!pool)
        buffer_prefault(&pixels->buffer);
    return true;
}

bool pixels_of_row(struct pixels *pixels, const uint8_t *rgba, int count, struct error *error) {
    if (!pixels_take(pixels, NULL, count, 1, error))
        return false;
    memcpy(pixels->buffer.bytes, rgba, pixels->buffer.size);
    return true;
}

void pixels_release(struct pixels *pixels) {
    buffer_release(&pixels->buffer);
    *pixels = (struct pixels){0};
}

void pixels_fill(struct pixels *pixels, const uint8_t color[PIXEL_BYTES]) {
    for (int x = 0; x < pixels->width; x++)
        memcpy(pixels_at(pixels, x, 0), color, PIXEL_BYTES);
    for (int y = 1; y < pixels->height; y++)
        memcpy(pixels_at(pixels, 0, y), pixels->buffer.bytes, pixels_pitch(pixels));
}

void pixels_copy(struct pixels *to, int x, int y, const struct pixels *from,
                 struct rectangle area) {
    for (int row = 0; row < area.h; row++)
        memcpy(pixels_at(to, x, y + row), pixels_at(from, area.x, area.y + row),
               (size_t)area.w * PIXEL_BYTES);
}

bool pixels_crop(struct pixels *to, const struct pixels *from, struct rectangle area,
                 struct error *error) {
    if (!pixels_take(to, NULL, area.w, area.h, error))
        return false;
    pixels_copy(to, 0, 0, from, area);
    return true;
}
