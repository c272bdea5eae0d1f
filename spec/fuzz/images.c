/* The input is an image file; or "rows", a width, a colour type, a depth and the filtered rows of a
 * PNG, which are compressed here; or "zlib" and a stream to inflate. A PNG's pixels, its compact
 * form and its atlas are held against libpng, and the stream against zlib. */
#include "fuzz.h"

#include "types/image/atlas.h"
#include "types/image/compact.h"
#include "types/image/image_format.h"
#include "types/image/inflater.h"

#include <libdeflate.h>
#include <sanitizer/lsan_interface.h>
#include <zlib.h>

enum {
    MOST_PIXELS = 1 << 16,
    MOST_INFLATED = 1 << 20,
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

static struct buffer png_of_rows(size_t width, uint8_t type, uint8_t depth, const uint8_t *data,
                                 size_t size) {
    static const char head[] = "\x89PNG\r\n\32\n\0\0\0\15IHDRwidehigh\10\6\0\0\0crc.sizeIDAT";
    static const char tail[] = "crc.\0\0\0\0IENDcrc.";
    size_t channels = type == 6 ? 4 : type == 4 ? 2 : type == 2 ? 3 : 1;
    size_t pitch = 1 + (width * channels * depth + 7) / 8, height = size / pitch;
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
    png.bytes[24] = depth;
    png.bytes[25] = type;
    write_big_endian(png.bytes + at - 8, length);
    memcpy(png.bytes + at + length, tail, sizeof tail);
    png.size = at + length + sizeof tail - 1;
    libdeflate_free_compressor(deflater);
    buffer_release(&rows);
    return png;
}

static struct raster open_again(const struct buffer *png) {
    struct buffer copy = buffer_of(png->bytes, png->size);
    struct raster raster;
    struct error error = {0};
    EXPECT(raster_open(&raster, &copy, "a.png", MOST_PIXELS, NULL, &error));
    return raster;
}

static void expect_equal(const struct bitmap *bitmap, struct rectangle area,
                         const struct pixels *reference, int x, int y) {
    struct pixels part;
    struct error error = {0};
    EXPECT(bitmap_crop(&part, bitmap, area, NULL, &error));
    for (int row = 0; row < area.h; row++)
        EXPECT(memcmp(pixels_at(&part, 0, row), pixels_at(reference, x, y + row),
                      pixels_pitch(&part)) == 0);
    pixels_release(&part);
}

static void compare_whole(const struct buffer *png, const struct pixels *reference) {
    struct raster raster = open_again(png);
    struct bitmap bitmap = {0};
    struct error error = {0};
    EXPECT(compact_raster(&bitmap, &raster, &error));
    EXPECT(bitmap.width == reference->width && bitmap.height == reference->height);
    expect_equal(&bitmap, bitmap_area(&bitmap), reference, 0, 0);
    bitmap_release(&bitmap);
    raster_close(&raster);
}

static void compare_atlas(const struct buffer *png, const struct pixels *reference) {
    int seed = (int)png->size;
    struct grid grid = {1 + seed % 23, 1 + seed % 5, seed % 3, seed / 3 % 2};
    struct raster raster = open_again(png);
    struct atlas atlas;
    struct bitmap packed = {0};
    struct error error = {0};
    size_t count;
    EXPECT(grid_count(grid, raster.width, raster.height, SIZE_MAX, "a.png", &count, &error));
    EXPECT(atlas_make(&atlas, &packed, &raster, grid, count, &error));
    for (size_t i = 0; i < count; i++) {
        struct cell cell = atlas.cells[i];
        struct rectangle area = grid_cell(grid, reference->width, i);
        expect_equal(&packed, (struct rectangle){cell.x, cell.y, cell.w, cell.h}, reference,
                     area.x + cell.ox, area.y + cell.oy);
        for (int y = 0; y < area.h; y++)
            for (int x = 0; x < area.w; x++)
                EXPECT(
                    pixels_at(reference, area.x + x, area.y + y)[ALPHA] == 0 ||
                    (x >= cell.ox && x < cell.ox + cell.w && y >= cell.oy && y < cell.oy + cell.h));
    }
    free(atlas.cells);
    bitmap_release(&packed);
    raster_close(&raster);
}

/* `png` has been decoded, and so is tidy. zlib alone minds a match that reaches further back than
 * the stream's header allows. */
static void compare_with_libpng(const struct buffer *png) {
    struct decoded reference = {0};
    struct error error = {0};
    if (decode_with_library(&reference, png, "a.png", MOST_PIXELS, &error)) {
        compare_whole(png, &reference.pixels);
        compare_atlas(png, &reference.pixels);
    } else {
        EXPECT(strstr(error_message(&error), "too far back"));
    }
    decoded_release(&reference);
    error_clear(&error);
}

static void decode(struct buffer *file, const char *name) {
    const struct image_format *format = image_format_of(file, name);
    bool is_png = strcmp(format->name, "PNG") == 0;
    if (is_png)
        mend_checksums(file);
    struct header header = {1, 1, false};
    format->measure(file, &header);

    struct raster raster;
    struct error error = {0};
    bool is_svg = strcmp(format->name, "SVG") == 0;
    if (is_svg)
        __lsan_disable(); /* SDL_image leaks what it has parsed of one that it cannot draw */
    bool is_decoded = raster_open(&raster, file, name, MOST_PIXELS, NULL, &error) &&
                      raster_read_all(&raster, NULL, &error);
    if (is_svg)
        __lsan_enable();
    if (is_decoded) {
        /* Else the limit would be checked only after the memory was taken. */
        EXPECT(pixels_count(&raster.whole.pixels) <= (size_t)(header.width * header.height) ||
               is_svg || strcmp(format->name, "image") == 0);
        if (is_png)
            compare_with_libpng(&raster.file);
    } else {
        EXPECT(strstr(error_message(&error), name));
    }
    raster_close(&raster);
    error_clear(&error);
}

/* The input is raw Deflate, and gets its header and checksum here. */
static void compare_with_zlib(const uint8_t *data, size_t size) {
    static uint8_t wanted[MOST_INFLATED];
    z_stream zlib = {.next_in = (Bytef *)data, .avail_in = size};
    zlib.next_out = wanted;
    zlib.avail_out = sizeof wanted;
    EXPECT(inflateInit2(&zlib, -MAX_WBITS) == Z_OK);
    bool is_sound = inflate(&zlib, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&zlib);

    size_t used = is_sound ? zlib.total_in : size, piece = 1 + size * size % 3000;
    uint8_t *stream = calloc(2 + used + 4 + INFLATER_PADDING, 1);
    memcpy(stream, (uint8_t[]){0x78, 0x01}, 2);
    memcpy(stream + 2, data, used);
    write_big_endian(stream + 2 + used, libdeflate_adler32(1, wanted, zlib.total_out));
    struct inflater *inflater = inflater_new(stream, 2 + used + 4, zlib.total_out, piece, NULL);
    for (size_t at = 0; at < zlib.total_out; at += piece) {
        size_t count = zlib.total_out - at < piece ? zlib.total_out - at : piece;
        const uint8_t *got = inflater_take(inflater, count);
        EXPECT(got ? memcmp(got, wanted + at, count) == 0 : !is_sound);
        if (!got)
            break;
    }
    EXPECT(!is_sound || inflater_finish(inflater));
    inflater_free(inflater);
    free(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 4 && memcmp(data, "zlib", 4) == 0) {
        compare_with_zlib(data + 4, size - 4);
        return 0;
    }
    bool has_rows = size > 7 && memcmp(data, "rows", 4) == 0;
    struct buffer file =
        has_rows ? png_of_rows(1 + data[4] % 80, data[5] & 6, 1 << data[6] % 5, data + 7, size - 7)
                 : buffer_of(data, size);
    decode(&file, size > 2 && data[0] == 0 && data[2] != 1 ? "a.tga" : "a.png");
    return 0;
}
