#include "types/image/sdl_image.h"

#include "base/thread.h"

DEFINE_LIBRARY(sdl, SDL_FUNCTIONS, "libSDL2_image");

/* Not just once, since the host may have called IMG_Quit. It costs nothing the second time. */
static void start_decoders(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    sdl.IMG_Init(IMG_INIT_PNG | IMG_INIT_JPG | IMG_INIT_TIF | IMG_INIT_WEBP);
#if SDL_IMAGE_VERSION_ATLEAST(2, 6, 0)
    sdl.IMG_Init(IMG_INIT_AVIF | IMG_INIT_JXL);
#endif
    pthread_mutex_unlock(&lock);
}

bool sdl_image_load(const char *file, struct error *error) {
    if (!library_load(&sdl_library, error))
        return fail(error, error->code, "%s: %s", file, error_message(error));
    /* SDL keeps an error message for each thread, and frees it only for threads of its own. */
    thread_on_exit(sdl.SDL_TLSCleanup);
    start_decoders();
    return true;
}
