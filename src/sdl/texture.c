/* Textures, and drawing parts of them. */
#include "base/pixel_loan.h"
#include "sdl/methods.h"

#include <math.h>

enum {
    LARGEST_TURNED = 8192,   /* width plus height, in pixels */
    STRIP_BYTES = 256 << 10, /* a compact image is expanded this much at a time, in the cache */
};

struct texture {
    struct object object;
    SDL_Texture *texture;
    int width, height;
};

static const struct class texture_class;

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

static const struct class texture_class = {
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

/* Takes out the rounding error of a quarter turn, which SDL would truncate to a whole pixel. */
static float snapped(double value) {
    return (float)(round(value * 1024) / 1024);
}

/* Cuts a stretch along one side of a texture to the whole pixels inside it. */
static bool clip(double from, double length, int side, int *first, int *count) {
    if (!(length > 0 && from < side && from + length > 0))
        return false;
    *first = (int)fmax(from, 0);
    *count = (int)fmin(from + length, side) - *first;
    return *count > 0;
}

/* SDL's software renderer makes a copy, at full size, of what it turns or mirrors. */
static bool is_too_large_to_turn(SDL_Renderer *renderer, SDL_FRect box) {
    float scale = 1;
    SDL_RendererInfo info;
    SDL_RenderGetScale(renderer, &scale, NULL);
    return (box.w + box.h) * scale > LARGEST_TURNED && SDL_GetRendererInfo(renderer, &info) == 0 &&
           (info.flags & SDL_RENDERER_SOFTWARE);
}

/* draw(texture, u, v, w, h, x, y, r, sx, sy, ox, oy), the last seven as in love.graphics.draw */
int screen_draw(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    double u = optional_number(L, 3, "the frame's x", 0);
    double v = optional_number(L, 4, "the frame's y", 0);
    double w = optional_number(L, 5, "the frame's w", 0);
    double h = optional_number(L, 6, "the frame's h", 0);
    double x = optional_number(L, 7, "x", 0);
    double y = optional_number(L, 8, "y", 0);
    double angle = optional_number(L, 9, "r", 0);
    double sx = optional_number(L, 10, "sx", 1);
    double sy = optional_number(L, 11, "sy", sx);
    double origin_u = u + optional_number(L, 12, "ox", 0);
    double origin_v = v + optional_number(L, 13, "oy", 0);
    SDL_Rect part;
    if (!clip(u, w, texture->width, &part.x, &part.w) ||
        !clip(v, h, texture->height, &part.y, &part.h))
        return 0;

    /* SDL turns a box about its centre, so that is what moves. */
    double across = (part.x + part.w / 2.0 - origin_u) * sx;
    double down = (part.y + part.h / 2.0 - origin_v) * sy;
    double width = fabs(part.w * sx);
    double height = fabs(part.h * sy);
    double left = x - width / 2 + across * cos(angle) - down * sin(angle);
    double top = y - height / 2 + across * sin(angle) + down * cos(angle);
    if (!(fabs(left) + fabs(top) + width + height < FARTHEST))
        return 0;
    SDL_FRect box = {snapped(left), snapped(top), (float)width, (float)height};
    double degrees = snapped(fmod(angle * 180 / M_PI, 360));
    int flips = (sx < 0 ? SDL_FLIP_HORIZONTAL : 0) | (sy < 0 ? SDL_FLIP_VERTICAL : 0);

    const struct screen *screen = texture->object.screen;
    if ((flips || degrees != 0) && is_too_large_to_turn(screen->renderer, box))
        return 0;
    SDL_SetTextureColorMod(texture->texture, screen->tint.r, screen->tint.g, screen->tint.b);
    SDL_SetTextureAlphaMod(texture->texture, screen->tint.a);
    SDL_RenderCopyExF(screen->renderer, texture->texture, &part, &box, degrees, NULL,
                      (SDL_RendererFlip)flips);
    return 0;
}
