/* The palette of an indexed file, which chunks change from frame to frame. Any thread may call. */
#pragma once

#include "types/aseprite/chunks.h"
#include "types/image/pixels.h"

enum {
    ASE_MOST_COLORS = 256, /* that a pixel can name; a palette may be longer */
};

struct ase_colors {
    uint8_t rgba[ASE_MOST_COLORS][PIXEL_BYTES]; /* transparent from `count` on */
    uint32_t count;
};

/* The palette before any chunk. */
void ase_colors_begin(struct ase_colors *colors, const struct ase_header *header);

/* Takes the data of any of the three types of palette chunk. */
void ase_colors_change(struct ase_colors *colors, struct ase_chunk *chunk);
