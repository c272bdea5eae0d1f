/* Whether bytes are a sound or a font, for `resman check`, which has no window. Each function
 * returns nothing, or why they are not. */
#include "sdl/methods.h"

#include <SDL_mixer.h>
#include <SDL_ttf.h>
#include <limits.h>

enum {
    BUFFER_SAMPLES = 512,
    FONT_SIZE = 12,
};

static const char *check_bytes(lua_State *L, int *length) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, size <= INT_MAX, 1, "too large");
    *length = (int)size;
    return bytes;
}

static int push_verdict(lua_State *L, bool is_good) {
    if (!is_good)
        lua_pushstring(L, SDL_GetError());
    return !is_good;
}

/* SDL_mixer reads nothing without a device. This one plays nothing, and stays open. */
static bool open_silent_mixer(void) {
    if (Mix_QuerySpec(NULL, NULL, NULL))
        return true;
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
    return Mix_OpenAudio(MIX_DEFAULT_FREQUENCY, MIX_DEFAULT_FORMAT, MIX_DEFAULT_CHANNELS,
                         BUFFER_SAMPLES) == 0;
}

/* probe_sound(bytes) */
int probe_sound(lua_State *L) {
    int length = 0;
    const char *bytes = check_bytes(L, &length);
    if (!open_silent_mixer())
        return luaL_error(L, "cannot start SDL_mixer: %s", SDL_GetError());
    SDL_RWops *stream = SDL_RWFromConstMem(bytes, length);
    if (!stream)
        return push_verdict(L, false);
    Mix_Music *music = Mix_LoadMUS_RW(stream, false);
    bool is_good = music != NULL;
    Mix_FreeMusic(music);
    SDL_RWclose(stream);
    return push_verdict(L, is_good);
}

/* probe_font(bytes) */
int probe_font(lua_State *L) {
    int length = 0;
    const char *bytes = check_bytes(L, &length);
    if (!TTF_WasInit() && TTF_Init() != 0)
        return luaL_error(L, "cannot start SDL_ttf: %s", SDL_GetError());
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(bytes, length), true, FONT_SIZE);
    if (font)
        TTF_CloseFont(font);
    return push_verdict(L, font != NULL);
}
