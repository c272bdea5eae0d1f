#include "types/image/decode.h"

#include "os/thread.h"
#include "types/image/image_format.h"
#include "types/image/png_chunks.h"
#include "types/image/png_general.h"
#include "types/image/screening.h"
#include "types/image/tga.h"

#include <string.h>

/* SDL_image's XPM reader has one line buffer for the whole process. */
static struct lock xpm_lock = {LOCK_INITIAL};

/* A memory stream that notices when a decoder runs out of file. */
struct watched_stream {
    SDL_RWops stream;
    size_t(SDLCALL *read)(SDL_RWops *, void *, size_t, size_t);
    enum reading reading;
    bool ran_out;
};

static size_t SDLCALL read_watched(SDL_RWops *stream, void *to, size_t size, size_t count) {
    struct watched_stream *watched = (struct watched_stream *)stream;
    size_t got = watched->read(stream, to, size, count);
    if (size && got < count) {
        memset((uint8_t *)to + got * size, 0, (count - got) * size); /* some decoders do not look */
        /* stb_image, which some builds have for JPEG, reads one byte to see if the file is over. */
        bool wanted_more = watched->reading == READS_AHEAD && got == 0 && size * count > 1;
        watched->ran_out |= watched->reading == READS_EXACTLY || wanted_more;
    }
    return got;
}

static bool is(const struct image_format *format, const char *name) {
    return strcmp(format->name, name) == 0;
}

static SDL_Surface *run_decoder(const struct image_format *format, const struct buffer *file,
                                bool *ran_out) {
    sdl.SDL_ClearError();
    SDL_RWops *memory = sdl.SDL_RWFromConstMem(file->bytes, (int)file->size);
    if (!memory)
        return NULL;
    struct watched_stream watched = {*memory, memory->read, format->reading, false};
    watched.stream.read = read_watched;
    if (is(format, "XPM"))
        lock_take(&xpm_lock);
    SDL_Surface *surface = (*format->decode)(&watched.stream);
    if (is(format, "XPM"))
        lock_release(&xpm_lock);
    sdl.SDL_RWclose(memory);
    *ran_out = watched.ran_out;
    return surface;
}

/* For pixels that are an index into a palette. */
static SDL_Surface *expand(SDL_Surface *narrow) {
    const SDL_Palette *palette = narrow->format->palette;
    SDL_Color colors[256] = {0};
    Uint32 key;
    memcpy(colors, palette->colors, SDL_min(palette->ncolors, 256) * sizeof *colors);
    if (sdl.SDL_GetColorKey(narrow, &key) == 0 && key < 256)
        colors[key].a = 0;

    SDL_Surface *rgba =
        sdl.SDL_CreateRGBSurfaceWithFormat(0, narrow->w, narrow->h, 32, SDL_PIXELFORMAT_RGBA32);
    for (int y = 0; rgba && y < narrow->h; y++) {
        const uint8_t *from = (const uint8_t *)narrow->pixels + (ptrdiff_t)y * narrow->pitch;
        SDL_Color *to = (SDL_Color *)rgba->pixels + (ptrdiff_t)y * rgba->w;
        for (int x = 0; x < narrow->w; x++)
            to[x] = colors[from[x]];
    }
    return rgba;
}

/* SDL's own conversion of a colour key crashes if memory runs out. */
static SDL_Surface *convert(SDL_Surface *surface) {
    uint8_t key[3];
    Uint32 packed;
    bool has_key = sdl.SDL_GetColorKey(surface, &packed) == 0;
    if (has_key)
        sdl.SDL_GetRGB(packed, surface->format, &key[0], &key[1], &key[2]);
    sdl.SDL_SetColorKey(surface, SDL_FALSE, 0);
    SDL_Surface *rgba = sdl.SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    if (rgba && has_key) {
        uint8_t *end = (uint8_t *)rgba->pixels + (ptrdiff_t)rgba->h * rgba->pitch;
        for (uint8_t *pixel = rgba->pixels; pixel < end; pixel += PIXEL_BYTES)
            if (memcmp(pixel, key, sizeof key) == 0)
                pixel[ALPHA] = 0;
    }
    return rgba;
}

