/* A rectangle of RGBA8 pixels with straight alpha, its rows packed. Any thread may use these. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    PIXEL_BYTES = 4,
    ALPHA = 3, /* which of them */
};

struct rectangle {
    int x, y, w, h;
};

/* Zero is none. */
struct pixels {
    struct buffer buffer;
    int width, height;
};

/* Fails with `invalid` unless both sides are positive, and with `limit` past `max_pixels`. */
bool pixels_check_size(int64_t width, int64_t height, size_t max_pixels, const char *name,
                       struct error *error);

/* Pixels of any content, of a size that passed that check. `pool` is as for buffer_take. */
bool pixels_take(struct pixels *pixels, struct pool *pool, int width, int height,
                 struct error *error);

/* A copy of `count` pixels, as one row. */
bool pixels_of_row(struct pixels *pixels, const uint8_t *rgba, int count, struct error *error);

void pixels_release(struct pixels *pixels);

static inline size_t pixels_count(const struct pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static inline size_t pixels_pitch(const struct pixels *pixels) {
    return (size_t)pixels->width * PIXEL_BYTES;
}

static inline uint8_t *pixels_at(const struct pixels *pixels, int x, int y) {
    return pixels->buffer.bytes + (size_t)y * pixels_pitch(pixels) + (size_t)x * PIXEL_BYTES;
}

static inline struct rectangle pixels_area(const struct pixels *pixels) {
    return (struct rectangle){0, 0, pixels->width, pixels->height};
}

void pixels_fill(struct pixels *pixels, const uint8_t color[PIXEL_BYTES]);

/* Copies `area` of `from` to `x`, `y`. It lies inside both, and they are not the same pixels. */
void pixels_copy(struct pixels *to, int x, int y, const struct pixels *from, struct rectangle area);

/* Makes `to` a copy of that part of `from`. */
bool pixels_crop(struct pixels *to, const struct pixels *from, struct rectangle area,
                 struct error *error);
