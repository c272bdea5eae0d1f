#include "types/image/png_kind.h"

#include "types/image/bitmap.h"
#include "types/image/png_chunks.h"

#include <string.h>

enum {
    HEADER_BYTES = 13,
    INDEXED = 3, /* among the colour types */
};

static bool read_header(struct png_kind *kind, struct png_chunk header, int *color_type) {
    static const int channels_by_type[] = {1, 0, 3, 1, 2, 0, 4};
    if (!png_chunk_is(header, "IHDR") || header.size != HEADER_BYTES)
        return false;
    int depth = header.bytes[8], type = *color_type = header.bytes[9];
    *kind = (struct png_kind){
        .width = (int)png_number(header.bytes),
        .height = (int)png_number(header.bytes + 4),
        .channels = type <= 6 ? channels_by_type[type] : 0,
        .depth = depth,
        .is_interlaced = header.bytes[12] == 1,
    };
    bool is_known_depth = depth == 8 || (depth == 16 && type != INDEXED) ||
                          (kind->channels == 1 && (depth == 1 || depth == 2 || depth == 4));
    return kind->channels > 0 && is_known_depth && header.bytes[10] == 0 && header.bytes[11] == 0 &&
           header.bytes[12] <= 1;
}

static void make_greys(struct png_kind *kind) {
    kind->color_count = 1 << kind->depth;
    for (int i = 0; i < kind->color_count; i++) {
        memset(kind->palette[i], i * 255 / (kind->color_count - 1), ALPHA);
        kind->palette[i][ALPHA] = 255;
    }
}

static bool is_palette(struct png_chunk chunk, int most_colors) {
    return png_chunk_is(chunk, "PLTE") && chunk.size > 0 && chunk.size % 3 == 0 &&
           chunk.size / 3 <= (size_t)most_colors;
}

/* An index past the file's palette is black, as it is for libpng. */
static bool read_palette(struct png_kind *kind, struct png_chunk palette) {
    kind->color_count = 1 << kind->depth;
    if (!is_palette(palette, kind->color_count))
        return false;
    for (int i = 0; i < kind->color_count; i++)
        kind->palette[i][ALPHA] = 255;
    for (size_t i = 0; i < palette.size / 3; i++)
        memcpy(kind->palette[i], palette.bytes + 3 * i, 3);
    return true;
}

static bool read_alphas(struct png_kind *kind, struct png_chunk alphas, size_t listed_colors) {
    if (alphas.size == 0 || alphas.size > listed_colors)
        return false;
    for (size_t i = 0; i < alphas.size; i++)
        kind->palette[i][ALPHA] = alphas.bytes[i];
    return true;
}

static bool read_key(struct png_kind *kind, struct png_chunk key) {
    if (kind->channels % 2 == 0 || key.size != 2 * (size_t)kind->channels)
        return false;
    memcpy(kind->key, key.bytes, key.size);
    for (int i = 0; kind->depth < 16 && i < kind->channels; i++) {
        if ((key.bytes[2 * i] << 8 | key.bytes[2 * i + 1]) >> kind->depth)
            return false;
        kind->key[i] = key.bytes[2 * i + 1];
    }
    if (kind->color_count)
        kind->palette[kind->key[0]][ALPHA] = 0;
    kind->has_key = !kind->color_count;
    return true;
}

size_t png_kind_read(struct png_kind *kind, const struct buffer *file) {
    int type;
    struct png_chunk chunk = png_chunk_at(file, PNG_SIGNATURE_BYTES);
    if (!read_header(kind, chunk, &type))
        return 0;
    if (type == INDEXED) {
        chunk = png_chunk_at(file, chunk.end);
        if (!read_palette(kind, chunk))
            return 0;
    } else if (kind->channels == 1 && kind->depth <= 8) {
        make_greys(kind);
    } else if (kind->channels >= 3 && is_palette(png_chunk_at(file, chunk.end), 256)) {
        chunk = png_chunk_at(file, chunk.end); /* only a suggestion, for screens with few colours */
    }
    struct png_chunk next = png_chunk_at(file, chunk.end);
    if (!png_chunk_is(next, "tRNS"))
        return chunk.end;
    bool ok = type == INDEXED ? read_alphas(kind, next, chunk.size / 3) : read_key(kind, next);
    return ok ? next.end : 0;
}

/* The functions that are inlined are called with constants, so that each case gets its own loop. */
__attribute__((always_inline)) static inline void unpack(uint8_t *to, const uint8_t *row,
                                                         size_t width, unsigned depth) {
    size_t each = 8 / depth, x = 0;
    for (; x + each <= width; x += each) {
        unsigned byte = *row++;
#pragma GCC unroll 8
        for (size_t i = 0; i < each; i++)
            to[x + i] = (uint8_t)(byte << depth * i) >> (8 - depth);
    }
    for (size_t i = 0; x + i < width; i++)
        to[x + i] = (uint8_t)(*row << depth * i) >> (8 - depth);
}

void png_kind_to_indices(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width) {
    if (kind->depth == 8)
        memcpy(to, row, (size_t)width);
    else if (kind->depth == 4)
        unpack(to, row, (size_t)width, 4);
    else if (kind->depth == 2)
        unpack(to, row, (size_t)width, 2);
    else
        unpack(to, row, (size_t)width, 1);
}

static void look_up(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width) {
    uint8_t indices[1024];
    for (int x = 0, count; x < width; x += count) {
        count = width - x < (int)sizeof indices ? width - x : (int)sizeof indices;
        png_kind_to_indices(kind, indices, row + (size_t)x / 8 * (size_t)kind->depth, count);
        indices_expand(to + (size_t)x * PIXEL_BYTES, indices, NULL, (size_t)count,
                       kind->palette[0]);
    }
}

/* Of a sample of two bytes, the first is kept. */
__attribute__((always_inline)) static inline void
spread(uint8_t *restrict to, const uint8_t *restrict row, int width, int channels, int bytes) {
    int to_green = channels < 3 ? 0 : bytes;
    for (int x = 0; x < width; x++, to += PIXEL_BYTES, row += channels * bytes) {
        if (to_green == 1) {
            memcpy(to, row, PIXEL_BYTES);
        } else {
            to[0] = row[0];
            to[1] = row[to_green];
            to[2] = row[2 * to_green];
        }
        to[ALPHA] = channels % 2 ? 255 : row[(channels - 1) * bytes];
    }
}

static void apply_key(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width) {
    size_t size = png_kind_row_bytes(kind, 1);
    for (int x = 0; x < width; x++, to += PIXEL_BYTES, row += size) {
        size_t same = 0;
        while (same < size && row[same] == kind->key[same])
            same++;
        if (same == size)
            to[ALPHA] = 0;
    }
}

void png_kind_to_rgba(const struct png_kind *kind, uint8_t *to, const uint8_t *row, int width) {
    if (kind->color_count)
        look_up(kind, to, row, width);
    else if (kind->depth == 8 && kind->channels == 4)
        memcpy(to, row, (size_t)width * PIXEL_BYTES);
    else if (kind->depth == 8 && kind->channels == 3)
        spread(to, row, width, 3, 1);
    else if (kind->depth == 8)
        spread(to, row, width, 2, 1);
    else
        spread(to, row, width, kind->channels, 2);
    if (kind->has_key)
        apply_key(kind, to, row, width);
}
