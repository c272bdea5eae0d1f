#include "bind/manager/manager.h"

#include "core/notice.h"
#include "core/reload.h"
#include "core/resource.h"
#include "core/schedule.h"
#include "core/sweep.h"
#include "core/tags.h"
#include "os/clock.h"

static void log_warning(lua_State *L, void *notice) {
    push_hook(L, "warn");
    lua_pushstring(L, ((const struct notice *)notice)->message);
    lua_call(L, 1, 0);
}

void manager_end_outermost_call(struct manager *manager) {
    struct cache *cache = &manager->cache;
    safe_point_run(cache);
    collector_after_call(manager);
    struct link warnings;
    list_take_all(&warnings, &cache->notices.log);
    for (struct notice *notice; (notice = notice_take(&warnings));) {
        call_protected(manager, log_warning, notice, NULL);
        notice_free(notice);
    }
}

static struct cache *check_safe_point(struct call *call) {
    if (!manager_is_at_safe_point(call->manager))
        misuse(call->L, "update and wait cannot be called from a loader or a hook");
    return &call->manager->cache;
}

static int refresh(struct call *call) {
    struct cache *cache = check_safe_point(call);
    double deadline = check_number(call->L, 1, "the deadline");
    bool is_new_frame = lua_toboolean(call->L, 2);
    cache->idle.frame += is_new_frame;
    sweep_unwanted(cache);
    reload_advance(cache, deadline, is_new_frame);
    return 0;
}

static int pump(struct call *call) {
    struct cache *cache = check_safe_point(call);
    double deadline = check_number(call->L, 1, "the deadline");
    lua_pushboolean(call->L, schedule_pump(cache, deadline, lua_toboolean(call->L, 2)));
    return 1;
}

static int sweep(struct call *call) {
    call->manager->cache.sweeps.is_due = true;
    return 0;
}

static int collect(struct call *call) {
    struct cache *cache = &call->manager->cache;
    struct freed freed = {0};
    if (manager_is_at_safe_point(call->manager)) {
        freed = sweep_all(cache);
        collector_return_memory(call->manager);
    } else {
        cache->sweeps.of_all_due = true;
    }
    lua_pushinteger(call->L, (lua_Integer)freed.count);
    lua_pushinteger(call->L, (lua_Integer)freed.bytes);
    return 2;
}

static int close_cache(struct call *call) {
    call->manager->cache.closing = true;
    return 0;
}

int manager_close(lua_State *L) {
    return call_manager(L)->is_open ? call_guarded(L, close_cache) : 0;
}

static bool is_told(const struct cache *cache) {
    return list_is_empty(&cache->notices.due) && list_is_empty(&cache->notices.events);
}

static int has_news(lua_State *L) {
    const struct manager *manager = call_manager(L);
    lua_pushboolean(L, manager->is_open && !is_told(&manager->cache));
    return 1;
}

static int has_changes(lua_State *L) {
    const struct manager *manager = call_manager(L);
    lua_pushboolean(L, manager->is_open && reload_has_changes(&manager->cache));
    return 1;
}

static int is_at_rest(lua_State *L) {
    const struct manager *manager = call_manager(L);
    const struct cache *cache = &manager->cache;
    lua_pushboolean(L, !manager->is_open ||
                           (cache->loads.count[VIEW_CURRENT] == 0 && reload_is_over(cache) &&
                            list_is_empty(&cache->notices.due)));
    return 1;
}

/* A resource leaves the queue only once its id is in the list, in case memory runs out. */
static int take_due(struct call *call) {
    struct link *due = &call->manager->cache.notices.due;
    luaL_checktype(call->L, 1, LUA_TTABLE);
    while (!list_is_empty(due)) {
        struct resource *resource = CONTAINER_OF(due->next, struct resource, callback.in_due);
        lua_pushstring(call->L, resource->id);
        lua_rawseti(call->L, 1, (int)lua_rawlen(call->L, 1) + 1);
        list_remove(&resource->callback.in_due);
        resource->callback.is_set = false;
    }
    lua_pushinteger(call->L, (lua_Integer)call->manager->cache.notices.event_count);
    return 1;
}

static int next_event(struct call *call) {
    static const char *const names[] = {"loaded", "failed", "reloaded", "freed"};
    struct notice *notice = notice_take(&call->manager->cache.notices.events);
    if (!notice)
        return 0;
    call->manager->cache.notices.event_count--;
    call->owned = notice;
    call->free_owned = notice_free;
    lua_pushstring(call->L, names[notice->event]);
    lua_pushstring(call->L, notice->id);
    lua_pushstring(call->L, notice->message);
    return 3;
}

enum topic_kind check_topic_kind(lua_State *L, int index) {
    static const char *const names[] = {"file",    "folder",   "id",   "tag",
                                        "patches", "resource", "type", NULL};
    return (enum topic_kind)luaL_checkoption(L, index, NULL, names);
}

static int announce(struct call *call) {
    enum topic_kind kind = check_topic_kind(call->L, 1);
    watch_announce(manager_vfs(call->manager), kind, check_string(call->L, 2, "the topic"));
    return 0;
}

static int set_tag(struct call *call) {
    enum topic_kind kind = check_topic_kind(call->L, 1);
    const char *tag = check_string(call->L, 2, "the tag");
    if (!tags_set(&call->manager->cache, kind, tag, lua_toboolean(call->L, 3)))
        misuse(call->L, "out of memory");
    return 0;
}

static int is_nested(lua_State *L) {
    lua_pushboolean(L, call_manager(L)->depth > 0);
    return 1;
}

static int now(lua_State *L) {
    lua_pushnumber(L, clock_seconds());
    return 1;
}

const struct binding manager_bindings[] = {
    {"refresh", .guarded = refresh},
    {"pump", .guarded = pump},
    {"sweep", .guarded = sweep},
    {"collect", .guarded = collect},
    {"close", .bare = manager_close},
    {"has_news", .bare = has_news},
    {"has_changes", .bare = has_changes},
    {"is_at_rest", .bare = is_at_rest},
    {"take_due", .guarded = take_due},
    {"next_event", .guarded = next_event},
    {"announce", .guarded = announce},
    {"set_tag", .guarded = set_tag},
    {"is_nested", .bare = is_nested},
    {"now", .bare = now},
    {"protect", .bare = call_with_traceback},
    {0},
};
