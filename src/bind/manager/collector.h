/* Tells Lua's collector of native memory. A dropped handle is a few bytes to Lua, which would let
 * gigabytes pile up behind such handles before it looked at them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct manager;

struct collector {
    uint64_t loads_told, bytes_told;
    size_t survived; /* the fewest bytes there have been since the last full collection */
};

/* Steps the collector for the loads since the last call. If native bytes have grown much, collects
 * in full and sweeps. Does nothing while the collector is stopped. Needs a safe point. */
void collector_tell(struct manager *manager);
