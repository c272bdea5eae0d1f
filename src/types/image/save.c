#include "types/image/save.h"

#include "types/image/sdl_image.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    DRAFT_NAMES_TRIED = 100,
};

static bool fail_to_write(const char *path, const char *cause, struct error *error) {
    return fail(error, ERROR_IO, "%s: cannot be written: %s", path, cause);
}

/* SDL_image does not look at what its writes answer, so the file is asked afterwards. */
static bool write_and_close(const struct pixels *pixels, FILE *file, const char *path,
                            struct error *error) {
    SDL_Surface *surface = sdl.SDL_CreateRGBSurfaceWithFormatFrom(
        pixels->buffer.bytes, pixels->width, pixels->height, 32, (int)pixels_pitch(pixels),
        SDL_PIXELFORMAT_RGBA32);
    SDL_RWops *stream = surface ? sdl.SDL_RWFromFP(file, SDL_FALSE) : NULL;
    bool encoded = stream && sdl.IMG_SavePNG_RW(surface, stream, 1) == 0;
    sdl.SDL_FreeSurface(surface);
    bool written = !ferror(file);
    if (fclose(file) != 0 || !written)
        return fail_to_write(path, strerror(errno), error);
    return encoded || fail_to_write(path, sdl.SDL_GetError(), error);
}

/* A new file beside `path`. */
static FILE *open_draft(const char *path, struct text *draft) {
    for (int i = 0; i < DRAFT_NAMES_TRIED; i++) {
        text_clear(draft);
        text_add(draft, "%s.%d.tmp", path, i);
        FILE *file = text_string(draft) ? fopen(text_string(draft), "wbx") : NULL;
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

bool save_png(const struct pixels *pixels, const char *path, struct error *error) {
    if (!sdl_image_load(path, error))
        return false;
    /* Renaming over a link, a pipe or a device would replace it rather than write to it. */
    struct stat status;
    bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    struct text draft = {0};
    FILE *file = in_place ? fopen(path, "wb") : open_draft(path, &draft);
    bool saved = false;
    if (!text_string(&draft))
        fail_out_of_memory(error);
    else if (!file)
        fail_to_write(path, strerror(errno), error);
    else if (write_and_close(pixels, file, path, error))
        saved = in_place || rename(draft.chars, path) == 0 ||
                fail_to_write(path, strerror(errno), error);
    if (file && !saved && !in_place)
        (void)remove(draft.chars);
    text_clear(&draft);
    return saved;
}
