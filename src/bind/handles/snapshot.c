#include "bind/handles/snapshot.h"

#include "base/array.h"
#include "bind/handles/handle.h"

#include <stdlib.h>

static void snapshot_free(void *snapshot) {
    free(((struct snapshot *)snapshot)->resources);
    free(snapshot);
}

struct snapshot *snapshot_new(struct call *call) {
    call->owned = calloc(1, sizeof(struct snapshot));
    call->free_owned = snapshot_free;
    if (!call->owned)
        misuse(call->L, "out of memory");
    return call->owned;
}

void snapshot_add(struct call *call, struct snapshot *snapshot, struct resource *resource) {
    struct resource **resources = array_reserve(snapshot->resources, &snapshot->capacity,
                                                snapshot->count + 1, sizeof(struct resource *));
    if (!resources)
        misuse(call->L, "out of memory");
    snapshot->resources = resources;
    resources[snapshot->count++] = resource;
}

void push_snapshot(lua_State *L, const struct snapshot *snapshot) {
    lua_createtable(L, (int)snapshot->count, 0);
    for (size_t i = 0; i < snapshot->count; i++) {
        push_borrowed(L, snapshot->resources[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
}
