/* Images that a script's loader makes, or takes cells from. */
#include "base/array.h"
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "bind/types/image.h"
#include "types/image/image.h"

#include <limits.h>

/* What ctx:image returns. The bytes stay in their string, which its user value lists. */
struct script_pixels {
    struct object object;
    struct pixels view;
};

static const struct class script_pixels_class = {
    .name = "an image's pixels",
    .size = sizeof(struct script_pixels),
    .has_user_value = true,
    .metamethods = (const struct binding[]){{0}},
};

static int new_pixels(struct call *call) {
    lua_State *L = call->L;
    struct pixels view = {
        .width = check_integer(L, 1, "the width", 1, INT_MAX),
        .height = check_integer(L, 2, "the height", 1, INT_MAX),
    };
    if (lua_type(L, 3) != LUA_TSTRING)
        misuse(L, "the pixels must be a string, not %s", luaL_typename(L, 3));
    if (!pixels_check_size(view.width, view.height, manager_limits(call->manager)->image_pixels,
                           "ctx:image", &call->error))
        return push_failure(L, &call->error);
    view.buffer.bytes = (uint8_t *)lua_tolstring(L, 3, &view.buffer.size);
    if (view.buffer.size != pixels_count(&view) * PIXEL_BYTES) {
        text_add(&call->text, "%d x %d pixels are %zu bytes of RGBA, not %zu", view.width,
                 view.height, pixels_count(&view) * PIXEL_BYTES, view.buffer.size);
        misuse(L, "%s", call->text.failed ? "wrong number of pixels" : call->text.chars);
    }
    struct script_pixels *made = object_new(L, &script_pixels_class);
    lua_createtable(L, 1, 0);
    lua_pushvalue(L, 3);
    lua_rawseti(L, -2, 1);
    lua_setuservalue(L, -2);
    made->view = view;
    return 1;
}

static int finish_image(struct call *call) {
    lua_State *L = call->L;
    const struct script_pixels *made = object_test(L, 1, &script_pixels_class);
    if (!made && !object_test(L, 1, &handle_class)) {
        lua_pushboolean(L, false);
        return 1;
    }
    const struct bitmap *bitmap = made ? NULL : check_bitmap(call, 1);
    struct load *load = check_running_load(call);
    struct pixels copy;
    bool copied = made ? pixels_crop(&copy, &made->view, pixels_area(&made->view), &call->error)
                       : bitmap_crop(&copy, bitmap, bitmap_area(bitmap), NULL, &call->error);
    if (copied && !image_hand_over(load, &copy))
        error_move(&call->error, load_error(load));
    return push_result(call, call->error.code == ERROR_NONE);
}

static int is_pixels(lua_State *L) {
    lua_pushboolean(L, object_test(L, 1, &script_pixels_class) != NULL);
    return 1;
}

static int finish_image_file(struct call *call) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(call->L, 1, &size);
    struct load *load = check_running_load(call);
    return push_load_result(call, load, image_hand_over_bytes(load, bytes, size));
}

/* image_cell(image, index): x, y, w, h, ox and oy of an atlas's cell; nothing if it has none. */
static int image_cell(struct call *call) {
    size_t index = (size_t)check_integer(call->L, 2, "the index", 1, INT_MAX);
    const struct image *image = resource_data(check_loaded(call, 1, "image"));
    if (index > image->atlas.count)
        return 0;
    struct cell cell = image->atlas.cells[index - 1];
    const int numbers[] = {cell.x, cell.y, cell.w, cell.h, cell.ox, cell.oy};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        lua_pushinteger(call->L, numbers[i]);
    return COUNT_OF(numbers);
}

const struct binding script_image_bindings[] = {
    {"new_pixels", .guarded = new_pixels},     {"is_pixels", .bare = is_pixels},
    {"finish_image", .guarded = finish_image}, {"finish_image_file", .guarded = finish_image_file},
    {"image_cell", .guarded = image_cell},     {0},
};
