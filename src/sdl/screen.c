/* `require "resman.sdl.native"`: a window of our own, or a host's renderer. */
#include "sdl/methods.h"

#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>
#include <string.h>

enum {
    USUAL_REFRESH_RATE = 60,
};

static double seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static void release(struct object *object) {
    struct screen *screen = (struct screen *)object;
    while (!list_is_empty(&screen->objects))
        object_release(CONTAINER_OF(screen->objects.next, struct object, in_screen));
    if (screen->has_audio)
        Mix_CloseAudio();
    if (screen->has_fonts)
        TTF_Quit();
    if (screen->window && screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        SDL_DestroyWindow(screen->window);
    SDL_QuitSubSystem(screen->subsystems);
}

static struct screen *new_screen(lua_State *L) {
    struct screen *screen = object_new(L, &screen_class, sizeof *screen);
    screen->object.screen = screen;
    list_init(&screen->objects);
    screen->tint = (SDL_Color){255, 255, 255, 255};
    screen->presented_at = seconds();
    /* Or a script that never polls could not be interrupted. */
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
    return screen;
}

static int refuse(lua_State *L, struct screen *screen, const char *what) {
    lua_pushnil(L);
    lua_pushfstring(L, "%s (%s)", what, SDL_GetError());
    object_release(&screen->object);
    return 2;
}

/* With no display, SDL falls back to drivers that show nothing. They count only if asked for. */
static bool start_video(struct screen *screen) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return false;
    screen->subsystems |= SDL_INIT_VIDEO;
    const char *driver = SDL_GetCurrentVideoDriver();
    const char *wanted = SDL_GetHint("SDL_VIDEODRIVER");
    bool is_blind = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
                    strcmp(driver, "evdev") == 0;
    if (!is_blind || (wanted && *wanted))
        return true;
    SDL_SetError("set DISPLAY, or SDL_VIDEODRIVER=dummy to draw unseen");
    return false;
}

/* open(title, width, height, resizable, paced) */
static int open_window(lua_State *L) {
    const char *title = luaL_checkstring(L, 1);
    int width = (int)luaL_checkinteger(L, 2);
    int height = (int)luaL_checkinteger(L, 3);
    Uint32 flags = lua_toboolean(L, 4) ? SDL_WINDOW_RESIZABLE : 0;
    bool is_paced = lua_toboolean(L, 5);
    struct screen *screen = new_screen(L);
    screen->is_paced = is_paced;
    if (!start_video(screen))
        return refuse(L, screen, "cannot open a window: there is no display");
    screen->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, flags);
    if (screen->window)
        screen->renderer =
            SDL_CreateRenderer(screen->window, -1, is_paced ? SDL_RENDERER_PRESENTVSYNC : 0);
    if (!screen->renderer)
        return refuse(L, screen, "cannot open a window");
    screen->presented_at = seconds();
    return 1;
}

/* borrow(renderer) */
static int borrow_renderer(lua_State *L) {
    SDL_Renderer *renderer = lua_islightuserdata(L, 1) ? lua_touserdata(L, 1) : NULL;
    struct screen *screen = new_screen(L);
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(renderer, &info) != 0)
        return refuse(L, screen, "renderer must be an SDL_Renderer *, as a light userdata");
    screen->renderer = renderer;
    return 1;
}

static int size(lua_State *L) {
    SDL_Rect viewport;
    SDL_RenderGetViewport(check_screen(L)->renderer, &viewport);
    lua_pushinteger(L, viewport.w);
    lua_pushinteger(L, viewport.h);
    return 2;
}

static int get_scale(lua_State *L) {
    float across = 1, down = 1;
    SDL_RenderGetScale(check_screen(L)->renderer, &across, &down);
    lua_pushnumber(L, across);
    lua_pushnumber(L, down);
    return 2;
}

static int set_scale(lua_State *L) {
    float scale = (float)luaL_checknumber(L, 2);
    luaL_argcheck(L, scale >= 1.0 / 64 && scale <= 64, 2, "out of range");
    SDL_RenderSetScale(check_screen(L)->renderer, scale, scale);
    return 0;
}

/* A host's drawing colour is left as it was. */
static int clear(lua_State *L) {
    SDL_Renderer *renderer = check_screen(L)->renderer;
    SDL_Color color = optional_color(L, 2, 0);
    SDL_Color old;
    SDL_GetRenderDrawColor(renderer, &old.r, &old.g, &old.b, &old.a);
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderClear(renderer);
    SDL_SetRenderDrawColor(renderer, old.r, old.g, old.b, old.a);
    return 0;
}

/* Vsync is only a wish, and a hidden window has none. Where it works, less than a millisecond is
 * left of the frame here. */
static void wait_out_frame(const struct screen *screen) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    int rate = mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_RATE;
    double left = screen->presented_at + 1.0 / rate - seconds();
    if (left > 0.001)
        SDL_Delay((Uint32)(left * 1000));
}

static int present(lua_State *L) {
    struct screen *screen = check_screen(L);
    SDL_RenderPresent(screen->renderer);
    if (screen->is_paced)
        wait_out_frame(screen);
    double now = seconds();
    lua_pushnumber(L, now - screen->presented_at);
    screen->presented_at = now;
    return 1;
}

static bool save_screen(SDL_Renderer *renderer, const char *path) {
    SDL_Rect all = {0};
    if (SDL_GetRendererOutputSize(renderer, &all.w, &all.h) != 0)
        return false;
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, all.w, all.h, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = shot &&
                 SDL_RenderReadPixels(renderer, &all, SDL_PIXELFORMAT_RGB24, shot->pixels,
                                      shot->pitch) == 0 &&
                 IMG_SavePNG(shot, path) == 0;
    SDL_FreeSurface(shot);
    return saved;
}

static int screenshot(lua_State *L) {
    size_t length = 0;
    const char *path = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
    if (!path || strlen(path) != length)
        misuse(L, "the path must be a string without a zero byte");
    if (save_screen(check_screen(L)->renderer, path)) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "cannot write %s: %s", path, SDL_GetError());
    lua_pushliteral(L, "io");
    return 3;
}

const struct class screen_class = {
    .name = "a window",
    .release = release,
    .methods =
        (const luaL_Reg[]){
            {"size", size},
            {"scale", get_scale},
            {"set_scale", set_scale},
            {"clear", clear},
            {"present", present},
            {"screenshot", screenshot},
            {"new_texture", screen_new_texture},
            {"write_rows", screen_write_rows},
            {"take_pixels", screen_take_pixels},
            {"set_filter", screen_set_filter},
            {"is_texture", screen_is_texture},
            {"draw", screen_draw},
            {"draw_tile", screen_draw_tile},
            {"filters_across_parts", screen_filters_across_parts},
            {"tint", screen_tint},
            {"new_font", screen_new_font},
            {"text", screen_text},
            {"open_audio", screen_open_audio},
            {"new_sound", screen_new_sound},
            {"new_music", screen_new_music},
            {"pump", screen_pump},
            {"next_event", screen_next_event},
            {0},
        },
};

EXPORTED int luaopen_resman_sdl_native(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L,
                  (const luaL_Reg[]){{"open", open_window},
                                     {"borrow", borrow_renderer},
                                     {"probe_sound", probe_sound},
                                     {"probe_font", probe_font},
                                     {0}},
                  0);
    return 1;
}
