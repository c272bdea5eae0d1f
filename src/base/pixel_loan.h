/* How the core shows an image's pixels to another native module or to the FFI, with no symbol
 * between them. */
#pragma once

#include <stdint.h>

/* Gives an image's pixels as RGBA, however the image keeps them. lua/resman/love.lua declares this
 * struct too. */
struct pixel_source {
    int width, height;
    const uint8_t *rgba; /* rows packed; NULL unless the image is kept as RGBA */
    /* Writes `count` rows from row `first` on, packed, at `to`. They must exist. */
    void (*write_rows)(const struct pixel_source *, int first, int count, uint8_t *to);
    /* A source of the pixels as they are now, for any thread, that lasts until it is released, even
     * past the manager's end. NULL if memory ran out. */
    struct pixel_source *(*hold)(const struct pixel_source *);
    void (*release)(struct pixel_source *); /* only for what `hold` gave */
};

#define PIXEL_LOAN_TAG UINT64_C(0x72656d2d70697832)

/* A loan is a full userdata, which a script can pass on but cannot forge or change. */
struct pixel_loan {
    void *null; /* as in every userdata of ours: see bind/object.h */
    uint64_t tag;
    const struct pixel_source *source; /* NULL once the call that it was made for has returned */
};
