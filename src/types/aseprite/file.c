#include "types/aseprite/file.h"

#include "base/array.h"
#include "types/aseprite/colors.h"

#include <stdlib.h>
#include <string.h>

enum {
    BEST_DEFLATE_RATIO = 1032,
    MOST_LAYERS = 1 << 16, /* that a cel can name */
};

enum cel_type {
    RAW_CEL,
    LINKED_CEL,
    COMPRESSED_CEL,
    TILEMAP_CEL,
};

struct reading {
    struct ase_file *file;
    size_t layer_room, cel_room, tileset_room, block_room, palette_room;
    int top_layer_count;
    bool has_new_palette;
};

/* Adds `item` to the file's array `NAMEs`. False if memory ran out. */
#define APPEND(reading, NAME, item)                                                                \
    append(reading, &(reading)->file->NAME##s, &(reading)->file->NAME##_count,                     \
           &(reading)->NAME##_room, &(item), sizeof(item))

static bool append(struct reading *reading, void *array_at, size_t *count, size_t *room,
                   const void *item, size_t size) {
    char *items;
    memcpy(&items, array_at, sizeof items);
    if (!(items = array_reserve(items, room, *count + 1, size)))
        return fail_out_of_memory(reading->file->input.error);
    memcpy(array_at, &items, sizeof items);
    memcpy(items + (*count)++ * size, item, size);
    return true;
}

static bool damaged(const struct ase_file *file, struct ase_place place, const char *cause) {
    return ase_fail(&file->input, place, ERROR_INVALID, "%s", cause);
}

/* ---- Layers ---- */

static bool place_in_group(struct reading *reading, struct ase_layer *layer,
                           struct ase_place place) {
    struct ase_file *file = reading->file;
    int parent = (int)file->layer_count - 1;
    while (parent != ASE_NO_LAYER && file->layers[parent].level >= layer->level)
        parent = file->layers[parent].parent;
    struct ase_layer *group = parent == ASE_NO_LAYER ? NULL : &file->layers[parent];
    if (group ? group->level + 1 != layer->level : layer->level != 0)
        return damaged(file, place, "a layer lies in a group that the file does not have");
    if ((size_t)layer->level > file->input.limits->nesting)
        return ase_fail(&file->input, place, ERROR_LIMIT,
                        "groups are nested deeper than limits.nesting (%zu)",
                        file->input.limits->nesting);
    layer->parent = parent;
    layer->sibling_rank = group ? group->child_count++ : reading->top_layer_count++;
    return true;
}

static bool read_layer(struct reading *reading, struct ase_chunk *chunk) {
    enum {
        VISIBLE = 1,
        BACKGROUND = 8,
        REFERENCE = 64,
    };
    const struct ase_file *file = reading->file;
    struct cursor *data = &chunk->data;
    int flags = take_word(data);
    struct ase_layer layer = {
        .is_visible = flags & VISIBLE,
        .is_background = flags & BACKGROUND,
        .is_reference = flags & REFERENCE,
    };
    layer.type = take_word(data);
    layer.level = take_word(data);
    take_bytes(data, 4);
    int mode = take_word(data), opacity = take_byte(data);
    take_bytes(data, 3);
    layer.name = take_string(data);
    layer.tileset_id = layer.type == ASE_TILEMAP_LAYER ? take_dword(data) : 0;

    bool blends = layer.type == ASE_GROUP_LAYER ? file->header.flags & ASE_GROUPS_ARE_COMPOSED
                                                : !layer.is_background;
    if (blends && mode >= BLEND_MODE_COUNT)
        return ase_fail(&file->input, chunk->place, ERROR_INVALID,
                        "a layer has the unknown blend mode %d", mode);
    if (file->layer_count == MOST_LAYERS)
        return damaged(file, chunk->place, "there are more layers than the format allows");
    layer.mode = blends ? mode : BLEND_NORMAL;
    layer.opacity = blends && (file->header.flags & ASE_LAYERS_HAVE_OPACITY) ? opacity : 255;
    return place_in_group(reading, &layer, chunk->place) && APPEND(reading, layer, layer);
}

/* ---- Cels and tilesets ---- */

/* Lists `block`, which is to have `count` items of `item_bytes` each. A few bytes must not make the
 * decoder take a gigabyte. */
static bool add_block(struct reading *reading, struct ase_block block, uint64_t count,
                      int item_bytes) {
    const struct ase_input *input = &reading->file->input;
    if (count > input->limits->image_pixels || count > SIZE_MAX / PIXEL_BYTES)
        return ase_fail(input, block.place, ERROR_LIMIT,
                        "a cel or tileset is larger than limits.image_pixels (%zu)",
                        input->limits->image_pixels);
    block.size = (size_t)count * (size_t)item_bytes;
    if (block.size / (block.is_raw ? 1 : BEST_DEFLATE_RATIO) > block.stored.left)
        return damaged(reading->file, block.place,
                       "a cel or tileset has too little data for its size");
    return APPEND(reading, block, block);
}

static struct ase_tile_bits take_tile_bits(struct cursor *data) {
    int bits = take_word(data);
    struct ase_tile_bits tiles = {.bytes = bits == 8 || bits == 16 || bits == 32 ? bits / 8 : 0};
    tiles.id = take_dword(data);
    tiles.flip_x = take_dword(data);
    tiles.flip_y = take_dword(data);
    tiles.flip_diagonal = take_dword(data);
    take_bytes(data, 10);
    return tiles;
}

static bool read_cel_pixels(struct reading *reading, struct ase_chunk *chunk, enum cel_type type,
                            struct ase_cel *cel) {
    const struct ase_file *file = reading->file;
    if (type > TILEMAP_CEL)
        return ase_fail(&file->input, chunk->place, ERROR_INVALID, "a cel has the unknown type %d",
                        (int)type);
    cel->width = take_word(&chunk->data);
    cel->height = take_word(&chunk->data);
    if (type == TILEMAP_CEL) {
        cel->tiles = take_tile_bits(&chunk->data);
        if (file->layers[cel->layer].type != ASE_TILEMAP_LAYER)
            return damaged(file, chunk->place, "a cel has tiles, but its layer is no tilemap");
        if (!cel->tiles.bytes || !cel->tiles.id)
            return damaged(file, chunk->place, "a tilemap's tiles have an unknown layout");
    }
    cel->block = file->block_count;
    struct ase_block block = {chunk->place, chunk->data, .is_raw = type == RAW_CEL};
    return add_block(reading, block, (uint64_t)cel->width * (uint64_t)cel->height,
                     type == TILEMAP_CEL ? cel->tiles.bytes : file->header.pixel_bytes);
}

static bool read_cel(struct reading *reading, struct ase_chunk *chunk) {
    struct ase_file *file = reading->file;
    struct cursor *data = &chunk->data;
    struct ase_cel cel = {chunk->place, .layer = take_word(data)};
    cel.x = take_short(data);
    cel.y = take_short(data);
    cel.opacity = take_byte(data);
    enum cel_type type = take_word(data);
    cel.z_index = take_short(data);
    take_bytes(data, 5);
    cel.link = type == LINKED_CEL ? take_word(data) : -1;

    if ((size_t)cel.layer >= file->layer_count || file->layers[cel.layer].type == ASE_GROUP_LAYER)
        return ase_fail(&file->input, chunk->place, ERROR_INVALID,
                        "a cel is in layer %d, which is missing or a group", cel.layer + 1);
    if (file->layers[cel.layer].type > ASE_TILEMAP_LAYER)
        return true;
    if ((type != LINKED_CEL && !read_cel_pixels(reading, chunk, type, &cel)) ||
        !APPEND(reading, cel, cel))
        return false;
    file->frames[chunk->place.frame].cel_count++;
    return true;
}

static bool read_tileset(struct reading *reading, struct ase_chunk *chunk) {
    enum {
        IS_LINKED = 1,
        IS_EMBEDDED = 2,
        STARTS_WITH_EMPTY_TILE = 4,
    };
    const struct ase_file *file = reading->file;
    struct cursor *data = &chunk->data;
    struct ase_tileset tileset = {.id = take_dword(data), .block = file->block_count};
    uint32_t flags = take_dword(data);
    tileset.is_embedded = flags & IS_EMBEDDED;
    tileset.starts_with_empty_tile = flags & STARTS_WITH_EMPTY_TILE;
    tileset.count = take_dword(data);
    tileset.width = take_word(data);
    tileset.height = take_word(data);
    take_bytes(data, 16);
    take_string(data);
    take_bytes(data, flags & IS_LINKED ? 8 : 0);
    if (tileset.width == 0 || tileset.height == 0)
        return damaged(file, chunk->place, "a tileset's tiles have no size");

    uint64_t pixels = (uint64_t)tileset.width * (uint64_t)tileset.height * tileset.count;
    pixels = tileset.is_embedded ? pixels : 0;
    take_bytes(data, pixels ? 4 : 0); /* the length of what follows */
    return add_block(reading, (struct ase_block){chunk->place, *data, .is_shared = true}, pixels,
                     file->header.pixel_bytes) &&
           APPEND(reading, tileset, tileset);
}

/* ---- The whole file ---- */

/* Only the place of a palette is kept, but it is read through here to see that it is whole. */
static bool read_palette(struct reading *reading, struct ase_chunk *chunk) {
    struct ase_file *file = reading->file;
    if (chunk->type != ASE_PALETTE && reading->has_new_palette) {
        file->is_from_old_version = true;
        return true;
    }
    reading->has_new_palette = chunk->type == ASE_PALETTE;
    if (!APPEND(reading, palette, *chunk))
        return false;
    ase_colors_change(&(struct ase_colors){0}, chunk);
    file->frames[chunk->place.frame].palette_count = file->palette_count;
    return true;
}

static bool begin_frame(struct ase_file *file, struct ase_chunk *chunk) {
    int milliseconds = take_word(&chunk->data);
    milliseconds = milliseconds ? milliseconds : file->header.milliseconds;
    file->frames[chunk->place.frame] = (struct ase_frame){
        .milliseconds = milliseconds ? milliseconds : 1,
        .first_cel = file->cel_count,
        .palette_count = file->palette_count,
    };
    return true;
}

static bool read_chunk(void *context, struct ase_chunk *chunk) {
    struct reading *reading = context;
    switch (chunk->type) {
    case ASE_FRAME:
        return begin_frame(reading->file, chunk);
    case ASE_LAYER:
        return read_layer(reading, chunk);
    case ASE_CEL:
        return read_cel(reading, chunk);
    case ASE_TILESET:
        return read_tileset(reading, chunk);
    case ASE_OLD_PALETTE:
    case ASE_SIX_BIT_PALETTE:
    case ASE_PALETTE:
        return read_palette(reading, chunk);
    default:
        return true;
    }
}

static int by_layer(const void *a, const void *b) {
    return ((const struct ase_cel *)a)->layer - ((const struct ase_cel *)b)->layer;
}

static int by_id(const void *first, const void *second) {
    const struct ase_tileset *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

const struct ase_cel *ase_cel_in(const struct ase_file *file, int frame, int layer) {
    const struct ase_frame *within = &file->frames[frame];
    return within->cel_count
               ? bsearch(&(struct ase_cel){.layer = layer}, file->cels + within->first_cel,
                         within->cel_count, sizeof *file->cels, by_layer)
               : NULL;
}

const struct ase_tileset *ase_tileset_of(const struct ase_file *file, const struct ase_cel *cel) {
    struct ase_tileset key = {.id = file->layers[cel->layer].tileset_id};
    return file->tileset_count
               ? bsearch(&key, file->tilesets, file->tileset_count, sizeof key, by_id)
               : NULL;
}

static bool follow_link(struct ase_file *file, struct ase_cel *cel) {
    const struct ase_cel *source =
        cel->link < cel->place.frame ? ase_cel_in(file, cel->link, cel->layer) : NULL;
    if (!source)
        return ase_fail(&file->input, cel->place, ERROR_INVALID,
                        "a cel is linked to frame %d, which has no earlier cel in its layer",
                        cel->link + 1);
    cel->width = source->width;
    cel->height = source->height;
    cel->tiles = source->tiles;
    cel->block = source->block;
    file->blocks[cel->block].is_shared = true;
    return true;
}

static bool connect_cels(struct ase_file *file, struct ase_cel *cels, size_t count) {
    qsort(cels, count, sizeof *cels, by_layer);
    for (struct ase_cel *cel = cels; cel < cels + count; cel++) {
        if (cel > cels && cel[-1].layer == cel->layer)
            return damaged(file, cel->place, "the frame has two cels in one layer");
        if (cel->link >= 0 && !follow_link(file, cel))
            return false;
        if (cel->tiles.bytes && !ase_tileset_of(file, cel))
            return damaged(file, cel->place, "a tilemap's tileset is missing");
    }
    return true;
}

bool ase_file_open(struct ase_file *file, struct ase_input input) {
    *file = (struct ase_file){.input = input};
    if (!ase_read_header(&input, &file->header))
        return false;
    file->frames = calloc((size_t)file->header.frame_count, sizeof *file->frames);
    if (!file->frames)
        return fail_out_of_memory(input.error);
    if (!ase_walk(&input, &file->header, read_chunk, &(struct reading){.file = file}))
        return false;
    if (file->tileset_count)
        qsort(file->tilesets, file->tileset_count, sizeof *file->tilesets, by_id);
    for (int i = 0; i < file->header.frame_count; i++) {
        const struct ase_frame *frame = &file->frames[i];
        if (frame->cel_count &&
            !connect_cels(file, file->cels + frame->first_cel, frame->cel_count))
            return false;
    }
    return true;
}

void ase_file_close(struct ase_file *file) {
    free(file->frames);
    free(file->layers);
    free(file->cels);
    free(file->tilesets);
    free(file->blocks);
    free(file->palettes);
    *file = (struct ase_file){0};
}
