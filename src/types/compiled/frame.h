/* The zstd frames inside a compiled image. */
#pragma once

#include "base/binary.h"
#include "base/buffer.h"
#include "base/error.h"

/* Adds a frame of these bytes. With `for_speed` it is a little larger, and quicker to unpack. A
 * failure sticks in `out`. */
void frame_add(struct text *out, const void *bytes, size_t size, bool for_speed);

/* Takes a frame that must hold `size` bytes. `pool` is as for buffer_take. */
bool frame_take(struct cursor *from, struct pool *pool, size_t size, struct buffer *bytes,
                struct error *error);
