/* Image files into RGBA, through SDL_image but for PNG. Any thread may call. */
#pragma once

#include "types/image/pixels.h"

struct SDL_Surface;

/* Zero is none. If there is a surface, the pixels belong to it. */
struct decoded {
    struct pixels pixels;
    struct SDL_Surface *surface;
};

/* Uses `file` as scratch space. `pool` is NULL if the pixels will be kept. Release the result
 * whether this succeeds or not. */
bool decode_image(struct decoded *decoded, struct buffer *file, const char *name, size_t max_pixels,
                  struct pool *pool, struct error *error);

/* Moves the pixels into memory of their own. */
bool decoded_keep(struct decoded *decoded, struct pixels *pixels, struct error *error);

void decoded_release(struct decoded *decoded);
