/* Drawing a part of a texture. */
#include "sdl/methods.h"
#include "sdl/texture.h"

#include <limits.h>
#include <math.h>

enum {
    LARGEST_TURNED = 8192 /* width plus height, in pixels */
};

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

static bool is_software(SDL_Renderer *renderer) {
    SDL_RendererInfo info;
    return SDL_GetRendererInfo(renderer, &info) == 0 && (info.flags & SDL_RENDERER_SOFTWARE);
}

/* SDL's software renderer makes a copy, at full size, of what it turns or mirrors. */
static bool is_too_large_to_turn(SDL_Renderer *renderer, SDL_FRect box) {
    float scale = 1;
    SDL_RenderGetScale(renderer, &scale, NULL);
    return (box.w + box.h) * scale > LARGEST_TURNED && is_software(renderer);
}

/* As in love.graphics.draw. */
struct placement {
    double x, y, angle, sx, sy, ox, oy, kx, ky;
};

static struct placement check_placement(lua_State *L, int first) {
    struct placement at;
    at.x = optional_number(L, first, "x", 0);
    at.y = optional_number(L, first + 1, "y", 0);
    at.angle = optional_number(L, first + 2, "r", 0);
    at.sx = optional_number(L, first + 3, "sx", 1);
    at.sy = optional_number(L, first + 4, "sy", at.sx);
    at.ox = optional_number(L, first + 5, "ox", 0);
    at.oy = optional_number(L, first + 6, "oy", 0);
    at.kx = optional_number(L, first + 7, "kx", 0);
    at.ky = optional_number(L, first + 8, "ky", 0);
    return at;
}

/* Moves a point from the picture, where it counts from the top left corner, to the screen. */
static void place(const struct placement *at, double *x, double *y) {
    double u = *x - at->ox, v = *y - at->oy;
    double across = (u + at->kx * v) * at->sx, down = (v + at->ky * u) * at->sy;
    *x = at->x + across * cos(at->angle) - down * sin(at->angle);
    *y = at->y + across * sin(at->angle) + down * cos(at->angle);
}

/* SDL turns a box about `pivot`, which is a fraction of its size, so that is the point that moves.
 */
static void draw_box(const struct texture *texture, SDL_Rect part, bool is_mirrored,
                     const struct placement *at, double pivot) {
    double x = part.w / 2.0, y = part.h / 2.0;
    place(at, &x, &y);
    double width = fabs(part.w * at->sx), height = fabs(part.h * at->sy);
    double dx = (pivot - 0.5) * width, dy = (pivot - 0.5) * height;
    double left = x + dx * cos(at->angle) - dy * sin(at->angle) - pivot * width;
    double top = y + dx * sin(at->angle) + dy * cos(at->angle) - pivot * height;
    if (!(fabs(left) + fabs(top) + width + height < FARTHEST))
        return;
    SDL_FRect box = {snapped(left), snapped(top), snapped(width), snapped(height)};
    double degrees = snapped(fmod(at->angle * 180 / M_PI, 360));
    int flips = ((at->sx < 0) != is_mirrored ? SDL_FLIP_HORIZONTAL : 0) |
                (at->sy < 0 ? SDL_FLIP_VERTICAL : 0);

    const struct screen *screen = texture->object.screen;
    if ((flips || degrees != 0) && is_too_large_to_turn(screen->renderer, box))
        return;
    SDL_SetTextureColorMod(texture->texture, screen->tint.r, screen->tint.g, screen->tint.b);
    SDL_SetTextureAlphaMod(texture->texture, screen->tint.a);
    SDL_FPoint centre = {(float)pivot * box.w, (float)pivot * box.h};
    SDL_RenderCopyExF(screen->renderer, texture->texture, &part, &box, degrees, &centre,
                      (SDL_RendererFlip)flips);
}

/* SDL's software renderer keeps a triangle's area, in half pixels, times a place in the texture in
 * an int. If that overflowed, it would read outside the texture. */
static bool is_too_large_to_shear(SDL_Renderer *renderer, SDL_FRect part,
                                  const SDL_Vertex *corners) {
    float scale = 1;
    SDL_RenderGetScale(renderer, &scale, NULL);
    SDL_FPoint a = corners[0].position, b = corners[1].position, c = corners[2].position;
    double width = 2 * scale * (fabsf(b.x - a.x) + fabsf(c.x - a.x)) + 2;
    double height = 2 * scale * (fabsf(b.y - a.y) + fabsf(c.y - a.y)) + 2;
    return width * height * (SDL_max(part.x + part.w, part.y + part.h) + 1) > INT_MAX &&
           is_software(renderer);
}

