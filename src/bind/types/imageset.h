/* The methods of an imageset's handle, and frames. */
#pragma once

#include "bind/call.h"
#include "types/image/grid.h"

extern const struct binding imageset_methods[];

/* Guarded. `#set`. */
int imageset_length(struct call *call);

/* Guarded. Pushes a new frame that shows `cell` of `image`; `duration` is in seconds. */
void push_frame(lua_State *L, struct resource *image, struct cell cell, double duration,
                bool flip_x);
