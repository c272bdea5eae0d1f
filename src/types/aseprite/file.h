/* What drawing needs of an Aseprite file: its layers, cels, tilesets and palettes. Pixels stay
 * where they are in the file's bytes, which outlive this. Any thread may call. */
#pragma once

#include "types/aseprite/blend.h"
#include "types/aseprite/chunks.h"

enum {
    ASE_NO_LAYER = -1,
};

enum ase_layer_type {
    ASE_IMAGE_LAYER,
    ASE_GROUP_LAYER,
    ASE_TILEMAP_LAYER,
};

/* Layers are numbered from the bottom, and a group comes just before those in it. */
struct ase_layer {
    struct ase_string name;
    enum ase_layer_type type; /* or one that a later Aseprite has added, which draws nothing */
    int parent, level;
    int sibling_rank, child_count;
    bool is_visible, is_background, is_reference;
    enum blend_mode mode;
    int opacity;
    uint32_t tileset_id;
};

/* The pixels of a cel or a tileset, or the tiles of a tilemap. */
struct ase_block {
    struct ase_place place;
    struct cursor stored;
    size_t size; /* when inflated */
    bool is_raw;
    bool is_shared; /* several cels use it */
};

/* Which bits of a tile mean what. */
struct ase_tile_bits {
    int bytes;
    uint32_t id, flip_x, flip_y, flip_diagonal;
};

struct ase_cel {
    struct ase_place place;
    int layer, x, y, opacity, z_index;
    int link; /* the frame whose cel has its pixels, or -1 if it has its own */

    /* A linked cel has copies of these. */
    int width, height;          /* in tiles, for a tilemap */
    struct ase_tile_bits tiles; /* zero unless it is a tilemap */
    size_t block;
};

struct ase_tileset {
    uint32_t id, count;
    int width, height;
    bool is_embedded;
    bool starts_with_empty_tile;
    size_t block;
};

struct ase_frame {
    int milliseconds;
    size_t first_cel, cel_count; /* which are sorted by layer */
    size_t palette_count;        /* how many of the palette chunks apply to it */
};

struct ase_file {
    struct ase_input input;
    struct ase_header header;
    struct ase_frame *frames;
    struct ase_layer *layers;
    struct ase_cel *cels;
    struct ase_tileset *tilesets; /* sorted by id */
    struct ase_block *blocks;
    struct ase_chunk *palettes;
    size_t layer_count, cel_count, tileset_count, block_count, palette_count;
    /* It has its palette in both forms, as only versions before 1.3.5 saved it. */
    bool is_from_old_version;
};

/* Close the file after a failure too. */
bool ase_file_open(struct ase_file *file, struct ase_input input);
void ase_file_close(struct ase_file *file);

/* NULL if the frame has none in that layer. */
const struct ase_cel *ase_cel_in(const struct ase_file *file, int frame, int layer);

/* The one that a tilemap cel uses, which every such cel of an open file has. */
const struct ase_tileset *ase_tileset_of(const struct ase_file *file, const struct ase_cel *cel);
