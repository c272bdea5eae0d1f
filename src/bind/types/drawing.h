/* What a back end needs of the core: pixels while they load, and quick answers while it draws.
 *
 * A *visitor* is a Lua function. It is called with an image's record, a loan of its pixels
 * (base/pixel_loan.h), the address of its source, the width, the height and the version. If it
 * returns a number, the image costs that many more bytes. */
#pragma once

#include "bind/call.h"

/* Guarded. `visit_pixels(image, visitor)`. */
int drawing_visit_pixels(struct call *call);

/* Guarded. `set_uploader(visitor or nil, never_drawn)`: no load ends before the visitor has
 * returned a number for each image that it may draw. Returning nothing pauses the load.
 * `never_drawn` is the set of types that draw none of their images. */
int drawing_set_uploader(struct call *call);

/* Bare. `peek_image(value)`: the record of a loaded image, which counts as used; otherwise, or if
 * that takes a guarded call, nothing. */
int drawing_peek_image(lua_State *L);

/* Bare. `shown_frame(value)`: an animator's frame, nil if it shows none or its sprite is loading,
 * and false for all other values. */
int drawing_shown_frame(lua_State *L);

/* Guarded. Clears `is_uploaded` in the image's record. */
void drawing_note_write(lua_State *L, const struct resource *image);
