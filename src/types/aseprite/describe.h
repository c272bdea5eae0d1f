/* All of an Aseprite file but its pixels. Any thread may call. */
#pragma once

#include "types/aseprite/chunks.h"

struct json_t;

/* An object with `durations`, in milliseconds for each frame, and `meta`, which is laid out as in
 * Aseprite's JSON export. The caller frees it. NULL on failure. */
struct json_t *ase_describe(struct ase_input input);
