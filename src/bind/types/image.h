/* The methods of an image's handle. */
#pragma once

#include "bind/call.h"

struct bitmap;

extern const struct binding image_methods[];

/* Guarded. That of the image at `index`, as check_loaded gives it. */
struct bitmap *check_bitmap(struct call *call, int index);
