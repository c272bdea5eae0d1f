#include "types/image/save.h"

#include "vfs/output.h"

#include <png.h>

static bool encode(const struct pixels *pixels, struct buffer *png, const char *path,
                   struct error *error) {
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)pixels->width,
        .height = (png_uint_32)pixels->height,
        .format = PNG_FORMAT_RGBA,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX_(
        image, PNG_ZLIB_MAX_SIZE((pixels_pitch(pixels) + 1) * image.height));
    if (!buffer_take(png, NULL, size))
        return fail_out_of_memory(error);
    if (!png_image_write_to_memory(&image, png->bytes, &size, false, pixels->buffer.bytes, 0, NULL))
        return fail(error, ERROR_IO, "%s: cannot be written: %s", path, image.message);
    png->size = size;
    return true;
}

bool save_png(const struct pixels *pixels, const char *path, struct error *error) {
    struct buffer png = {0};
    bool ok = encode(pixels, &png, path, error) &&
              output_file(path, DRAFT_QUICK, png.bytes, png.size, error);
    buffer_release(&png);
    return ok;
}
