#include "bind/types/image.h"

#include "bind/handles/handle.h"
#include "bind/types/drawing.h"
#include "core/resource.h"
#include "types/image/draw.h"
#include "types/image/image.h"
#include "types/image/save.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct bitmap *bitmap_of(const struct resource *resource) {
    return &((struct image *)resource_data(resource))->bitmap;
}

struct bitmap *check_bitmap(struct call *call, int index) {
    return bitmap_of(check_loaded(call, index, "image"));
}

static struct resource *check_writable(struct call *call) {
    struct resource *resource = check_loaded(call, 1, "image");
    if (!((struct image *)resource_data(resource))->writable)
        misuse(call->L, "this image is shared and read-only; paste it into a blank one, made with "
                        "the params width and height");
    return resource;
}

static void note_write(lua_State *L, struct resource *resource) {
    resource_written(resource);
    drawing_note_write(L, resource);
}

/* The pixel that the arguments `x` and `y` name. */
static struct rectangle check_position(lua_State *L, const struct bitmap *bitmap) {
    int x = check_integer(L, 2, "x", 0, bitmap->width - 1);
    int y = check_integer(L, 3, "y", 0, bitmap->height - 1);
    return (struct rectangle){x, y, 1, 1};
}

static int size(struct call *call) {
    const struct bitmap *bitmap = check_bitmap(call, 1);
    lua_pushinteger(call->L, bitmap->width);
    lua_pushinteger(call->L, bitmap->height);
    return 2;
}

static int pixel(struct call *call) {
    const struct bitmap *bitmap = check_bitmap(call, 1);
    uint8_t rgba[PIXEL_BYTES];
    bitmap_expand(bitmap, check_position(call->L, bitmap), rgba);
    for (int i = 0; i < PIXEL_BYTES; i++)
        lua_pushinteger(call->L, rgba[i]);
    return PIXEL_BYTES;
}

static void free_copy(void *copy) {
    pixels_release(copy);
    free(copy);
}

/* That area as RGBA, good until the call ends. False if memory ran out. */
static bool view_as_rgba(struct call *call, const struct bitmap *bitmap, struct rectangle area,
                         struct pixels *view) {
    if (!bitmap_is_compact(bitmap) && area.w == bitmap->width && area.h == bitmap->height) {
        *view = bitmap_colors(bitmap);
        return true;
    }
    struct pixels *copy = call->owned = calloc(1, sizeof *copy);
    if (!copy)
        return fail_out_of_memory(&call->error);
    call->free_owned = free_copy;
    bool copied = bitmap_crop(copy, bitmap, area, NULL, &call->error);
    *view = *copy;
    return copied;
}

static int all_pixels(struct call *call) {
    lua_State *L = call->L;
    const struct bitmap *bitmap = check_bitmap(call, 1);
    struct rectangle area = bitmap_area(bitmap);
    if (!lua_isnoneornil(L, 2)) {
        area = check_position(L, bitmap);
        area.w = check_integer(L, 4, "the width", 0, bitmap->width - area.x);
        area.h = check_integer(L, 5, "the height", 0, bitmap->height - area.y);
    }
    struct pixels view = {0};
    if (!view_as_rgba(call, bitmap, area, &view))
        misuse(L, "not enough memory");
    lua_pushlstring(L, (const char *)view.buffer.bytes, view.buffer.size);
    return 1;
}

static void turn_to_rgba(struct call *call, struct content *content) {
    struct image *image = content->data;
    size_t old_bytes = image_bytes(image);
    if (!bitmap_turn_to_rgba(&image->bitmap, &call->error))
        misuse(call->L, "not enough memory");
    old_bytes += content_unshare(content);
    image_stop_sharing(image);
    content_resize(content, content->bytes - old_bytes + image_bytes(image));
}

static int pointer(struct call *call) {
    struct content *content = resource_data_content(check_loaded(call, 1, "image"));
    struct image *image = content->data;
    if (bitmap_is_compact(&image->bitmap))
        turn_to_rgba(call, content);
    struct pixels pixels = bitmap_colors(&image->bitmap);
    lua_pushlightuserdata(call->L, pixels.buffer.bytes);
    lua_pushinteger(call->L, (lua_Integer)pixels_pitch(&pixels));
    return 2;
}

