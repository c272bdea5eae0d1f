/* Looking at the cache without changing it. */
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/members.h"
#include "bind/handles/snapshot.h"
#include "bind/manager/manager.h"
#include "core/reload.h"

#include <string.h>

static void set_counts(lua_State *L, size_t live, size_t orphans, size_t bytes) {
    set_integer(L, "live", (lua_Integer)live);
    set_integer(L, "orphans", (lua_Integer)orphans);
    set_integer(L, "bytes", (lua_Integer)bytes);
}

static int stats(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    if (manager_is_at_safe_point(call->manager))
        reload_gather_due(cache);
    size_t live = 0;
    size_t orphans = 0;
    lua_newtable(L);
    lua_newtable(L);
    LIST_EACH (at, &cache->types) {
        const struct type *type = CONTAINER_OF(at, struct type, in_cache);
        lua_newtable(L);
        live += type->live;
        orphans += type->orphans;
        set_counts(L, type->live, type->orphans, type->bytes);
        lua_setfield(L, -2, type->name);
    }
    lua_setfield(L, -2, "types");
    set_counts(L, live, orphans, cache->stats.bytes);
    set_integer(L, "loading", (lua_Integer)cache->loads.count[VIEW_CURRENT]);
    set_integer(L, "reloading", (lua_Integer)cache->batches.open_count);
    set_integer(L, "peak_bytes", (lua_Integer)cache->stats.peak_bytes);
    set_boolean(L, "over_budget", cache_is_over_budget(cache));
    set_integer(L, "hits", (lua_Integer)cache->stats.hits);
    set_integer(L, "misses", (lua_Integer)cache->stats.misses);
    set_integer(L, "revivals", (lua_Integer)cache->stats.revivals);
    set_integer(L, "evictions", (lua_Integer)cache->stats.evictions);
    return 1;
}

/* Of one type, or of all for NULL. */
static struct snapshot *list_present(struct call *call, const struct type *type) {
    const struct cache *cache = &call->manager->cache;
    struct snapshot *snapshot = snapshot_new(call);
    for (struct resource *at = resource_after(cache, NULL); at; at = resource_after(cache, at))
        if (at->counts.standing != STANDING_ABSENT && (!type || at->type == type))
            snapshot_add(call, snapshot, at);
    return snapshot;
}

static void push_summary(lua_State *L, const struct resource *resource, double now) {
    bool is_idle = resource->counts.standing == STANDING_ORPHAN && !resource->idle.needs_stamp;
    lua_createtable(L, 0, 7);
    set_string(L, "id", resource->id);
    set_string(L, "type", resource->type->name);
    set_string(L, "name", resource->name);
    set_string(L, "state", state_names[resource_slot(resource)->state]);
    set_integer(L, "refcount", resource_references(resource));
    set_integer(L, "bytes", (lua_Integer)resource_bytes(resource));
    set_number(L, "idle", is_idle ? now - resource->idle.last_use.time : 0);
}

static int resources(struct call *call) {
    double now = idle_now(&call->manager->cache);
    const struct snapshot *snapshot = list_present(call, NULL);
    lua_createtable(call->L, (int)snapshot->count, 0);
    for (size_t i = 0; i < snapshot->count; i++) {
        push_summary(call->L, snapshot->resources[i], now);
        lua_rawseti(call->L, -2, (int)i + 1);
    }
    return 1;
}

static int handles_of_type(struct call *call) {
    const struct type *type =
        type_find(&call->manager->cache, check_string(call->L, 1, "the type"));
    bool has_any = type && (type->live > 0 || type->orphans > 0 ||
                            call->manager->cache.loads.count[VIEW_CURRENT] > 0);
    push_snapshot(call->L, has_any ? list_present(call, type) : snapshot_new(call));
    return 1;
}

static int find(struct call *call) {
    const char *id = check_string(call->L, 1, "the id");
    struct resource *resource = resource_find(&call->manager->cache, id, strlen(id));
    if (!resource || resource->counts.standing == STANDING_ABSENT)
        return 0;
    push_borrowed(call->L, resource);
    return 1;
}

/* Pushes a list of the strings in `text`, each of which ends with a zero byte. */
static void push_strings(lua_State *L, const struct text *text) {
    lua_newtable(L);
    for (size_t at = 0; at < text->length; at += strlen(text->chars + at) + 1) {
        lua_pushstring(L, text->chars + at);
        lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
    }
}

static int holders(struct call *call) {
    lua_State *L = call->L;
    const struct resource *resource = check_handle(L, 1, NULL)->reference.resource;
    double now = idle_now(&call->manager->cache);
    uint32_t unlabelled[] = {resource->counts.holders[HOLDER_HANDLE],
                             resource->counts.holders[HOLDER_ANIMATOR]};
    LIST_EACH (at, &resource->labels) {
        const struct label *label = CONTAINER_OF(at, struct label, in_resource);
        text_add_bytes(&call->text, label->text, strlen(label->text) + 1);
        unlabelled[label->holder]--;
    }
    struct snapshot *dependents = snapshot_new(call);
    LIST_EACH (at, &resource->node.dependents)
        if (edge_owner(edge_from_dependents(at), VIEW_CURRENT))
            snapshot_add(call, dependents, edge_owner(edge_from_dependents(at), VIEW_CURRENT));

    push_summary(L, resource, now);
    set_integer(L, "handles", unlabelled[HOLDER_HANDLE]);
    set_integer(L, "animators", unlabelled[HOLDER_ANIMATOR]);
    push_snapshot(L, dependents);
    lua_setfield(L, -2, "dependents");
    push_strings(L, &call->text);
    lua_setfield(L, -2, "labels");
    return 1;
}

static int names_used(struct call *call) {
    const struct content *content =
        check_handle(call->L, 1, NULL)->reference.resource->current.content;
    if (content)
        watch_list(&content->watches, check_topic_kind(call->L, 2), &call->text);
    if (call->text.failed) {
        fail_out_of_memory(&call->error);
        return push_failure(call->L, &call->error);
    }
    push_strings(call->L, &call->text);
    return 1;
}

const struct binding inspect_bindings[] = {
    {"stats", .guarded = stats},
    {"resources", .guarded = resources},
    {"handles_of_type", .guarded = handles_of_type},
    {"find", .guarded = find},
    {"holders", .guarded = holders},
    {"names_used", .guarded = names_used},
    {0},
};
