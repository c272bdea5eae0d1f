/* A copy of a list of resources. A binding takes one before it makes Lua values of them, because
 * any Lua allocation can run a finalizer that changes the original. */
#pragma once

#include "bind/call.h"

struct snapshot {
    struct resource **resources;
    size_t count, capacity;
};

/* The call owns it. These two raise if memory runs out. */
struct snapshot *snapshot_new(struct call *call);
void snapshot_add(struct call *call, struct snapshot *snapshot, struct resource *resource);

/* Pushes a list of borrowed handles. */
void push_snapshot(lua_State *L, const struct snapshot *snapshot);
