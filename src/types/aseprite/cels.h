/* The pixels of a file's cels, a row at a time, as RGBA. Any thread may call. */
#pragma once

#include "types/aseprite/colors.h"
#include "types/aseprite/file.h"

/* Zero is none. */
struct ase_cels {
    const struct ase_file *file;
    struct pool *scratch;
    struct libdeflate_decompressor *decompressor;
    struct ase_colors colors;
    size_t palettes_applied;
    struct buffer *kept; /* for each block; some of the shared ones stay inflated */
    size_t kept_bytes;
    struct buffer row;

    /* The open cel. */
    const struct ase_cel *cel;
    const struct ase_tileset *tileset;
    const uint8_t *items, *tile_pixels;
    struct buffer passing_items, passing_tile_pixels; /* hold those that are not kept */
};

/* Clear it after a failure too. */
bool ase_cels_begin(struct ase_cels *cels, const struct ase_file *file, struct pool *scratch);
void ase_cels_clear(struct ase_cels *cels);

/* Takes on a frame's palette. Frames come in rising order. */
void ase_cels_go_to(struct ase_cels *cels, int frame);

/* The part of the canvas that a cel covers. `w` is 0 if there is none. */
struct rectangle ase_cel_area(const struct ase_file *file, const struct ase_cel *cel);

/* Inflates a cel, and its tileset. */
bool ase_cels_open(struct ase_cels *cels, const struct ase_cel *cel);

/* `count` pixels of the open cel, good until the next call. `x` and `y` are on the canvas, and the
 * run lies in the cel's area. */
const uint8_t *ase_cels_row(struct ase_cels *cels, int x, int y, int count);
