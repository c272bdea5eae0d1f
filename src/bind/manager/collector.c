#include "bind/manager/collector.h"

#include "base/clock.h"
#include "bind/manager/manager.h"
#include "core/resource.h"

enum {
    LEAST_GROWTH = 64 << 20,
    /* Lua 5.4 pays off a large step all at once, so steps come in slices, against the clock. */
    SLICE_KB = 16,
    STEP_MICROSECONDS = 250,
};

static void step(lua_State *L, void *context) {
    uint64_t kilobytes = *(const uint64_t *)context / 1024 + 1;
    double deadline = clock_seconds() + STEP_MICROSECONDS * 1e-6;
    do {
        int slice = kilobytes < SLICE_KB ? (int)kilobytes : SLICE_KB;
        bool ended_a_cycle = lua_gc(L, LUA_GCSTEP, slice) != 0;
        kilobytes = ended_a_cycle ? 0 : kilobytes - (uint64_t)slice;
    } while (kilobytes > 0 && clock_seconds() < deadline);
}

/* Steps alone do not reach old objects in generational mode. */
static void collect(lua_State *L, void *context) {
    (void)context;
    lua_gc(L, LUA_GCCOLLECT, 0);
}

void collector_tell(struct manager *manager) {
    struct collector *collector = &manager->collector;
    struct cache *cache = &manager->cache;
    if (cache->stats.bytes < collector->survived)
        collector->survived = cache->stats.bytes;
    if (collector->loads_told == cache->loads.ended)
        return;
    uint64_t new_bytes = cache->loads.bytes - collector->bytes_told;
    collector->loads_told = cache->loads.ended;
    collector->bytes_told = cache->loads.bytes;
    /* It also answers "no" inside a finalizer, where a step would nest them. */
    if (lua_gc(manager->call->L, LUA_GCISRUNNING, 0) != 1)
        return;

    size_t growth = cache->stats.bytes - collector->survived;
    bool in_full = growth >= LEAST_GROWTH && growth >= collector->survived;
    call_protected(manager, in_full ? collect : step, &new_bytes, NULL);
    cache->sweeps.is_due = !list_is_empty(&cache->idle.touched);
    safe_point_run(cache);
    if (in_full)
        collector->survived = cache->stats.bytes;
}