/* Only triangles can be sheared, or show a part whose edges lie inside pixels. */
static void draw_triangles(const struct texture *texture, SDL_FRect part, bool is_mirrored,
                           const struct placement *at) {
    const struct screen *screen = texture->object.screen;
    SDL_Vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float across = i & 1 ? part.w : 0, down = i & 2 ? part.h : 0;
        double x = is_mirrored ? part.w - across : across, y = down;
        place(at, &x, &y);
        if (!(fabs(x) + fabs(y) < FARTHEST))
            return;
        corners[i] = (SDL_Vertex){
            {snapped(x), snapped(y)},
            screen->tint,
            {(part.x + across) / (float)texture->width, (part.y + down) / (float)texture->height},
        };
    }
    if (!is_too_large_to_shear(screen->renderer, part, corners))
        SDL_RenderGeometry(screen->renderer, texture->texture, corners, 4,
                           (const int[]){0, 1, 2, 2, 1, 3}, 6);
}

/* draw(texture, u, v, w, h, is_mirrored, x, y, r, sx, sy, ox, oy, kx, ky) */
int screen_draw(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    double u = optional_number(L, 3, "the frame's x", 0);
    double v = optional_number(L, 4, "the frame's y", 0);
    double w = optional_number(L, 5, "the frame's w", 0);
    double h = optional_number(L, 6, "the frame's h", 0);
    bool is_mirrored = lua_toboolean(L, 7);
    struct placement at = check_placement(L, 8);
    SDL_Rect part;
    if (!clip(u, w, texture->width, &part.x, &part.w) ||
        !clip(v, h, texture->height, &part.y, &part.h))
        return 0;
    at.ox -= is_mirrored ? u + w - (part.x + part.w) : part.x - u;
    at.oy -= part.y - v;
    if (at.kx != 0 || at.ky != 0)
        draw_triangles(texture,
                       (SDL_FRect){(float)part.x, (float)part.y, (float)part.w, (float)part.h},
                       is_mirrored, &at);
    else
        draw_box(texture, part, is_mirrored, &at, 0.5);
    return 0;
}

/* The software renderer cuts a box down to whole units before it scales it, so that tiles would
 * leave gaps. It is given the screen's own pixels instead, and turns a tile about its corner, since
 * the centre may lie inside a pixel. */
static void draw_tile_in_software(const struct texture *texture, SDL_FRect exact,
                                  struct placement at) {
    SDL_Rect part;
    if (!clip(roundf(exact.x), fmaxf(roundf(exact.w), 1), texture->width, &part.x, &part.w) ||
        !clip(roundf(exact.y), fmaxf(roundf(exact.h), 1), texture->height, &part.y, &part.h))
        return;
    SDL_Renderer *renderer = texture->object.screen->renderer;
    float across = 1, down = 1;
    SDL_RenderGetScale(renderer, &across, &down);
    double zoom = across == down ? across : 1;
    double wider = (double)part.w / exact.w, taller = (double)part.h / exact.h;
    at.x *= zoom;
    at.y *= zoom;
    at.sx *= zoom / wider;
    at.sy *= zoom / taller;
    at.ox *= wider;
    at.oy *= taller;
    SDL_RenderSetScale(renderer, (float)(across / zoom), (float)(down / zoom));
    draw_box(texture, part, false, &at, 0);
    SDL_RenderSetScale(renderer, across, down);
}

/* draw_tile(texture, u, v, w, h, x, y, r, sx, sy, ox, oy), where the part need not be whole */
int screen_draw_tile(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    double u = luaL_checknumber(L, 3), v = luaL_checknumber(L, 4);
    double w = luaL_checknumber(L, 5), h = luaL_checknumber(L, 6);
    struct placement at = check_placement(L, 7);
    if (!(fabs(u) + fabs(v) + w + h < FARTHEST && w > 0 && h > 0))
        return 0;
    SDL_FRect part = {(float)u, (float)v, (float)w, (float)h};
    if (is_software(texture->object.screen->renderer))
        draw_tile_in_software(texture, part, at);
    else
        draw_triangles(texture, part, false, &at);
    return 0;
}

/* Whether drawing a part of the texture can blend in what lies beside it. The software renderer's
 * filter stays inside the part. */
int screen_filters_across_parts(lua_State *L) {
    const struct texture *texture = check_own_object(L, 2, &texture_class);
    SDL_ScaleMode mode = SDL_ScaleModeNearest;
    SDL_GetTextureScaleMode(texture->texture, &mode);
    lua_pushboolean(L,
                    mode != SDL_ScaleModeNearest && !is_software(texture->object.screen->renderer));
    return 1;
}
