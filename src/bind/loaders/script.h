/* The core's way into scripts, and the calls with which a script drives its load. */
#pragma once

#include "bind/call.h"
#include "core/cache.h"

extern const struct host script_host;
extern const struct binding script_bindings[];

/* For `host.clock`. */
double read_script_clock(struct cache *cache);

/* If a hook left a message and a code on top of the stack, makes them the error. */
void take_hook_failure(lua_State *L, struct error *error);
