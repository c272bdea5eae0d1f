#include "types/image/raster.h"

#include "types/image/png_fast.h"

#include <string.h>

bool raster_open(struct raster *raster, struct buffer *file, const char *name, size_t max_pixels,
                 struct pool *scratch, struct error *error) {
    *raster = (struct raster){.scratch = scratch, .name = name, .file = *file};
    *file = (struct buffer){0};
    bool is_png;
    if (!decode_inspect(&raster->file, name, max_pixels, &is_png, error))
        return false;
    raster->png = is_png ? png_fast_open(&raster->file, scratch) : NULL;
    if (!raster->png &&
        !decode_with_library(&raster->whole, &raster->file, name, max_pixels, error))
        return false;
    raster->width = raster->png ? png_fast_kind(raster->png)->width : raster->whole.pixels.width;
    raster->height = raster->png ? png_fast_kind(raster->png)->height : raster->whole.pixels.height;
    return true;
}

void raster_adopt(struct raster *raster, struct pixels *pixels, struct pool *scratch) {
    *raster = (struct raster){pixels->width, pixels->height, scratch, .whole = {*pixels, NULL}};
    *pixels = (struct pixels){0};
}

static void stop_decoding(struct raster *raster) {
    png_fast_close(raster->png);
    pixels_release(&raster->band);
    raster->png = NULL;
    raster->next_row = 0;
}

void raster_close(struct raster *raster) {
    stop_decoding(raster);
    decoded_release(&raster->whole);
    buffer_release(&raster->file);
    *raster = (struct raster){0};
}

void raster_rewind(struct raster *raster) {
    if (raster->next_row == 0)
        return;
    stop_decoding(raster);
    raster->png = png_fast_open(&raster->file, raster->scratch);
}

bool raster_decode_next(struct raster *raster, uint8_t *to, int count, size_t pixel_bytes) {
    raster->next_row += count;
    if (raster->png && png_fast_read(raster->png, to, count, pixel_bytes))
        return true;
    stop_decoding(raster);
    return false;
}

/* A band that starts at the top need not be decoded again. */
static bool decode_all(struct raster *raster, struct pixels *all, struct pool *pool) {
    if (raster->next_row != raster->band.height)
        raster_rewind(raster);
    int first = raster->next_row;
    *all = (struct pixels){.width = raster->width, .height = raster->height};
    if (!buffer_take(&all->buffer, pool, pixels_count(all) * PIXEL_BYTES))
        return false;
    pixels_copy(all, 0, 0, &raster->band, pixels_area(&raster->band));
    return first == all->height ||
           raster_decode_next(raster, pixels_at(all, 0, first), all->height - first, PIXEL_BYTES);
}

bool raster_read_all(struct raster *raster, struct pool *pool, struct error *error) {
    if (raster_is_whole(raster))
        return true;
    bool decoded = decode_all(raster, &raster->whole.pixels, pool);
    stop_decoding(raster);
    if (decoded)
        return true;
    decoded_release(&raster->whole);
    return decode_with_library(&raster->whole, &raster->file, raster->name, SIZE_MAX, error);
}

static bool decode_band(struct raster *raster, int count) {
    struct pixels *band = &raster->band;
    band->width = raster->width;
    band->height = count;
    size_t size = pixels_count(band) * PIXEL_BYTES;
    if (band->buffer.size < size) {
        buffer_release(&band->buffer);
        if (!buffer_take(&band->buffer, raster->scratch, size)) {
            stop_decoding(raster);
            return false;
        }
    }
    return raster_decode_next(raster, band->buffer.bytes, count, PIXEL_BYTES);
}

static bool skip_to(struct raster *raster, int y) {
    bool ok = raster->png && !png_fast_kind(raster->png)->is_interlaced;
    while (ok && raster->next_row < y)
        ok = decode_band(raster, 1);
    return ok;
}

bool raster_read(struct raster *raster, int y, int count, struct pixels *rows,
                 struct error *error) {
    if (count < raster->height && skip_to(raster, y) && decode_band(raster, count)) {
        *rows = raster->band;
        return true;
    }
    if (!raster_read_all(raster, raster->scratch, error))
        return false;
    *rows =
        (struct pixels){{.bytes = pixels_at(&raster->whole.pixels, 0, y)}, raster->width, count};
    return true;
}

bool raster_check_rest(struct raster *raster, struct error *error) {
    return skip_to(raster, raster->height) || raster_read_all(raster, raster->scratch, error);
}
