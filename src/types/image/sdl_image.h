/* SDL_image, and the part of SDL that goes with it, as a late library. With what SDL links for
 * windows and sound they are some 60 files, which a game of PNGs has no use for. */
#pragma once

#include "base/library.h"

#include <SDL_image.h>

#define SDL_FUNCTIONS(X)                                                                           \
    X(IMG_Init)                                                                                    \
    X(IMG_LoadBMP_RW)                                                                              \
    X(IMG_LoadCUR_RW)                                                                              \
    X(IMG_LoadICO_RW)                                                                              \
    X(IMG_LoadJPG_RW)                                                                              \
    X(IMG_LoadLBM_RW)                                                                              \
    X(IMG_LoadPCX_RW)                                                                              \
    X(IMG_LoadPNM_RW)                                                                              \
    X(IMG_LoadSVG_RW)                                                                              \
    X(IMG_LoadTGA_RW)                                                                              \
    X(IMG_LoadTIF_RW)                                                                              \
    X(IMG_LoadWEBP_RW)                                                                             \
    X(IMG_LoadXCF_RW)                                                                              \
    X(IMG_LoadXPM_RW)                                                                              \
    X(IMG_LoadXV_RW)                                                                               \
    X(IMG_Load_RW)                                                                                 \
    X(SDL_ClearError)                                                                              \
    X(SDL_ConvertSurfaceFormat)                                                                    \
    X(SDL_CreateRGBSurfaceWithFormat)                                                              \
    X(SDL_Error)                                                                                   \
    X(SDL_FreeSurface)                                                                             \
    X(SDL_GetColorKey)                                                                             \
    X(SDL_GetError)                                                                                \
    X(SDL_GetRGB)                                                                                  \
    X(SDL_HasColorKey)                                                                             \
    X(SDL_RWFromConstMem)                                                                          \
    X(SDL_RWclose)                                                                                 \
    X(SDL_RWread)                                                                                  \
    X(SDL_SetColorKey)                                                                             \
    X(SDL_SetError)                                                                                \
    X(SDL_TLSCleanup)

DECLARE_LIBRARY(sdl, SDL_FUNCTIONS);

/* Each thread calls this before it uses `sdl`. It also fails if SDL_image was built without that
 * format. The error names `file` as what needed it. */
bool sdl_image_load(const char *file, const char *format, struct error *error);