static int save(struct call *call) {
    const struct bitmap *bitmap = check_bitmap(call, 1);
    const char *path = check_string(call->L, 2, "the path");
    struct pixels view = {0};
    return push_result(call, view_as_rgba(call, bitmap, bitmap_area(bitmap), &view) &&
                                 save_png(&view, path, &call->error));
}

static int set_pixel(struct call *call) {
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    struct resource *resource = check_writable(call);
    struct rectangle at = check_position(call->L, bitmap_of(resource));
    uint8_t rgba[PIXEL_BYTES] = {[ALPHA] = 255};
    for (int i = 0; i < PIXEL_BYTES; i++)
        if (i != ALPHA || !lua_isnoneornil(call->L, 4 + i))
            rgba[i] = (uint8_t)check_integer(call->L, 4 + i, channels[i], 0, 255);
    struct pixels pixels = bitmap_colors(bitmap_of(resource));
    memcpy(pixels_at(&pixels, at.x, at.y), rgba, PIXEL_BYTES);
    note_write(call->L, resource);
    return 0;
}

static int check_field(lua_State *L, int table, const char *key, int lowest) {
    lua_getfield(L, table, key);
    const char *what = lua_pushfstring(L, "the frame's %s", key);
    int value = check_integer(L, lua_gettop(L) - 1, what, lowest, INT_MAX);
    lua_pop(L, 2);
    return value;
}

/* A sprite's origin may lie between pixels, so this takes the nearest. */
static int check_offset(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    double value = floor(check_number(L, lua_gettop(L), "a frame's offset") + 0.5);
    lua_pop(L, 1);
    return (int)fmin(fmax(value, INT_MIN), INT_MAX);
}

/* Reads the frame at `index`, and puts its image in its place. */
static struct cell check_frame(lua_State *L, int index, bool *flip_x) {
    struct cell cell = {
        check_field(L, index, "x", INT_MIN), check_field(L, index, "y", INT_MIN),
        check_field(L, index, "w", 0),       check_field(L, index, "h", 0),
        check_offset(L, index, "ox"),        check_offset(L, index, "oy"),
    };
    lua_getfield(L, index, "flip_x");
    *flip_x = lua_toboolean(L, -1);
    lua_getfield(L, index, "image");
    lua_replace(L, index);
    return cell;
}

static int paste(struct call *call) {
    lua_State *L = call->L;
    int64_t x = check_integer(L, 3, "x", INT_MIN, INT_MAX);
    int64_t y = check_integer(L, 4, "y", INT_MIN, INT_MAX);
    struct cell part = {.w = INT_MAX, .h = INT_MAX};
    bool flip_x = false;
    if (lua_istable(L, 2)) {
        part = check_frame(L, 2, &flip_x);
    } else if (!lua_isnoneornil(L, 5)) {
        part.x = check_integer(L, 5, "the source's x", INT_MIN, INT_MAX);
        part.y = check_integer(L, 6, "the source's y", INT_MIN, INT_MAX);
        part.w = check_integer(L, 7, "the width", 0, INT_MAX);
        part.h = check_integer(L, 8, "the height", 0, INT_MAX);
    }
    const struct bitmap *source = check_bitmap(call, 2);
    struct resource *target = check_writable(call);
    bool drawn =
        draw_bitmap(bitmap_of(target), x + part.ox, y + part.oy, source,
                    (struct rectangle){part.x, part.y, part.w, part.h}, flip_x, &call->error);
    if (drawn)
        note_write(L, target);
    return push_result(call, drawn);
}

const struct binding image_methods[] = {
    {"size", .guarded = size},         {"pixel", .guarded = pixel},
    {"pixels", .guarded = all_pixels}, {"pointer", .guarded = pointer},
    {"save", .guarded = save},         {"set_pixel", .guarded = set_pixel},
    {"paste", .guarded = paste},       {0},
};
