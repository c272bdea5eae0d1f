/* Drives Lua's collector. A dropped handle is only a few bytes to Lua, so Lua would let gigabytes
 * of native memory pile up behind such handles before it looked for them.
 *
 * A call that blocks may collect in full. Inside `update` the collector works only in slices. A
 * collector that the game has stopped is left alone. */
#pragma once

#include "bind/call.h"

#include <stdint.h>

struct collector {
    uint64_t loads_seen, bytes_seen; /* the cache's totals, at the last collector_after_call */
    size_t survived; /* the fewest native bytes there have been since dropped handles were sought */
    uint64_t dropped_bytes; /* of the Lua values let go of since memory was last returned */
    bool is_in_frame;
    bool is_seeking;          /* a cycle in slices is under way */
    int game_step_multiplier; /* to put back after the frame; 0 if it was not changed */
};

extern const struct binding collector_bindings[];

/* Steps the collector for the loads that have ended since the last call. If native memory has
 * doubled, it collects in full and sweeps. Needs a safe point. */
void collector_after_call(struct manager *manager);

/* For `collect` and `close`: hands unused memory back to the system. If large Lua values have been
 * let go of, it collects in full first. */
void collector_return_memory(struct manager *manager);
