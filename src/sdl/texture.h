/* Textures. */
#pragma once

#include "sdl/object.h"

struct texture {
    struct object object;
    SDL_Texture *texture;
    int width, height;
};

extern const struct class texture_class;
