/* The pixels that an image is made from, before they are trimmed or made compact. Those of a PNG
 * are decoded as they are asked for, so that all of them need never be in memory at once. Any
 * thread may call. */
#pragma once

#include "types/image/decode.h"

struct png_fast;

/* Zero is none. */
struct raster {
    int width, height;
    struct pool *scratch;
    struct decoded whole; /* every row, once they are there */

    /* Until then. */
    const char *name;
    struct buffer file;
    struct png_fast *png;
    int next_row;
    struct pixels band; /* the rows before that one that were read last */
};

/* Takes over an image file's bytes. `name` outlives the raster. Close it after a failure too. */
bool raster_open(struct raster *raster, struct buffer *file, const char *name, size_t max_pixels,
                 struct pool *scratch, struct error *error);

/* Takes over the pixels, leaving them zeroed. */
void raster_adopt(struct raster *raster, struct pixels *pixels, struct pool *scratch);

void raster_close(struct raster *raster);

static inline bool raster_is_whole(const struct raster *raster) {
    return raster->whole.pixels.width > 0;
}

/* Shows `count` rows from `y` on, until the next call. Unless the raster is whole, they lie below
 * those that were read before. */
bool raster_read(struct raster *raster, int y, int count, struct pixels *rows, struct error *error);

/* Makes the raster whole. `pool` is as for buffer_take. */
bool raster_read_all(struct raster *raster, struct pool *pool, struct error *error);

/* Reads what is left, since a file may turn out to be damaged at its very end. */
bool raster_check_rest(struct raster *raster, struct error *error);

/* Goes back to the first row. */
void raster_rewind(struct raster *raster);

/* For one who has a better place for a PNG's rows: as png_fast_read. If it fails, the next read
 * goes to libpng. */
bool raster_decode_next(struct raster *raster, uint8_t *to, int count, size_t pixel_bytes);