/* Frees `surface`, unless that is what it returns. */
static SDL_Surface *to_rgba(SDL_Surface *surface) {
    const SDL_PixelFormat *format = surface->format;
    if (format->format == SDL_PIXELFORMAT_RGBA32 && !sdl.SDL_HasColorKey(surface) &&
        surface->pitch == surface->w * PIXEL_BYTES)
        return surface;
    bool is_indexed = format->palette && format->BitsPerPixel == 8;
    SDL_Surface *rgba = is_indexed ? expand(surface) : convert(surface);
    sdl.SDL_FreeSurface(surface);
    return rgba;
}

/* libtiff hands out colours multiplied by their alpha. */
static void straighten_alpha(struct pixels *pixels) {
    uint8_t *end = pixels_at(pixels, 0, pixels->height);
    for (uint8_t *pixel = pixels->buffer.bytes; pixel < end; pixel += PIXEL_BYTES)
        for (int i = 0; pixel[ALPHA] && i < ALPHA; i++)
            pixel[i] = SDL_min(255, (pixel[i] * 255 + pixel[ALPHA] / 2) / pixel[ALPHA]);
}

static bool fail_cut_off(const struct image_format *format, const char *name, struct error *error) {
    return fail(error, ERROR_INVALID, "%s: the %s is cut off", name, format->name);
}

static bool fail_as_decoder_did(const struct image_format *format, const char *name,
                                struct error *error) {
    const char *cause = sdl.SDL_GetError();
    if (strstr(cause, "Out of memory"))
        return fail(error, ERROR_LIMIT, "%s: out of memory", name);
    if (is(format, "image"))
        return fail(error, ERROR_INVALID, "%s: not an image that can be read (%s)", name, cause);
    return fail(error, ERROR_INVALID,
                "%s: the %s is damaged, or of a kind that cannot be read (%s)", name, format->name,
                cause);
}

bool decode_inspect(struct buffer *file, const char *name, size_t max_pixels, bool *is_png,
                    struct error *error) {
    if (file->size == 0)
        return fail(error, ERROR_INVALID, "%s: the file is empty", name);
    if (file->size > SDL_MAX_SINT32)
        return fail(error, ERROR_LIMIT, "%s: an image file cannot exceed 2 GiB", name);
    const struct image_format *format = image_format_of(file, name);
    struct header header = {1, 1, false};
    if (!format->measure(file, &header))
        return fail_cut_off(format, name, error);
    if (header.is_cmyk)
        return fail(error, ERROR_INVALID, "%s: the JPEG is in CMYK; save it as RGB", name);
    *is_png = is(format, "PNG");
    return pixels_check_size(header.width, header.height, max_pixels, name, error) &&
           (!*is_png || png_chunks_tidy(file, name, error));
}

bool decode_with_library(struct decoded *decoded, const struct buffer *file, const char *name,
                         size_t max_pixels, struct error *error) {
    const struct image_format *format = image_format_of(file, name);
    if (is(format, "PNG"))
        return png_general_decode(&decoded->pixels, file, name, error);

    const char *objection = screening_objection(format, file);
    if (objection)
        return fail(error, ERROR_INVALID, "%s: the %s %s", name, format->name, objection);
    if (!sdl_image_load(name, format->name, error))
        return false;
    bool ran_out = false;
    SDL_Surface *surface = decoded->surface = run_decoder(format, file, &ran_out);
    if (ran_out)
        return fail_cut_off(format, name, error);
    if (surface && !pixels_check_size(surface->w, surface->h, max_pixels, name, error))
        return false;
    if (surface && is(format, "TGA"))
        tga_mend_palette(surface, file);
    surface = decoded->surface = surface ? to_rgba(surface) : NULL;
    if (!surface)
        return fail_as_decoder_did(format, name, error);
    decoded->pixels = (struct pixels){{.bytes = surface->pixels}, surface->w, surface->h};
    if (is(format, "TIFF"))
        straighten_alpha(&decoded->pixels);
    return true;
}

bool decoded_keep(struct decoded *decoded, struct pixels *pixels, struct error *error) {
    if (decoded->surface || decoded->pixels.buffer.pool)
        return pixels_crop(pixels, &decoded->pixels, pixels_area(&decoded->pixels), error);
    *pixels = decoded->pixels;
    decoded->pixels = (struct pixels){0};
    return true;
}

void decoded_release(struct decoded *decoded) {
    if (decoded->surface)
        sdl.SDL_FreeSurface(decoded->surface);
    else
        pixels_release(&decoded->pixels);
    *decoded = (struct decoded){0};
}
