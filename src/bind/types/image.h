/* The methods of an image's handle. */
#pragma once

#include "bind/call.h"

struct pixels;

extern const struct binding image_methods[];

/* Guarded. Those of the image at `index`, as check_loaded gives it. */
struct pixels *check_pixels(struct call *call, int index);
