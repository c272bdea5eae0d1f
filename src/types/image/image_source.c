#include "types/image/image_source.h"

#include <stdlib.h>

/* A source with an image of its own. */
struct held_source {
    struct image_source view;
    struct image image;
};

static const struct image *image_of(const struct pixel_source *source) {
    return ((const struct image_source *)source)->image;
}

static void write_rows(const struct pixel_source *source, int first, int count, uint8_t *to) {
    bitmap_expand(&image_of(source)->bitmap, (struct rectangle){0, first, source->width, count},
                  to);
}

static void release(struct pixel_source *source) {
    bitmap_release(&((struct held_source *)source)->image.bitmap);
    free(source);
}

/* Pixels that can be written are copied, so that no thread reads them while they change. */
static struct pixel_source *hold(const struct pixel_source *source) {
    const struct image *image = image_of(source);
    struct held_source *held = calloc(1, sizeof *held);
    struct error error = {0};
    if (held && (image->writable ? bitmap_copy_as_rgba(&held->image.bitmap, &image->bitmap, &error)
                                 : bitmap_share(&held->image.bitmap, &image->bitmap, &error))) {
        held->view = image_source_of(&held->image);
        return &held->view.source;
    }
    error_clear(&error);
    free(held);
    return NULL;
}

struct image_source image_source_of(const struct image *image) {
    const struct bitmap *bitmap = &image->bitmap;
    const uint8_t *rgba = bitmap_is_compact(bitmap) ? NULL : bitmap->samples->low.bytes;
    return (struct image_source){{bitmap->width, bitmap->height, rgba, write_rows, hold, release},
                                 image};
}
