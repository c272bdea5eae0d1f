/* The userdata behind a manager, and the indices of its state table. */
#pragma once

#include "bind/handles/record.h"
#include "bind/manager/collector.h"
#include "bind/object.h"
#include "core/cache.h"
#include "vfs/watch.h"

/* The state table also maps each class to its metatable, and each native type to its methods. */
enum state_index {
    SLOT_MANAGER = 1,
    SLOT_HOOKS,
    SLOT_RECORDS, /* the pages of records (record.c) */
    SLOT_RUN_GUARDED,
    SLOT_RUN_PROTECTED,
    SLOT_TRACEBACK,
};

struct manager {
    bool is_open; /* `cache` is gone otherwise, and with it every resource */
    bool traces;
    bool is_reading_clock;
    bool has_alert;    /* see bind/loaders/lookout.c */
    double time;       /* what the script's clock last said */
    struct call *call; /* the innermost guarded one */
    int depth;         /* of guarded calls */
    struct collector collector;
    struct records records;
    struct cache cache;
};

extern const struct binding manager_bindings[];

static inline struct manager *manager_of(struct cache *cache) {
    return CONTAINER_OF(cache, struct manager, cache);
}

static inline struct vfs *manager_vfs(struct manager *manager) {
    return manager->cache.vfs;
}

static inline const struct limits *manager_limits(struct manager *manager) {
    return &manager->cache.limits;
}

/* Whether the running guarded call is the outermost, so that it may free things itself. */
static inline bool manager_is_at_safe_point(const struct manager *manager) {
    return manager->depth == 1;
}

/* The argument at `index`: "file", "id", "tag", "patches", "resource" or "type". */
enum topic_kind check_topic_kind(lua_State *L, int index);

/* What the outermost guarded call does before it returns, short of closing. */
void manager_end_outermost_call(struct manager *manager);

/* A bare binding: the cache closes when the outermost call returns, unless it has closed already.
 */
int manager_close(lua_State *L);
