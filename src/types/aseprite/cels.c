#include "types/aseprite/cels.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT_BYTES = 32 << 20,
};

bool ase_cels_begin(struct ase_cels *cels, const struct ase_file *file, struct pool *scratch) {
    *cels = (struct ase_cels){file, scratch, .decompressor = libdeflate_alloc_decompressor()};
    ase_colors_begin(&cels->colors, &file->header);
    cels->kept = calloc(file->block_count + 1, sizeof *cels->kept);
    return (cels->decompressor && cels->kept &&
            buffer_take(&cels->row, NULL, (size_t)file->header.width * PIXEL_BYTES)) ||
           fail_out_of_memory(file->input.error);
}

void ase_cels_clear(struct ase_cels *cels) {
    for (size_t i = 0; cels->kept && i < cels->file->block_count; i++)
        buffer_release(&cels->kept[i]);
    free(cels->kept);
    libdeflate_free_decompressor(cels->decompressor);
    buffer_release(&cels->row);
    buffer_release(&cels->passing_items);
    buffer_release(&cels->passing_tile_pixels);
    *cels = (struct ase_cels){0};
}

void ase_cels_go_to(struct ase_cels *cels, int frame) {
    while (cels->palettes_applied < cels->file->frames[frame].palette_count) {
        struct ase_chunk chunk = cels->file->palettes[cels->palettes_applied++];
        ase_colors_change(&cels->colors, &chunk);
    }
}

static int clamp(int64_t value, int highest) {
    return value < 0 ? 0 : value > highest ? highest : (int)value;
}

struct rectangle ase_cel_area(const struct ase_file *file, const struct ase_cel *cel) {
    const struct ase_tileset *tileset = cel->tiles.bytes ? ase_tileset_of(file, cel) : NULL;
    int64_t width = (int64_t)cel->width * (tileset ? tileset->width : 1);
    int64_t height = (int64_t)cel->height * (tileset ? tileset->height : 1);
    int x = clamp(cel->x, file->header.width), y = clamp(cel->y, file->header.height);
    struct rectangle area = {x, y, clamp(cel->x + width, file->header.width) - x,
                             clamp(cel->y + height, file->header.height) - y};
    return area.w && area.h ? area : (struct rectangle){0};
}

/* NULL on failure. A block that is not kept goes into `passing`. */
static const uint8_t *inflate_block(struct ase_cels *cels, size_t index, struct buffer *passing) {
    const struct ase_input *input = &cels->file->input;
    const struct ase_block *block = &cels->file->blocks[index];
    struct buffer *kept = &cels->kept[index];
    if (block->is_raw || block->size == 0 || kept->bytes)
        return kept->bytes ? kept->bytes : block->stored.at;

    bool keeps = block->is_shared && block->size <= MOST_KEPT_BYTES - cels->kept_bytes;
    struct buffer *to = keeps ? kept : passing;
    cels->kept_bytes += keeps ? block->size : 0;
    if (to->size < block->size) {
        buffer_release(to);
        if (!buffer_take(to, cels->scratch, block->size)) {
            fail_out_of_memory(input->error);
            return NULL;
        }
    }
    if (libdeflate_zlib_decompress(cels->decompressor, block->stored.at, block->stored.left,
                                   to->bytes, block->size, NULL) == LIBDEFLATE_SUCCESS)
        return to->bytes;
    ase_fail(input, block->place, ERROR_INVALID,
             "the compressed pixels of a cel or tileset are damaged");
    return NULL;
}

bool ase_cels_open(struct ase_cels *cels, const struct ase_cel *cel) {
    const struct ase_file *file = cels->file;
    cels->cel = cel;
    cels->tileset = cel->tiles.bytes ? ase_tileset_of(file, cel) : NULL;
    if (cels->tileset && !cels->tileset->is_embedded)
        return ase_fail(&file->input, cel->place, ERROR_INVALID,
                        "a tilemap's tiles are only in another file; save them in this one");
    cels->items = inflate_block(cels, cel->block, &cels->passing_items);
    if (cels->items && cels->tileset)
        cels->tile_pixels = inflate_block(cels, cels->tileset->block, &cels->passing_tile_pixels);
    return cels->items && (!cels->tileset || cels->tile_pixels);
}

/* Writes the RGBA of the pixel at that index of a block. */
static inline void read_pixel(const struct ase_cels *cels, const uint8_t *pixels, size_t index,
                              uint8_t *to) {
    const struct ase_header *header = &cels->file->header;
    const uint8_t *from = pixels + index * (size_t)header->pixel_bytes;
    if (header->pixel_bytes == PIXEL_BYTES)
        memcpy(to, from, PIXEL_BYTES);
    else if (header->pixel_bytes == 2)
        memcpy(to, (uint8_t[]){from[0], from[0], from[0], from[1]}, PIXEL_BYTES);
    else if (*from == header->transparent_index)
        memset(to, 0, PIXEL_BYTES);
    else
        memcpy(to, cels->colors.rgba[*from], PIXEL_BYTES);
}

/* Writes `count` pixels of one tile's row `y`, from its column `x` on. */
static void read_tile(const struct ase_cels *cels, uint32_t tile, int x, int y, int count,
                      uint8_t *to) {
    const struct ase_tile_bits *bits = &cels->cel->tiles;
    const struct ase_tileset *set = cels->tileset;
    size_t id = (tile & bits->id) >> __builtin_ctz(bits->id);
    memset(to, 0, (size_t)count * PIXEL_BYTES);
    if (id >= set->count || (id == 0 && set->starts_with_empty_tile))
        return;
    int down = tile & bits->flip_y ? set->height - 1 - y : y;
    for (; count > 0; count--, x++, to += PIXEL_BYTES) {
        int across = tile & bits->flip_x ? set->width - 1 - x : x;
        int column = tile & bits->flip_diagonal ? down : across;
        int row = tile & bits->flip_diagonal ? across : down;
        if (column < set->width && row < set->height)
            read_pixel(cels, cels->tile_pixels, (id * set->height + row) * set->width + column, to);
    }
}

static void read_tiles(const struct ase_cels *cels, int x, int y, int count, uint8_t *to) {
    const struct ase_tileset *set = cels->tileset;
    int bytes = cels->cel->tiles.bytes;
    const uint8_t *tiles = cels->items + (size_t)(y / set->height) * cels->cel->width * bytes;
    for (int run; count > 0; count -= run, x += run, to += (size_t)run * PIXEL_BYTES) {
        run = clamp(set->width - x % set->width, count);
        uint32_t tile = (uint32_t)little_endian(tiles + (size_t)(x / set->width) * bytes, bytes);
        read_tile(cels, tile, x % set->width, y % set->height, run, to);
    }
}

const uint8_t *ase_cels_row(struct ase_cels *cels, int x, int y, int count) {
    x -= cels->cel->x;
    y -= cels->cel->y;
    size_t first = (size_t)y * (size_t)cels->cel->width + (size_t)x;
    if (cels->tileset)
        read_tiles(cels, x, y, count, cels->row.bytes);
    else if (cels->file->header.pixel_bytes == PIXEL_BYTES)
        return cels->items + first * PIXEL_BYTES;
    else
        for (size_t i = 0; i < (size_t)count; i++)
            read_pixel(cels, cels->items, first + i, cels->row.bytes + i * PIXEL_BYTES);
    return cels->row.bytes;
}
