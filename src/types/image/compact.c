#include "types/image/compact.h"

#include "types/image/indexer.h"
#include "types/image/png_fast.h"

enum {
    SMALL_PIXELS = 64 * 64, /* an icon or a tile: the palette and its bookkeeping eat the saving */
    PIXELS_FOR_A_COLOR = 8, /* the same is true with fewer */
    BAND_PIXELS = 8 << 10,  /* are indexed at a time, while they are in the nearest cache */
};

static size_t count_of(int width, int height) {
    return (size_t)width * (size_t)height;
}

bool compact_is_worth_keeping(const struct bitmap *bitmap) {
    size_t count = bitmap_count(bitmap);
    return count > SMALL_PIXELS && pixels_count(&bitmap->palette) <= count / PIXELS_FOR_A_COLOR;
}

bool compact_pixels(struct bitmap *bitmap, const struct pixels *pixels, size_t least_colors,
                    struct pool *scratch) {
    struct indexer indexer;
    struct error error = {0};
    size_t count = pixels_count(pixels);
    indexer_begin(&indexer, count, pixels->buffer.bytes, NULL, scratch);
    if (indexer.free_colors < least_colors)
        indexer.free_colors = least_colors;
    bool ok = true;
    for (size_t at = 0; ok && at < count; at += BAND_PIXELS)
        ok = indexer_add(&indexer, pixels->buffer.bytes + at * PIXEL_BYTES,
                         count - at < BAND_PIXELS ? count - at : BAND_PIXELS);
    ok = ok && indexer_finish(&indexer, bitmap, pixels->width, pixels->height, &error);
    if (!ok)
        bitmap_release(bitmap);
    indexer_clear(&indexer);
    error_clear(&error);
    return ok;
}

/* The functions that take a PNG leave the bitmap zeroed if the raster must be read whole instead.
 */

static bool take_indices(struct bitmap *bitmap, struct raster *raster, struct error *error) {
    const struct png_kind *kind = png_fast_kind(raster->png);
    if (!bitmap_begin(bitmap, raster->width, raster->height, error) ||
        !pixels_of_row(&bitmap->palette, kind->palette[0], kind->color_count, error))
        return false;
    struct buffer *indices = &bitmap->samples->low;
    if (!buffer_take(indices, NULL, count_of(raster->width, raster->height)))
        return fail_out_of_memory(error);
    buffer_prefault(indices);
    if (!raster_decode_next(raster, indices->bytes, raster->height, 1))
        bitmap_release(bitmap);
    return true;
}

/* The indexer has all the rows before `band`, which it refused. */
static bool go_on_as_rgba(struct bitmap *bitmap, struct raster *raster, struct indexer *indexer,
                          const struct pixels *band, struct error *error) {
    struct pixels all = {.width = raster->width, .height = raster->height};
    if (!buffer_take(&all.buffer, NULL, pixels_count(&all) * PIXEL_BYTES))
        return fail_out_of_memory(error);
    indexer_expand(indexer, all.buffer.bytes);
    indexer_clear(indexer);
    buffer_prefault(&all.buffer);
    int first = raster->next_row;
    pixels_copy(&all, 0, first - band->height, band, pixels_area(band));
    if (first == all.height ||
        raster_decode_next(raster, pixels_at(&all, 0, first), all.height - first, PIXEL_BYTES))
        return bitmap_adopt(bitmap, &all, error);
    pixels_release(&all);
    return true;
}

static bool index_bands(struct bitmap *bitmap, struct raster *raster, struct indexer *indexer,
                        struct error *error) {
    int most = raster->width < BAND_PIXELS ? BAND_PIXELS / raster->width : 1;
    for (int y = 0, count; y < raster->height; y += count) {
        count = raster->height - y < most ? raster->height - y : most;
        struct pixels band;
        if (!raster_read(raster, y, count, &band, error))
            return false;
        if (raster_is_whole(raster))
            return true;
        if (y == 0)
            indexer_begin(indexer, count_of(raster->width, raster->height), band.buffer.bytes, NULL,
                          raster->scratch);
        if (!indexer_add(indexer, band.buffer.bytes, pixels_count(&band)))
            return go_on_as_rgba(bitmap, raster, indexer, &band, error);
    }
    return indexer_finish(indexer, bitmap, raster->width, raster->height, error);
}

static bool take_png(struct bitmap *bitmap, struct raster *raster, struct error *error) {
    const struct png_kind *kind = png_fast_kind(raster->png);
    if (kind->color_count)
        return take_indices(bitmap, raster, error);
    struct indexer indexer = {0};
    bool ok = kind->is_interlaced || index_bands(bitmap, raster, &indexer, error);
    indexer_clear(&indexer);
    return ok;
}

bool compact_raster(struct bitmap *bitmap, struct raster *raster, struct error *error) {
    bool is_small = count_of(raster->width, raster->height) <= SMALL_PIXELS;
    raster_rewind(raster);
    if (!is_small && raster->png && !take_png(bitmap, raster, error))
        return false;
    if (bitmap->samples)
        return true;
    if (!raster_read_all(raster, NULL, error))
        return false;
    struct pixels kept;
    return (!is_small && compact_pixels(bitmap, &raster->whole.pixels, 0, raster->scratch)) ||
           (decoded_keep(&raster->whole, &kept, error) && bitmap_adopt(bitmap, &kept, error));
}
