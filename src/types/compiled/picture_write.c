#include "types/compiled/frame.h"
#include "types/compiled/picture.h"
#include "types/image/compact.h"

#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_BYTES = 4,
    PIXELS_FOR_A_COLOR = 8, /* with fewer, the palette costs more than it saves */
};

static void add_header(struct text *out, int width, int height, size_t color_count) {
    text_add_number(out, (uint64_t)width, NUMBER_BYTES);
    text_add_number(out, (uint64_t)height, NUMBER_BYTES);
    text_add_number(out, color_count, NUMBER_BYTES);
}

static void add_rgba(struct text *out, const struct pixels *pixels) {
    add_header(out, pixels->width, pixels->height, 0);
    frame_add(out, pixels->buffer.bytes, pixels_count(pixels) * PIXEL_BYTES, false);
}

static void add_split_palette(struct text *out, const struct pixels *palette) {
    size_t count = pixels_count(palette);
    uint8_t *channels = malloc(count * PIXEL_BYTES);
    for (size_t i = 0; channels && i < count; i++)
        for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
            channels[channel * count + i] = palette->buffer.bytes[i * PIXEL_BYTES + channel];
    if (channels)
        frame_add(out, channels, count * PIXEL_BYTES, false);
    else
        out->failed = true;
    free(channels);
}

/* A short palette is smaller as it is. */
static void add_compact(struct text *out, const struct bitmap *bitmap) {
    const struct samples *indices = bitmap->samples;
    const struct buffer *plain = &bitmap->palette.buffer;
    struct text split = {0};
    add_split_palette(&split, &bitmap->palette);
    out->failed = out->failed || split.failed;
    bool is_wide = indices->high.bytes != NULL;
    bool is_split = is_wide || NUMBER_BYTES + split.length < plain->size;
    if (is_split)
        text_add_number(out, PICTURE_IS_SPLIT, NUMBER_BYTES);
    add_header(out, bitmap->width, bitmap->height, pixels_count(&bitmap->palette));
    text_add_bytes(out, is_split ? split.chars : (const char *)plain->bytes,
                   is_split ? split.length : plain->size);
    frame_add(out, indices->low.bytes, indices->low.size, is_wide);
    if (is_wide)
        frame_add(out, indices->high.bytes, indices->high.size, is_wide);
    text_clear(&split);
}

struct use {
    size_t pixels, index;
};

/* Ties go by index, so that every platform makes the same pack. */
static int commonest_first(const void *first, const void *second) {
    const struct use *a = first, *b = second;
    if (a->pixels != b->pixels)
        return a->pixels < b->pixels ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static size_t index_at(const struct samples *indices, size_t i) {
    return indices->low.bytes[i] | (size_t)indices->high.bytes[i] << 8;
}

static void renumber(struct bitmap *to, const struct bitmap *from, struct use *uses,
                     uint16_t *new_indices) {
    size_t count = bitmap_count(from), color_count = pixels_count(&from->palette);
    for (size_t i = 0; i < color_count; i++)
        uses[i].index = i;
    for (size_t i = 0; i < count; i++)
        uses[index_at(from->samples, i)].pixels++;
    qsort(uses, color_count, sizeof *uses, commonest_first);
    for (size_t i = 0; i < color_count; i++) {
        new_indices[uses[i].index] = (uint16_t)i;
        memcpy(pixels_at(&to->palette, (int)i, 0), pixels_at(&from->palette, (int)uses[i].index, 0),
               PIXEL_BYTES);
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t index = new_indices[index_at(from->samples, i)];
        to->samples->low.bytes[i] = (uint8_t)index;
        to->samples->high.bytes[i] = (uint8_t)(index >> 8);
    }
}

/* With the commonest colours first, most high bytes are 0. That packs smaller and unpacks sooner.
 */
static void add_wide(struct text *out, const struct bitmap *bitmap, struct pool *scratch) {
    size_t count = bitmap_count(bitmap), color_count = pixels_count(&bitmap->palette);
    struct use *uses = calloc(color_count, sizeof *uses);
    uint16_t *new_indices = calloc(color_count, sizeof *new_indices);
    struct bitmap sorted = {0};
    struct error error = {0};
    if (uses && new_indices && bitmap_begin(&sorted, bitmap->width, bitmap->height, &error) &&
        pixels_take(&sorted.palette, scratch, (int)color_count, 1, &error) &&
        buffer_take(&sorted.samples->low, scratch, count) &&
        buffer_take(&sorted.samples->high, scratch, count)) {
        renumber(&sorted, bitmap, uses, new_indices);
        add_compact(out, &sorted);
    } else {
        out->failed = true;
    }
    error_clear(&error);
    bitmap_release(&sorted);
    free(new_indices);
    free(uses);
}

/* By way of RGBA, so that the bytes depend only on the pixels. */
void picture_add(struct text *out, const struct bitmap *bitmap, struct pool *scratch) {
    struct pixels pixels = {0};
    struct error error = {0};
    if (bitmap_crop(&pixels, bitmap, bitmap_area(bitmap), scratch, &error))
        picture_add_pixels(out, &pixels, scratch);
    else
        out->failed = true;
    pixels_release(&pixels);
    error_clear(&error);
}

void picture_add_pixels(struct text *out, const struct pixels *pixels, struct pool *scratch) {
    struct bitmap bitmap = {0};
    size_t most = pixels_count(pixels) / PIXELS_FOR_A_COLOR;
    if (!compact_pixels(&bitmap, pixels, most, scratch) || pixels_count(&bitmap.palette) > most)
        add_rgba(out, pixels);
    else if (bitmap.samples->high.bytes)
        add_wide(out, &bitmap, scratch);
    else
        add_compact(out, &bitmap);
    bitmap_release(&bitmap);
}
