/* Turns RGBA into the compact form, one run of pixels after another, for as long as that is worth
 * it. Any thread may call. */
#pragma once

#include "types/image/bitmap.h"
#include "types/image/census.h"

/* Zero is none. */
struct indexer {
    struct census census;
    struct buffer low, high; /* as in struct samples */
    size_t length;           /* the pixels that it has */
    size_t free_colors;      /* that it accepts however fast they come; its user may raise this */
    size_t prefaulted;
};

/* Takes room for `capacity` pixels from `pool`, which is as for buffer_take; only what is filled
 * costs memory. `first` is the colour with index 0. If memory runs out, it accepts no pixels. */
void indexer_begin(struct indexer *indexer, size_t capacity, const uint8_t *first,
                   struct pool *pool, struct pool *scratch);

/* Adds all of these pixels. False, with none added, if there are too many colours. It gives up on
 * an image whose colours come so fast that it is sure to be a photograph or the like. */
bool indexer_add(struct indexer *indexer, const uint8_t *rgba, size_t count);

/* Writes the RGBA of all the pixels that it has. */
void indexer_expand(const struct indexer *indexer, uint8_t *to);

bool indexer_copy_palette(const struct indexer *indexer, struct pixels *palette,
                          struct error *error);

/* Moves the indices of a full indexer into a new bitmap of that size. */
bool indexer_finish(struct indexer *indexer, struct bitmap *bitmap, int width, int height,
                    struct error *error);

void indexer_clear(struct indexer *indexer);
