#include "bind/manager/collector.h"

#include "bind/manager/manager.h"
#include "core/resource.h"
#include "os/clock.h"
#include "os/pages.h"

#include <math.h>

enum {
    LEAST_GROWTH = 64 << 20, /* of native bytes, for a full collection */
    /* Lua 5.4 does a large step all at once, so steps are cut up and timed. */
    SLICE_KB = 16,
    STEP_MICROSECONDS = 250,
    /* Lua 5.4's default is 100, at which a single step sweeps 50,000 objects. */
    FRAME_STEP_MULTIPLIER = 4,
    SMALL_HEAP = 4 << 20, /* Lua collects this much in about a frame's time */
    /* A value's `bytes` is the size of its files, and its tables can take this much more. */
    TABLE_BYTES_PER_BYTE = 32,
};

/* In seconds. With less, a `frame_time` of 0 would let loading outrun the collector. */
#define LEAST_SLICE 0.001

/* The answer is also "no" inside a finalizer, where a step would run finalizers within it. */
static bool is_running(lua_State *L) {
    return lua_gc(L, LUA_GCISRUNNING, 0) == 1;
}

static size_t heap_bytes(lua_State *L) {
    return (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
}

static size_t growth(struct manager *manager) {
    size_t bytes = manager->cache.stats.bytes;
    if (bytes < manager->collector.survived)
        manager->collector.survived = bytes;
    return bytes - manager->collector.survived;
}

static void end_search(struct manager *manager) {
    manager->collector.is_seeking = false;
    manager->collector.survived = manager->cache.stats.bytes;
}

/* ---- In calls that block ---- */

static void step(lua_State *L, void *context) {
    uint64_t kilobytes = *(const uint64_t *)context / 1024 + 1;
    double deadline = clock_seconds() + STEP_MICROSECONDS * 1e-6;
    do {
        int slice = kilobytes < SLICE_KB ? (int)kilobytes : SLICE_KB;
        bool ended_a_cycle = lua_gc(L, LUA_GCSTEP, slice) != 0;
        kilobytes = ended_a_cycle ? 0 : kilobytes - (uint64_t)slice;
    } while (kilobytes > 0 && clock_seconds() < deadline);
}

/* In generational mode, steps never reach an old handle. */
static void collect(lua_State *L, void *context) {
    (void)context;
    lua_gc(L, LUA_GCCOLLECT, 0);
}

void collector_after_call(struct manager *manager) {
    struct collector *collector = &manager->collector;
    struct cache *cache = &manager->cache;
    size_t grown = growth(manager);
    if (collector->loads_seen == cache->loads.ended)
        return;
    uint64_t new_bytes = cache->loads.bytes - collector->bytes_seen;
    collector->loads_seen = cache->loads.ended;
    collector->bytes_seen = cache->loads.bytes;
    if (collector->is_in_frame || !is_running(manager->call->L))
        return;

    bool in_full = grown >= LEAST_GROWTH && grown >= collector->survived;
    call_protected(manager, in_full ? collect : step, &new_bytes, NULL);
    cache->sweeps.is_due = !list_is_empty(&cache->idle.touched);
    safe_point_run(cache);
    if (in_full)
        end_search(manager);
}

void collector_return_memory(struct manager *manager) {
    lua_State *L = manager->call->L;
    size_t heap = is_running(L) ? heap_bytes(L) : 0;
    if (heap >= SMALL_HEAP && manager->collector.dropped_bytes * TABLE_BYTES_PER_BYTE >= heap)
        call_protected(manager, collect, NULL, NULL);
    manager->collector.dropped_bytes = 0;
    pages_return_unused();
}

/* ---- In `update` ---- */

/* Lua 5.4's generational mode cannot reach an old handle in slices, so it has to be left. Going
 * back to it is a full collection, which only a small heap has time for. Returns whether that was
 * done. */
static bool leave_generational_mode(lua_State *L) {
#ifdef LUA_GCGEN
    if (lua_gc(L, LUA_GCINC, 0, 0, 0) == LUA_GCGEN && heap_bytes(L) < SMALL_HEAP)
        return lua_gc(L, LUA_GCGEN, 0, 0) == LUA_GCINC;
#endif
    (void)L;
    return false;
}

static void seek_until(lua_State *L, void *deadline) {
    bool has_ended = leave_generational_mode(L);
    while (!has_ended) {
        has_ended = lua_gc(L, LUA_GCSTEP, 0) != 0;
        if (!has_ended && clock_seconds() >= *(const double *)deadline)
            return;
    }
    end_search(call_manager(L));
}

/* A cycle costs in proportion to Lua's heap, so one is begun when native memory has grown by as
 * much as that. It gets half of the frame, and more the further it falls behind. */
static int begin_frame(struct call *call) {
    lua_State *L = call->L;
    struct collector *collector = &call->manager->collector;
    double frame_time = check_number(L, 1, "the frame's time");
    collector->is_in_frame = true;
    if (!is_running(L))
        return 0;
    if (LUA_VERSION_NUM >= 504 && !collector->game_step_multiplier)
        collector->game_step_multiplier = lua_gc(L, LUA_GCSETSTEPMUL, FRAME_STEP_MULTIPLIER) | 1;
    size_t allowed = heap_bytes(L) + collector->survived / 4, grown = growth(call->manager);
    collector->is_seeking |= grown >= allowed;
    if (collector->is_seeking) {
        double share = fmin(fmax((double)grown / (double)allowed / 2, 0.5), 1);
        double deadline = clock_seconds() + fmax(frame_time * share, LEAST_SLICE);
        call_protected(call->manager, seek_until, &deadline, NULL);
    }
    return 0;
}

/* It is bare, because a callback may have closed the manager. */
static int end_frame(lua_State *L) {
    struct collector *collector = &call_manager(L)->collector;
    if (collector->game_step_multiplier)
        lua_gc(L, LUA_GCSETSTEPMUL, collector->game_step_multiplier);
    collector->game_step_multiplier = 0;
    collector->is_in_frame = false;
    return 0;
}

const struct binding collector_bindings[] = {
    {"begin_frame", .guarded = begin_frame},
    {"end_frame", .bare = end_frame},
    {0},
};
