/* Decodes any PNG, with libpng. SDL_image would use it too, but lets it print to stderr, and drops
 * the lower bits of a sample before comparing it with the colour key. */
#pragma once

#include "types/image/pixels.h"

/* `file` has passed pixels_check_size. Release the pixels whether this succeeds or not. */
bool png_general_decode(struct pixels *pixels, const struct buffer *file, const char *name,
                        struct error *error);
