#include "bind/types/imageset.h"

#include "bind/handles/handle.h"
#include "types/image/imageset.h"

#include <limits.h>

void push_frame(lua_State *L, struct resource *image, struct cell cell, double duration,
                bool flip_x) {
    lua_createtable(L, 0, 9);
    push_borrowed(L, image);
    lua_setfield(L, -2, "image");
    set_integer(L, "x", cell.x);
    set_integer(L, "y", cell.y);
    set_integer(L, "w", cell.w);
    set_integer(L, "h", cell.h);
    set_integer(L, "ox", cell.ox);
    set_integer(L, "oy", cell.oy);
    set_number(L, "duration", duration);
    set_boolean(L, "flip_x", flip_x);
}

static const struct imageset *check_imageset(struct call *call) {
    return resource_data(check_loaded(call, 1, "imageset"));
}

int imageset_length(struct call *call) {
    lua_pushinteger(call->L, (lua_Integer)check_imageset(call)->count);
    return 1;
}

static int frame(struct call *call) {
    const struct imageset *set = check_imageset(call);
    if (set->count == 0)
        misuse(call->L, "the imageset has no frames: a cell of %d x %d does not fit in its image",
               set->grid.width, set->grid.height);
    int last = set->count < INT_MAX ? (int)set->count : INT_MAX;
    int number = check_integer(call->L, 2, "the frame number", 1, last);
    push_frame(call->L, set->image, imageset_cell(set, (size_t)number - 1), 0, false);
    return 1;
}

const struct binding imageset_methods[] = {
    {"frame", .guarded = frame},
    {0},
};
