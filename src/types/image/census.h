/* Numbers the colours of an image, in the order in which they are met. */
#pragma once

#include "base/buffer.h"

struct census {
    uint32_t *colors; /* each is the four bytes of a pixel */
    size_t count;

    uint16_t *slots; /* a hash table of indices, in which 0 also marks a free slot */
    int slot_bits;
    struct buffer memory;
};

/* `first` is the colour with index 0. False if memory ran out. */
bool census_begin(struct census *census, const uint8_t *first, struct pool *scratch);

/* Writes the low byte of each pixel's index, and the high byte unless `high` is NULL. Returns how
 * many pixels that was. It stops short of one that would make more than `most` colours, and also if
 * memory runs out, or the colours were chosen to make it slow. */
size_t census_index(struct census *census, const uint8_t *rgba, size_t count, size_t most,
                    uint8_t *low, uint8_t *high);

void census_clear(struct census *census);
