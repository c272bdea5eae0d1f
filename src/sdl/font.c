/* Fonts, and drawing text. */
#include "sdl/methods.h"

#include <SDL_ttf.h>
#include <limits.h>
#include <math.h>
#include <string.h>

struct font {
    struct object object;
    TTF_Font *font;
    char file[]; /* SDL_ttf reads glyphs from it as they are needed */
};

static const struct class font_class;

static void release(struct object *object) {
    struct font *font = (struct font *)object;
    if (font->font)
        TTF_CloseFont(font->font);
}

static TTF_Font *font_of(void *object) {
    return ((struct font *)object)->font;
}

static const char *check_text(lua_State *L, int index) {
    if (!lua_isstring(L, index))
        misuse(L, "the text must be a string, got %s", luaL_typename(L, index));
    return lua_tostring(L, index);
}

/* Pushes the line that `*text` starts with, and moves on to the next, or to NULL. As in LÖVE, a tab
 * is four spaces and a carriage return is nothing. */
static const char *push_line(lua_State *L, const char **text) {
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    const char *at = *text;
    for (; *at && *at != '\n'; at++) {
        if (*at == '\t')
            luaL_addstring(&line, "    ");
        else if (*at != '\r')
            luaL_addchar(&line, *at);
    }
    *text = *at ? at + 1 : NULL;
    luaL_pushresult(&line);
    return lua_tostring(L, -1);
}

static int get_width(lua_State *L) {
    int widest = 0;
    for (const char *text = check_text(L, 2); text; lua_pop(L, 1)) {
        const char *line = push_line(L, &text);
        int width = 0;
        TTF_SizeUTF8(font_of(check_object(L, 1, &font_class)), line, &width, NULL);
        widest = SDL_max(widest, width);
    }
    lua_pushinteger(L, widest);
    return 1;
}

static int get_height(lua_State *L) {
    lua_pushinteger(L, TTF_FontLineSkip(font_of(check_object(L, 1, &font_class))));
    return 1;
}

static const struct class font_class = {
    .name = "a font",
    .release = release,
    .methods = (const luaL_Reg[]){{"getWidth", get_width}, {"getHeight", get_height}, {0}},
};

/* new_font(bytes, size, hinting) */
int screen_new_font(lua_State *L) {
    static const char *const hintings[] = {[TTF_HINTING_NORMAL] = "normal",
                                           [TTF_HINTING_LIGHT] = "light",
                                           [TTF_HINTING_MONO] = "mono",
                                           [TTF_HINTING_NONE] = "none",
                                           NULL};
    int hinting = luaL_checkoption(L, 4, NULL, hintings);
    size_t length = 0;
    const char *bytes = luaL_checklstring(L, 2, &length);
    int size = (int)luaL_checkinteger(L, 3);
    luaL_argcheck(L, length <= INT_MAX, 2, "too large");
    struct font *made = object_new(L, &font_class, sizeof *made + length);
    struct screen *screen = object_adopt(L, &made->object);
    memcpy(made->file, bytes, length);
    screen->has_fonts = screen->has_fonts || TTF_Init() == 0;
    if (screen->has_fonts)
        made->font = TTF_OpenFontRW(SDL_RWFromConstMem(made->file, (int)length), true, size);
    if (!made->font)
        return object_fail(L, &made->object, "not a font that can be read");
    TTF_SetFontHinting(made->font, hinting);
    return 1;
}

/* A line is one texture, so only as much of it is drawn as any renderer can take. */
enum {
    WIDEST_LINE = 4096
};

static size_t length_that_fits(TTF_Font *font, const char *line) {
    int count = 0;
    TTF_MeasureUTF8(font, line, WIDEST_LINE, NULL, &count);
    size_t length = 0;
    for (; line[length]; length++)
        if ((line[length] & 0xc0) != 0x80 && count-- == 0)
            break;
    return length;
}

static void draw_line(SDL_Renderer *renderer, TTF_Font *font, const char *line, SDL_Point at,
                      SDL_Color color) {
    size_t length = length_that_fits(font, line);
    char *shown = calloc(length + 1, 1);
    if (shown)
        memcpy(shown, line, length);
    SDL_Surface *surface = shown ? TTF_RenderUTF8_Blended(font, shown, color) : NULL;
    SDL_Texture *texture = surface ? SDL_CreateTextureFromSurface(renderer, surface) : NULL;
    if (texture) {
        SDL_RenderCopy(renderer, texture, NULL, &(SDL_Rect){at.x, at.y, surface->w, surface->h});
        SDL_DestroyTexture(texture);
    }
    SDL_FreeSurface(surface);
    free(shown);
}

/* text(font, text, x, y, r, g, b, a) */
int screen_text(lua_State *L) {
    const char *text = check_text(L, 3);
    double x = floor(optional_number(L, 4, "x", 0));
    double y = floor(optional_number(L, 5, "y", 0));
    SDL_Color color = optional_color(L, 6, 1);
    for (; text; lua_pop(L, 1)) {
        const char *line = push_line(L, &text);
        TTF_Font *font = font_of(check_own_object(L, 2, &font_class));
        /* SDL_ttf takes an alpha of 0 for opaque. */
        if (color.a > 0 && fabs(x) < FARTHEST && fabs(y) < FARTHEST)
            draw_line(check_screen(L)->renderer, font, line, (SDL_Point){(int)x, (int)y}, color);
        y += TTF_FontLineSkip(font);
    }
    return 0;
}
