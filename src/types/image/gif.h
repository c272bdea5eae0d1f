/* Decodes the first frame of a GIF, in its place on a transparent screen, with giflib. SDL_image's
 * own reader overruns its stack when the codes of a damaged file form a ring. */
#pragma once

#include "types/image/sdl_image.h"

/* Behaves as one of SDL_image's readers: on failure it returns NULL, and sets SDL's error. */
SDL_Surface *gif_decode(SDL_RWops *stream);
