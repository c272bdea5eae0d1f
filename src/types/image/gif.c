#include "types/image/gif.h"

#include <gif_lib.h>
#include <stdbool.h>
#include <string.h>

static int read_bytes(GifFileType *gif, GifByteType *to, int count) {
    return (int)sdl.SDL_RWread((SDL_RWops *)gif->UserData, to, 1, (size_t)count);
}

static bool read_extension(GifFileType *gif, GraphicsControlBlock *control) {
    int kind;
    GifByteType *block; /* a length, then that many bytes */
    bool ok = DGifGetExtension(gif, &kind, &block);
    if (ok && block && kind == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, control);
    while (ok && block)
        ok = DGifGetExtensionNext(gif, &block);
    return ok;
}

static bool find_first_frame(GifFileType *gif, GraphicsControlBlock *control) {
    GifRecordType record;
    while (DGifGetRecordType(gif, &record)) {
        if (record == IMAGE_DESC_RECORD_TYPE)
            return DGifGetImageDesc(gif);
        if (record != EXTENSION_RECORD_TYPE) {
            gif->Error = D_GIF_ERR_NO_IMAG_DSCR;
            return false;
        }
        if (!read_extension(gif, control))
            return false;
    }
    return false;
}

/* Each row's indices are read into the end of its place on the screen, and widened from there. */
static bool read_rows(GifFileType *gif, SDL_Surface *screen, const SDL_Color *colors, int first,
                      int step) {
    const GifImageDesc *frame = &gif->Image;
    for (int y = first; y < frame->Height; y += step) {
        SDL_Color *to =
            (SDL_Color *)screen->pixels + (size_t)(frame->Top + y) * screen->w + frame->Left;
        uint8_t *indices = (uint8_t *)(to + frame->Width) - frame->Width;
        if (!DGifGetLine(gif, indices, frame->Width))
            return false;
        for (int x = 0; x < frame->Width; x++)
            to[x] = colors[indices[x]];
    }
    return true;
}

static bool read_pixels(GifFileType *gif, SDL_Surface *screen, const SDL_Color *colors) {
    if (!gif->Image.Interlace)
        return read_rows(gif, screen, colors, 0, 1);
    return read_rows(gif, screen, colors, 0, 8) && read_rows(gif, screen, colors, 4, 8) &&
           read_rows(gif, screen, colors, 2, 4) && read_rows(gif, screen, colors, 1, 2);
}

static SDL_Surface *fail_with(int code) {
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        sdl.SDL_Error(SDL_ENOMEM);
    else
        sdl.SDL_SetError("%s", GifErrorString(code) ? GifErrorString(code) : "bad data");
    return NULL;
}

static SDL_Surface *read_first_frame(GifFileType *gif) {
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    if (!find_first_frame(gif, &control))
        return fail_with(gif->Error);
    const ColorMapObject *map = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    if (!map)
        return fail_with(D_GIF_ERR_NO_COLOR_MAP);
    SDL_Surface *surface = sdl.SDL_CreateRGBSurfaceWithFormat(
        0, SDL_max(gif->SWidth, gif->Image.Left + gif->Image.Width),
        SDL_max(gif->SHeight, gif->Image.Top + gif->Image.Height), 32, SDL_PIXELFORMAT_RGBA32);
    if (!surface)
        return NULL;
    SDL_Color colors[256];
    memset(colors, 255, sizeof colors);
    for (int i = 0; i < map->ColorCount; i++)
        colors[i] = (SDL_Color){map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255};
    if (control.TransparentColor != NO_TRANSPARENT_COLOR)
        colors[control.TransparentColor].a = 0;
    if (read_pixels(gif, surface, colors))
        return surface;
    sdl.SDL_FreeSurface(surface);
    return fail_with(gif->Error);
}

SDL_Surface *gif_decode(SDL_RWops *stream) {
    int code = 0;
    GifFileType *gif = DGifOpen(stream, read_bytes, &code);
    if (!gif)
        return fail_with(code);
    SDL_Surface *surface = read_first_frame(gif);
    DGifCloseFile(gif, &code);
    return surface;
}
