#include "bind/handles/request.h"

#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "core/notice.h"
#include "core/reload.h"
#include "core/schedule.h"
#include "core/settle.h"

static struct resource *check_resource(struct call *call) {
    return check_handle(call->L, 1, NULL)->reference.resource;
}

/* So that no one is handed data that is known to be out of date. */
static void bring_up_to_date(struct cache *cache, struct resource *resource) {
    if (resource->state == STATE_LOADED && resource_error(resource))
        watch_check(&resource->content->watches);
    if (resource->outdated && resource->standing == STANDING_ORPHAN)
        resource_mark_stale(resource, resource->change);
    reload_stale(cache);
}

/* The pin has it tried as if it were held. */
static bool reload_for_caller(struct call *call, struct resource *resource) {
    call_pin(call, resource);
    return reload(resource, &call->error);
}

static int create(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    struct type *type = type_find(cache, check_string(L, 1, "the type"));
    const char *name = check_string(L, 2, "the name");
    const char *params = check_string(L, 3, "the params");
    bool insists = lua_toboolean(L, 4);
    if (!type)
        misuse(L, "no type '%s' is registered", lua_tostring(L, 1));
    struct handle *handle = object_new(L, &handle_class);
    struct resource *resource = cache_identify(cache, type, name, params, &call->error);
    if (!resource || (cache->running && !load_ask_for(cache->running, resource, &call->error)))
        return push_failure(L, &call->error);
    if (manager_is_at_safe_point(call->manager)) {
        bring_up_to_date(cache, resource);
        bool is_superseded = resource->outdated && resource->change == CHANGE_REDEFINED;
        if (insists && is_superseded && !reload_for_caller(call, resource)) {
            fail(&call->error, call->error.code,
                 "%s\n\tso %s, which switches with it, has only old data",
                 error_message(&call->error), resource->id);
            return push_failure(L, &call->error);
        }
    }
    cache_count_request(resource);
    hold(call, &handle->reference, resource, HOLDER_HANDLE);
    return 1;
}

static int start(struct call *call) {
    struct resource *resource = check_resource(call);
    bool has_priority = !lua_isnoneornil(call->L, 2);
    double priority = has_priority ? check_number(call->L, 2, "the priority") : 0;
    bool optional = lua_toboolean(call->L, 3);
    if (!call->manager->cache.running) {
        load_start(resource, priority);
        return 0;
    }
    struct edge *edge = check_dependency(call, resource);
    if (edge->optional && !optional)
        edge->started = false; /* this time a fallback will do */
    edge->optional = optional && (edge->optional || !edge->started);
    load_start_dependency(edge);
    if (has_priority && resource->state == STATE_LOADING)
        load_start(resource, priority);
    return 0;
}

static int await(struct call *call) {
    struct resource *resource = check_resource(call);
    struct edge *edge = load_depend(check_running_load(call), resource, &call->error);
    if (edge)
        load_start_dependency(edge);
    bool must_wait = edge && resource->state == STATE_LOADING;
    if (must_wait)
        load_await_edge(edge);
    lua_pushboolean(call->L, must_wait);
    return 1;
}

/* Only the outermost caller may share an urgency: a nested wait needs one above all others. */
static uint64_t check_urgency(struct call *call) {
    if (lua_isnoneornil(call->L, 2) || !manager_is_at_safe_point(call->manager))
        return schedule_new_urgency(&call->manager->cache);
    return check_size(call->L, 2, "the urgency");
}

static int hurry(struct call *call) {
    uint64_t urgency = check_urgency(call);
    schedule_hurry(check_resource(call), urgency);
    lua_pushinteger(call->L, (lua_Integer)urgency);
    return 1;
}

static int finish(struct call *call) {
    const struct error *error = finish_loading(call, check_resource(call), check_urgency(call));
    if (error)
        return push_failure(call->L, error);
    lua_pushboolean(call->L, true);
    return 1;
}

static int push_error(struct call *call) {
    const struct error *error = resource_error(check_resource(call));
    return error ? push_failure(call->L, error) - 1 : 0;
}

static void retire(void *content) {
    content_retire(content);
}

static void mark_dependents_stale(struct resource *resource) {
    LIST_EACH (at, &resource->dependents) {
        struct resource *dependent = edge_owner(edge_from_dependents(at));
        const struct load *load = load_of(dependent);
        if (dependent && !(load && load->phase == PHASE_RUNNING))
            resource_mark_stale(dependent, CHANGE_REDEFINED);
    }
}

static int put(struct call *call) {
    struct resource *resource = check_resource(call);
    luaL_checktype(call->L, 2, LUA_TTABLE);
    size_t bytes = check_size(call->L, 3, "the size");
    struct content *content = content_new(resource);
    if (!content) {
        fail_out_of_memory(&call->error);
        return push_failure(call->L, &call->error);
    }
    call->owned = content;
    call->free_owned = retire;
    if (resource->type->native || (load_of(resource) && load_of(resource)->phase == PHASE_RUNNING))
        misuse(call->L, "cannot put %s while its loader runs", resource->id);
    set_record(call->L, content, 2);
    call->owned = NULL;
    content->bytes = bytes;
    content->may_be_in_use = lua_toboolean(call->L, 4);
    if (resource->state == STATE_LOADED)
        mark_dependents_stale(resource);
    load_settle(resource, content, STATE_LOADED);
    /* Before the old value is unloaded, which its dependents may still be using. */
    if (manager_is_at_safe_point(call->manager))
        reload_stale(&call->manager->cache);
    lua_pushboolean(call->L, true);
    return 1;
}

static int reload_now(struct call *call) {
    struct resource *resource = check_resource(call);
    resource_mark_stale(resource, CHANGE_EDITED);
    if (!manager_is_at_safe_point(call->manager))
        return push_result(call, true);
    return push_result(call, reload_for_caller(call, resource));
}

static int invalidate(struct call *call) {
    resource_mark_stale(check_resource(call), CHANGE_REDEFINED);
    return 0;
}

static int unload(struct call *call) {
    settle_later(check_resource(call), CHORE_UNLOAD);
    return 0;
}

static int destroy(struct call *call) {
    settle_later(check_resource(call), CHORE_DESTROY);
    return 0;
}

static int borrow(struct call *call) {
    push_borrowed(call->L, check_resource(call));
    return 1;
}

static int own(struct call *call) {
    struct resource *resource = check_resource(call);
    struct handle *handle = object_new(call->L, &handle_class);
    reference_own(&handle->reference, resource, HOLDER_HANDLE);
    return 1;
}

static int label(struct call *call) {
    reference_label(&check_handle(call->L, 1, NULL)->reference,
                    check_string(call->L, 2, "the label"));
    return 0;
}

static int notify(struct call *call) {
    const struct handle *handle = check_object(call->L, 1, &handle_class, "the handle");
    struct resource *resource = handle->reference.resource;
    if (resource) {
        resource->has_callback = lua_toboolean(call->L, 2);
        notice_callback(resource);
    }
    return 0;
}

const struct binding request_bindings[] = {
    {"create", .guarded = create},
    {"start", .guarded = start},
    {"await", .guarded = await},
    {"hurry", .guarded = hurry},
    {"finish", .guarded = finish},
    {"error", .guarded = push_error},
    {"put", .guarded = put},
    {"reload", .guarded = reload_now},
    {"invalidate", .guarded = invalidate},
    {"unload", .guarded = unload},
    {"destroy", .guarded = destroy},
    {"borrow", .guarded = borrow},
    {"own", .guarded = own},
    {"label", .guarded = label},
    {"notify", .guarded = notify},
    {0},
};
