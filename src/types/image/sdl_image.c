#include "types/image/sdl_image.h"

#include "os/thread.h"

/* SDL3, which LÖVE 12 brings, has many functions of the same names that take other arguments. */
DEFINE_LIBRARY(sdl, SDL_FUNCTIONS, "libSDL2_image", "SDL_IOFromConstMem");

/* Not just once, since the host may have called IMG_Quit. It costs nothing the second time. */
static void start_decoders(void) {
    static struct lock lock = {LOCK_INITIAL};
    lock_take(&lock);
    sdl.IMG_Init(IMG_INIT_PNG | IMG_INIT_JPG | IMG_INIT_TIF | IMG_INIT_WEBP);
#if SDL_IMAGE_VERSION_ATLEAST(2, 6, 0)
    sdl.IMG_Init(IMG_INIT_AVIF | IMG_INIT_JXL);
#endif
    lock_release(&lock);
}

bool sdl_image_load(const char *file, struct error *error) {
    if (!library_load(&sdl_library, error))
        return fail(error, error->code, "%s: %s", file, error_message(error));
    /* SDL keeps an error message for each thread, and frees it only for threads of its own. */
    thread_on_exit(sdl.SDL_TLSCleanup);
    start_decoders();
    return true;
}
