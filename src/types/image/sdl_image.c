#include "types/image/sdl_image.h"

#include "base/array.h"
#include "os/thread.h"

#include <string.h>

/* SDL3, which LÖVE 12 brings, has many functions of the same names that take other arguments. */
DEFINE_LIBRARY(sdl, SDL_FUNCTIONS, "libSDL2_image", "SDL_IOFromConstMem");

/* Before 2.6, SDL_image has no names for these, and ignores them. */
enum {
    DECODER_JXL = 0x10,
    DECODER_AVIF = 0x20,
};

static const struct {
    const char *format;
    int flag;
} optional_decoders[] = {{"TIFF", IMG_INIT_TIF}, {"JPEG XL", DECODER_JXL}, {"AVIF", DECODER_AVIF}};

/* Returns those that SDL_image has. It is called for each file, since the host may have called
 * IMG_Quit, and costs nothing the second time. */
static int start_decoders(void) {
    static struct lock lock = {LOCK_INITIAL};
    lock_take(&lock);
    int started = sdl.IMG_Init(IMG_INIT_PNG | IMG_INIT_JPG | IMG_INIT_TIF | IMG_INIT_WEBP |
                               DECODER_JXL | DECODER_AVIF);
    lock_release(&lock);
    return started;
}

bool sdl_image_load(const char *file, const char *format, struct error *error) {
    if (!library_load(&sdl_library, error))
        return fail(error, error->code, "%s: %s", file, error_message(error));
    /* SDL keeps an error message for each thread, and frees it only for threads of its own. */
    thread_on_exit(sdl.SDL_TLSCleanup);
    int started = start_decoders();
    for (size_t i = 0; i < COUNT_OF(optional_decoders); i++)
        if (strcmp(format, optional_decoders[i].format) == 0 &&
            !(started & optional_decoders[i].flag))
            return fail(error, ERROR_INVALID,
                        "%s: this build of resman cannot read %s; only a system build can, whose "
                        "SDL2_image has that format. Save it as PNG",
                        file, format);
    return true;
}
