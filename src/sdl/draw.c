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

/* SDL turns a box about its centre, so that is what moves. */
static void draw_box(const struct texture *texture, SDL_Rect part, bool is_mirrored,
                     const struct placement *at) {
    double x = part.w / 2.0, y = part.h / 2.0;
    place(at, &x, &y);
    double width = fabs(part.w * at->sx), height = fabs(part.h * at->sy);
    double left = x - width / 2, top = y - height / 2;
    if (!(fabs(left) + fabs(top) + width + height < FARTHEST))
        return;
    SDL_FRect box = {snapped(left), snapped(top), (float)width, (float)height};
    double degrees = snapped(fmod(at->angle * 180 / M_PI, 360));
    int flips = ((at->sx < 0) != is_mirrored ? SDL_FLIP_HORIZONTAL : 0) |
                (at->sy < 0 ? SDL_FLIP_VERTICAL : 0);

    const struct screen *screen = texture->object.screen;
    if ((flips || degrees != 0) && is_too_large_to_turn(screen->renderer, box))
        return;
    SDL_SetTextureColorMod(texture->texture, screen->tint.r, screen->tint.g, screen->tint.b);
    SDL_SetTextureAlphaMod(texture->texture, screen->tint.a);
    SDL_RenderCopyExF(screen->renderer, texture->texture, &part, &box, degrees, NULL,
                      (SDL_RendererFlip)flips);
}

/* SDL's software renderer keeps a triangle's area, in half pixels, times a place in the texture in
 * an int. If that overflowed, it would read outside the texture. */
static bool is_too_large_to_shear(SDL_Renderer *renderer, SDL_Rect part,
                                  const SDL_Vertex *corners) {
    float scale = 1;
    SDL_RenderGetScale(renderer, &scale, NULL);
    SDL_FPoint a = corners[0].position, b = corners[1].position, c = corners[2].position;
    double width = 2 * scale * (fabsf(b.x - a.x) + fabsf(c.x - a.x)) + 2;
    double height = 2 * scale * (fabsf(b.y - a.y) + fabsf(c.y - a.y)) + 2;
    return width * height * (SDL_max(part.x + part.w, part.y + part.h) + 1) > INT_MAX &&
           is_software(renderer);
}

/* Only triangles can be sheared. */
static void draw_triangles(const struct texture *texture, SDL_Rect part, bool is_mirrored,
                           const struct placement *at) {
    const struct screen *screen = texture->object.screen;
    SDL_Vertex corners[4];
    for (int i = 0; i < 4; i++) {
        int across = i & 1 ? part.w : 0, down = i & 2 ? part.h : 0;
        double x = is_mirrored ? part.w - across : across, y = down;
        place(at, &x, &y);
        if (!(fabs(x) + fabs(y) < FARTHEST))
            return;
        corners[i] = (SDL_Vertex){
            {snapped(x), snapped(y)},
            screen->tint,
            {(float)(part.x + across) / texture->width, (float)(part.y + down) / texture->height},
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
        draw_triangles(texture, part, is_mirrored, &at);
    else
        draw_box(texture, part, is_mirrored, &at);
    return 0;
}
