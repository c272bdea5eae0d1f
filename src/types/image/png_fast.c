#include "types/image/png_fast.h"

#include "base/array.h"
#include "types/image/inflater.h"
#include "types/image/png_chunks.h"
#include "types/image/png_filters.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits and filters are read in words");

enum {
    ROW_PADDING = 8, /* filters and conversions may read a little past a row */
};

struct png_fast {
    struct png_kind kind;
    struct buffer stream; /* the data chunks, joined */
    struct inflater *inflater;
    int rows_read;

    struct buffer rows;        /* holds these three */
    uint8_t *previous, *spare; /* as the file spells them, unfiltered */
    uint8_t *converted;        /* a row of one pass of an interlaced file */
};

/* The pixels that one pass of an interlaced file holds: the first, and the steps between them. */
struct pass {
    int x, y, across, down;
};

static const struct pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                    {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

/* False if a chunk other than pixel data comes before the end. */
static bool join_data(struct buffer *stream, const struct buffer *file, size_t at,
                      struct pool *scratch) {
    if (!buffer_take(stream, scratch, file->size + INFLATER_PADDING))
        return false;
    stream->size = 0;
    struct png_chunk chunk = png_chunk_at(file, at);
    for (; png_chunk_is(chunk, "IDAT"); chunk = png_chunk_at(file, chunk.end)) {
        memcpy(stream->bytes + stream->size, chunk.bytes, chunk.size);
        stream->size += chunk.size;
    }
    memset(stream->bytes + stream->size, 0, INFLATER_PADDING);
    return chunk.end == file->size && chunk.size == 0;
}

static bool start(struct png_fast *png, struct pool *scratch) {
    const struct png_kind *kind = &png->kind;
    size_t row = png_kind_row_bytes(kind, kind->width), padded = row + ROW_PADDING;
    size_t converted = kind->is_interlaced ? (size_t)kind->width * PIXEL_BYTES : 0;
    if (!buffer_take(&png->rows, scratch, 2 * padded + converted))
        return false;
    png->previous = memset(png->rows.bytes, 0, 2 * padded);
    png->spare = png->previous + padded;
    png->converted = png->spare + padded;

    /* Each pass that a row is in adds a filter's byte, and perhaps one that is part used. */
    size_t most = (row + (kind->is_interlaced ? 2 * COUNT_OF(adam7) : 1)) * (size_t)kind->height;
    png->inflater = inflater_new(png->stream.bytes, png->stream.size, most, row + 1, scratch);
    return png->inflater != NULL;
}

struct png_fast *png_fast_open(const struct buffer *file, struct pool *scratch) {
    struct png_fast *png = calloc(1, sizeof *png);
    size_t data_at = png ? png_kind_read(&png->kind, file) : 0;
    if (data_at && join_data(&png->stream, file, data_at, scratch) && start(png, scratch))
        return png;
    png_fast_close(png);
    return NULL;
}

void png_fast_close(struct png_fast *png) {
    if (!png)
        return;
    inflater_free(png->inflater);
    buffer_release(&png->rows);
    buffer_release(&png->stream);
    free(png);
}

const struct png_kind *png_fast_kind(const struct png_fast *png) {
    return &png->kind;
}

static bool unfilter_next(struct png_fast *png, uint8_t *to, const uint8_t *previous, size_t size) {
    const uint8_t *filtered = inflater_take(png->inflater, 1 + size);
    return filtered &&
           png_filters_undo(to, filtered, previous, size, png_kind_row_bytes(&png->kind, 1));
}

/* For a file that spells its pixels just as they are wanted. */
static bool read_in_place(struct png_fast *png, uint8_t *to, int count, size_t pitch) {
    const uint8_t *previous = png->previous;
    for (int y = 0; y < count; y++, previous = to, to += pitch)
        if (!unfilter_next(png, to, previous, pitch))
            return false;
    memmove(png->previous, previous, pitch);
    return true;
}

static bool read_and_convert(struct png_fast *png, uint8_t *to, int width, size_t pixel_bytes) {
    uint8_t *row = png->spare;
    if (!unfilter_next(png, row, png->previous, png_kind_row_bytes(&png->kind, width)))
        return false;
    png->spare = png->previous;
    png->previous = row;
    (pixel_bytes == 1 ? png_kind_to_indices : png_kind_to_rgba)(&png->kind, to, row, width);
    return true;
}

static bool read_rows(struct png_fast *png, uint8_t *to, int count, size_t pixel_bytes) {
    const struct png_kind *kind = &png->kind;
    size_t pitch = (size_t)kind->width * pixel_bytes;
    if (kind->depth == 8 && (size_t)kind->channels == pixel_bytes)
        return read_in_place(png, to, count, pitch);
    for (int y = 0; y < count; y++, to += pitch)
        if (!read_and_convert(png, to, kind->width, pixel_bytes))
            return false;
    return true;
}

static bool read_pass(struct png_fast *png, struct pass pass, uint8_t *to, size_t pixel_bytes) {
    const struct png_kind *kind = &png->kind;
    int width = (kind->width - pass.x + pass.across - 1) / pass.across;
    memset(png->previous, 0, png_kind_row_bytes(kind, width));
    for (int y = pass.y; width > 0 && y < kind->height; y += pass.down) {
        if (!read_and_convert(png, png->converted, width, pixel_bytes))
            return false;
        size_t place = (size_t)y * (size_t)kind->width + (size_t)pass.x;
        for (size_t i = 0; i < (size_t)width; i++, place += (size_t)pass.across) {
            if (pixel_bytes == 1)
                to[place] = png->converted[i];
            else
                memcpy(to + place * PIXEL_BYTES, png->converted + i * PIXEL_BYTES, PIXEL_BYTES);
        }
    }
    return true;
}

static bool read_passes(struct png_fast *png, uint8_t *to, size_t pixel_bytes) {
    for (size_t i = 0; i < COUNT_OF(adam7); i++)
        if (!read_pass(png, adam7[i], to, pixel_bytes))
            return false;
    return true;
}

bool png_fast_read(struct png_fast *png, uint8_t *to, int count, size_t pixel_bytes) {
    png->rows_read += count;
    return (png->kind.is_interlaced ? read_passes(png, to, pixel_bytes)
                                    : read_rows(png, to, count, pixel_bytes)) &&
           (png->rows_read < png->kind.height || inflater_finish(png->inflater));
}
