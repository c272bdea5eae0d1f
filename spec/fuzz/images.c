/* The input is an image file; or "rows", a width, and the filtered rows of a PNG, which are
 * compressed here. What we make of it is held against SDL_image. */
#include "fuzz.h"

#include "types/image/decode.h"
#include "types/image/image.h"
#include "types/image/image_format.h"
#include "types/image/png_chunks.h"
#include "types/image/png_fast.h"

#include <libdeflate.h>
#include <sanitizer/lsan_interface.h>

enum {
    MOST_PIXELS = 1 << 16,
    CHUNK_OVERHEAD = 12,
};

static void write_big_endian(uint8_t *to, size_t value) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void mend_checksums(struct buffer *png) {
    for (size_t at = 8, length; at + CHUNK_OVERHEAD <= png->size; at += CHUNK_OVERHEAD + length) {
        length = read_big_endian(png, at, 4);
        if (length <= png->size - at - CHUNK_OVERHEAD)
            write_big_endian(png->bytes + at + 8 + length,
                             libdeflate_crc32(0, png->bytes + at + 4, 4 + length));
    }
}

static struct buffer png_of_rows(size_t width, const uint8_t *data, size_t size) {
    static const char head[] = "\x89PNG\r\n\32\n\0\0\0\15IHDRwidehigh\10\6\0\0\0crc.sizeIDAT";
    static const char tail[] = "crc.\0\0\0\0IENDcrc.";
    size_t pitch = 1 + width * PIXEL_BYTES, height = size / pitch;
    struct buffer rows = buffer_of(data, height * pitch), png = {0};
    for (size_t y = 0; y < height; y++)
        if (rows.bytes[y * pitch] != 255) /* which stays an unknown filter */
            rows.bytes[y * pitch] %= 5;

    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(0);
    size_t room = libdeflate_zlib_compress_bound(deflater, rows.size), at = sizeof head - 1;
    EXPECT(buffer_take(&png, NULL, sizeof head + room + sizeof tail));
    size_t length = libdeflate_zlib_compress(deflater, rows.bytes, rows.size, png.bytes + at, room);
    memcpy(png.bytes, head, at);
    write_big_endian(png.bytes + 16, width);
    write_big_endian(png.bytes + 20, height);
    write_big_endian(png.bytes + at - 8, length);
    memcpy(png.bytes + at + length, tail, sizeof tail);
    png.size = at + length + sizeof tail - 1;
    libdeflate_free_compressor(deflater);
    buffer_release(&rows);
    return png;
}

/* `png` has been decoded, and so is tidy. */
static void compare_fast_path(const struct buffer *png) {
    struct pixels fast = {0};
    if (!png_fast_decode(&fast, NULL, png))
        return;
    SDL_Surface *reference = IMG_Load_RW(SDL_RWFromConstMem(png->bytes, (int)png->size), 1);
    EXPECT(reference && reference->format->format == SDL_PIXELFORMAT_RGBA32);
    EXPECT(reference->w == fast.width && reference->h == fast.height);
    EXPECT(memcmp(reference->pixels, fast.buffer.bytes, fast.buffer.size) == 0);
    SDL_FreeSurface(reference);
    pixels_release(&fast);
}

static void decode(struct buffer *file, const char *name) {
    const struct image_format *format = image_format_of(file, name);
    bool is_png = strcmp(format->name, "PNG") == 0;
    if (is_png)
        mend_checksums(file);
    struct header header = {1, 1, false};
    format->measure(file, &header);

    struct decoded decoded = {0};
    struct error error = {0};
    bool is_svg = strcmp(format->name, "SVG") == 0;
    if (is_svg)
        __lsan_disable(); /* SDL_image leaks what it has parsed of one that it cannot draw */
    bool is_decoded = decode_image(&decoded, file, name, MOST_PIXELS, NULL, &error);
    if (is_svg)
        __lsan_enable();
    if (is_decoded) {
        /* Else the limit would be checked only after the memory was taken. */
        EXPECT(pixels_count(&decoded.pixels) <= (size_t)(header.width * header.height) || is_svg ||
               strcmp(format->name, "image") == 0);
        if (is_png)
            compare_fast_path(file);
    } else {
        EXPECT(strstr(error_message(&error), name));
    }
    decoded_release(&decoded);
    error_clear(&error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool has_rows = size > 5 && memcmp(data, "rows", 4) == 0;
    struct buffer file =
        has_rows ? png_of_rows(1 + data[4] % 40, data + 5, size - 5) : buffer_of(data, size);
    decode(&file, size > 2 && data[0] == 0 && data[2] != 1 ? "a.tga" : "a.png");
    buffer_release(&file);
    return 0;
}
