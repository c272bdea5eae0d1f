/* What SDL's surfaces and SDL_image call in the parts of SDL that we do not compile. */
#include <SDL.h>

/* SDL's own error messages would bring its threads with them. */
static _Thread_local char last_error[256];

int SDL_SetError(const char *fmt, ...) {
    char message[sizeof last_error]; /* an argument may be the last error */
    va_list arguments;
    va_start(arguments, fmt);
    (void)vsnprintf(message, sizeof message, fmt, arguments);
    va_end(arguments);
    memcpy(last_error, message, sizeof message);
    return -1;
}

int SDL_Error(SDL_errorcode code) {
    return SDL_SetError(code == SDL_ENOMEM ? "Out of memory" : "Error reading from datastream");
}

const char *SDL_GetError(void) {
    return last_error;
}

void SDL_ClearError(void) {
    last_error[0] = '\0';
}

void SDL_TLSCleanup(void) {
}

/* These guard the list of pixel formats, for a few instructions. */
void SDL_AtomicLock(SDL_SpinLock *lock) {
    while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE))
        continue;
}

void SDL_AtomicUnlock(SDL_SpinLock *lock) {
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

/* No blitter that needs a special processor is chosen, so pixels need no special alignment. */
#define NO(feature)                                                                                \
    SDL_bool SDL_Has##feature(void) {                                                              \
        return SDL_FALSE;                                                                          \
    }
NO(3DNow)
NO(ARMSIMD)
NO(AltiVec)
NO(MMX)
NO(NEON)
NO(SSE)
NO(SSE2)
NO(SSE41)
NO(AVX2)

void *SDL_SIMDAlloc(size_t len) {
    return SDL_malloc(len);
}

void SDL_SIMDFree(void *ptr) {
    SDL_free(ptr);
}

SDL_bool SDL_GetHintBoolean(const char *name, SDL_bool default_value) {
    (void)name;
    return default_value;
}

void SDL_Log(const char *fmt, ...) {
    (void)fmt;
}

/* These serve textures, and files that SDL opens by name. resman asks it for neither. */
static void *refuse(void) {
    SDL_SetError("That operation is not supported");
    return NULL;
}

SDL_Texture *SDL_CreateTextureFromSurface(SDL_Renderer *renderer, SDL_Surface *surface) {
    (void)renderer, (void)surface;
    return refuse();
}

char *SDL_iconv_string(const char *tocode, const char *fromcode, const char *inbuf,
                       size_t inbytesleft) {
    (void)tocode, (void)fromcode, (void)inbuf, (void)inbytesleft;
    return refuse();
}

FILE *SDL_OpenFPFromBundleOrFallback(const char *file, const char *mode) {
    (void)file, (void)mode;
    return refuse();
}

int WIN_SetError(const char *message) {
    return SDL_SetError("%s", message);
}
