#include "sdl/texture.h"

#include "base/pixel_loan.h"
#include "sdl/methods.h"

enum {
    STRIP_BYTES = 256 << 10, /* a compact image is expanded this much at a time, in the cache */
};

static void release(struct object *object) {
    struct texture *texture = (struct texture *)object;
    if (texture->texture)
        SDL_DestroyTexture(texture->texture);
}

static int get_dimensions(lua_State *L) {
    const struct texture *texture = check_object(L, 1, &texture_class);
    lua_pushinteger(L, texture->width);
    lua_pushinteger(L, texture->height);
    return 2;
}

static int get_width(lua_State *L) {
    get_dimensions(L);
    lua_pop(L, 1);
    return 1;
}

static int get_height(lua_State *L) {
    get_dimensions(L);
    return 1;
}

const struct class texture_class = {
    .name = "a texture",
    .release = release,
    .methods =
        (const luaL_Reg[]){
            {"getDimensions", get_dimensions},
            {"getWidth", get_width},
            {"getHeight", get_height},
            {0},
        },
};

/* new_texture(width, height) */
int screen_new_texture(lua_State *L) {
    int width = (int)luaL_checkinteger(L, 2);
    int height = (int)luaL_checkinteger(L, 3);
    struct texture *made = object_new(L, &texture_class, sizeof *made);
    SDL_Renderer *renderer = object_adopt(L, &made->object)->renderer;
    made->width = width;
    made->height = height;
    made->texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                      width, height);
    if (!made->texture)
        return object_fail(L, &made->object, "cannot make a texture");
    SDL_SetTextureBlendMode(made->texture, SDL_BLENDMODE_BLEND);
    return 1;
}

static int update_rows(SDL_Texture *texture, const struct pixel_source *source, int first,
                       int count) {
    int pitch = source->width * 4;
    SDL_Rect rows = {0, first, source->width, count};
    if (source->rgba)
        return SDL_UpdateTexture(texture, &rows, source->rgba + (size_t)first * pitch, pitch);

    int most = SDL_max(1, SDL_min(count, STRIP_BYTES / pitch));
    uint8_t *strip = SDL_malloc((size_t)most * pitch);
    int status = strip ? 0 : SDL_OutOfMemory();
    for (; status == 0 && rows.y < first + count; rows.y += rows.h) {
        rows.h = SDL_min(most, first + count - rows.y);
        source->write_rows(source, rows.y, rows.h, strip);
        status = SDL_UpdateTexture(texture, &rows, strip, pitch);
    }
    SDL_free(strip);
    return status;
}

/* write_rows(texture, loan, first, count) */
int screen_write_rows(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    const struct pixel_loan *loan = lua_touserdata(L, 3);
    lua_Integer first = luaL_checkinteger(L, 4);
    lua_Integer count = luaL_checkinteger(L, 5);
    bool is_loan = loan && lua_rawlen(L, 3) == sizeof *loan && loan->tag == PIXEL_LOAN_TAG;
    const struct pixel_source *source = is_loan ? loan->source : NULL;
    if (!source || source->width != texture->width || source->height != texture->height ||
        first < 0 || count < 0 || count > source->height - first)
        return luaL_error(L, "these are not rows of an image of the texture's size");
    if (update_rows(texture->texture, source, (int)first, (int)count) != 0)
        return object_fail(L, NULL, "cannot fill a texture");
    return 0;
}

/* take_pixels(texture, other): the other is released. */
int screen_take_pixels(lua_State *L) {
    struct texture *texture = check_own_object(L, 2, &texture_class);
    struct texture *other = check_own_object(L, 3, &texture_class);
    luaL_argcheck(L, other->width == texture->width && other->height == texture->height, 3,
                  "another size");
    SDL_Texture *old = texture->texture;
    SDL_ScaleMode mode = SDL_ScaleModeLinear;
    SDL_GetTextureScaleMode(old, &mode);
    SDL_SetTextureScaleMode(other->texture, mode);
    texture->texture = other->texture;
    other->texture = old;
    object_release(&other->object);
    return 0;
}

/* set_filter(texture, is_linear) */
int screen_set_filter(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    SDL_SetTextureScaleMode(texture->texture,
                            lua_toboolean(L, 3) ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    return 0;
}

int screen_is_texture(lua_State *L) {
    lua_pushboolean(L, object_test(L, 2, &texture_class) != NULL);
    return 1;
}

/* Harmless on a closed screen, since it is also how a tint ends after an error. */
int screen_tint(lua_State *L) {
    struct screen *screen = object_test(L, 1, &screen_class);
    if (screen)
        screen->tint = optional_color(L, 2, 1);
    return 0;
}
