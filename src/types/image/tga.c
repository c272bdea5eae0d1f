#include "types/image/tga.h"

#include "base/binary.h"

#include <string.h>

enum { /* places in the header */
    ID_LENGTH_AT = 0,
    TYPE_AT = 2,
    FIRST_INDEX_AT = 3,
    COLOR_COUNT_AT = 5,
    COLOR_BITS_AT = 7,
    DESCRIPTOR_AT = 17,
    HEADER_BYTES = 18,
};

enum {
    INDEXED = 1, /* in the low bits of the type, with or without compression */
    MOST_COLORS = 256,
};

/* The top bit of a 16-bit colour is its alpha only if the header says that there is one. */
static uint8_t alpha_of(const uint8_t *header, const uint8_t *color) {
    bool states_alpha = (header[DESCRIPTOR_AT] & 15) != 0;
    if (header[COLOR_BITS_AT] == 16 && states_alpha)
        return color[1] & 0x80 ? 255 : 0;
    return header[COLOR_BITS_AT] == 32 ? color[3] : 255;
}

void tga_mend_palette(SDL_Surface *surface, const struct buffer *file) {
    const uint8_t *header = file->bytes;
    size_t count = little_endian(header + COLOR_COUNT_AT, 2);
    size_t color_bytes = ((size_t)header[COLOR_BITS_AT] + 7) / 8;
    size_t colors_at = HEADER_BYTES + (size_t)header[ID_LENGTH_AT];
    SDL_Palette *palette = surface->format->palette;
    if (!palette || (header[TYPE_AT] & 7) != INDEXED || count > (size_t)palette->ncolors ||
        colors_at + count * color_bytes > file->size)
        return;

    bool has_alpha = false; /* a writer that has no use for it leaves zeros */
    for (size_t i = 0; i < count; i++) {
        palette->colors[i].a = alpha_of(header, file->bytes + colors_at + i * color_bytes);
        has_alpha |= palette->colors[i].a != 0;
    }
    for (size_t i = 0; i < count && !has_alpha; i++)
        palette->colors[i].a = 255;
    sdl.SDL_SetColorKey(surface, SDL_FALSE, 0);

    /* SDL_image lowers `ncolors`, but the palette of an 8-bit surface has room for all. */
    size_t first = little_endian(header + FIRST_INDEX_AT, 2);
    if (first + count <= MOST_COLORS) {
        memmove(palette->colors + first, palette->colors, count * sizeof *palette->colors);
        palette->ncolors = (int)(first + count);
    }
}
