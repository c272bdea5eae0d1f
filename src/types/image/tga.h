/* What SDL_image gets wrong in a TGA. Any thread may call. */
#pragma once

#include "base/buffer.h"
#include "types/image/sdl_image.h"

/* Gives a palette the alpha that it has in the file, and moves it to the index where it starts
 * there. `surface` is what SDL_image made of `file`. */
void tga_mend_palette(SDL_Surface *surface, const struct buffer *file);
