#include "types/image/png_general.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    const uint8_t *next, *end;
    const char *name;
    struct error *error;
    bool out_of_memory;
};

static void *allocate(png_structp png, png_alloc_size_t size) {
    struct reader *reader = png_get_mem_ptr(png);
    void *block = malloc(size);
    reader->out_of_memory |= !block;
    return block;
}

static void deallocate(png_structp png, void *block) {
    (void)png;
    free(block);
}

static void give_up(png_structp png, const char *cause) {
    struct reader *reader = png_get_error_ptr(png);
    fail(reader->error, ERROR_INVALID, "%s: the PNG is damaged (%s)", reader->name, cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning) {
    (void)png, (void)warning;
}

static void read_bytes(png_structp png, uint8_t *to, size_t size) {
    struct reader *reader = png_get_io_ptr(png);
    if (size > (size_t)(reader->end - reader->next))
        png_error(png, "it ends too soon");
    memcpy(to, reader->next, size);
    reader->next += size;
}

static bool read_pixels(png_structp png, png_infop info, struct pixels *pixels,
                        struct error *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    /* Not prefaulted, since the size may be only what a damaged file claims. */
    pixels->width = (int)png_get_image_width(png, info);
    pixels->height = (int)png_get_image_height(png, info);
    if (!buffer_take(&pixels->buffer, NULL, pixels_count(pixels) * PIXEL_BYTES))
        return fail_out_of_memory(error);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < pixels->height; y++)
            png_read_row(png, pixels_at(pixels, 0, y), NULL);
    return true;
}

bool png_general_decode(struct pixels *pixels, const struct buffer *file, const char *name,
                        struct error *error) {
    struct reader reader = {file->bytes, file->bytes + file->size, name, error, false};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, give_up,
                                               ignore_warning, &reader, allocate, deallocate);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, read_bytes);
    bool done = info && read_pixels(png, info, pixels, error);
    /* libpng carries on after some failed allocations, and so could lose a chunk. */
    if (!info || reader.out_of_memory)
        done = fail(error, ERROR_LIMIT, "%s: out of memory", name);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}
