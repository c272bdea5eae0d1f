/* Image files into RGBA, through SDL_image but for PNG. Any thread may call. */
#pragma once

#include "types/image/pixels.h"

struct SDL_Surface;

/* Zero is none. If there is a surface, the pixels belong to it. */
struct decoded {
    struct pixels pixels;
    struct SDL_Surface *surface;
};

/* Checks what can be checked before decoding. A PNG is left tidy (png_chunks.h). */
bool decode_inspect(struct buffer *file, const char *name, size_t max_pixels, bool *is_png,
                    struct error *error);

/* Decodes a file that has passed that. Release the result whether this succeeds or not. */
bool decode_with_library(struct decoded *decoded, const struct buffer *file, const char *name,
                         size_t max_pixels, struct error *error);

/* Moves the pixels into memory of their own. */
bool decoded_keep(struct decoded *decoded, struct pixels *pixels, struct error *error);

void decoded_release(struct decoded *decoded);
