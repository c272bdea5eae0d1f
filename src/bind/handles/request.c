/* Asking for resources, starting them and waiting for them. */
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "core/notice.h"
#include "core/reload.h"
#include "core/resource.h"
#include "core/schedule.h"

static struct resource *check_resource(struct call *call) {
    return check_handle(call->L, 1, NULL)->reference.resource;
}

/* A `get` must not pass off data from before a mount as new, so it fails if the reload does. */
static bool insist_on_new_data(struct call *call, struct resource *resource) {
    if (!reload_for_get(resource))
        return true;
    call_pin(call, resource);
    return reload_retry(resource, &call->error) ||
           fail(&call->error, call->error.code,
                "%s\n\tso %s, which switches with it, has only old data",
                error_message(&call->error), resource->id);
}

/* The resource of the arguments' type, name and params. NULL if memory ran out. */
static struct resource *look_up(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    struct type *type = type_find(cache, check_string(L, 1, "the type"));
    const char *name = check_string(L, 2, "the name");
    const char *params = check_string(L, 3, "the params");
    if (!type)
        misuse(L, "no type '%s' is registered", lua_tostring(L, 1));
    return lifetime_get(cache, type, name, params, &call->error);
}

/* Links may form rings, so one holds no reference, and is no dependency. */
static int link_to(struct call *call) {
    lua_settop(call->L, 3);
    struct handle *handle = object_new(call->L, &handle_class);
    struct resource *resource = look_up(call);
    if (!resource)
        return push_failure(call->L, &call->error);
    reference_borrow(&handle->reference, resource);
    return 1;
}

static int create(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    bool insists = lua_toboolean(L, 4);
    lua_settop(L, 3);
    struct handle *handle = object_new(L, &handle_class);
    struct resource *resource = look_up(call);
    if (!resource ||
        (cache->loads.running && !load_ask_for(cache->loads.running, resource, &call->error)))
        return push_failure(L, &call->error);
    if (manager_is_at_safe_point(call->manager)) {
        if (!insists)
            reload_for_request(resource);
        else if (!insist_on_new_data(call, resource))
            return push_failure(L, &call->error);
    }
    lifetime_count_request(resource);
    hold(call, &handle->reference, resource, HOLDER_HANDLE);
    return 1;
}

static int start(struct call *call) {
    struct resource *resource = check_resource(call);
    bool has_priority = !lua_isnoneornil(call->L, 2);
    double priority = has_priority ? check_number(call->L, 2, "the priority") : 0;
    bool optional = lua_toboolean(call->L, 3);
    if (!call->manager->cache.loads.running) {
        load_start(resource, VIEW_CURRENT, priority);
        return 0;
    }
    struct edge *edge = check_dependency(call, resource);
    if (edge->optional && !optional)
        edge->started = false; /* this time a fallback will do */
    edge->optional = optional && (edge->optional || !edge->started);
    load_start_dependency(edge);
    if (has_priority && edge_slot(edge)->state == STATE_LOADING)
        load_start(resource, edge->dependent->view, priority);
    return 0;
}

static int await(struct call *call) {
    struct resource *resource = check_resource(call);
    struct edge *edge = load_depend(check_running_load(call), resource, &call->error);
    if (edge)
        load_start_dependency(edge);
    bool must_wait = edge && edge_slot(edge)->state == STATE_LOADING;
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
    schedule_hurry(resource_slot(check_resource(call)), urgency);
    lua_pushinteger(call->L, (lua_Integer)urgency);
    return 1;
}

static int finish(struct call *call) {
    struct resource *resource = check_resource(call);
    const struct error *error = finish_loading(call, resource, check_urgency(call));
    /* A `get` may have loaded it from data that the open batch is about to replace. */
    if (lua_toboolean(call->L, 3) && resource->cache->batches.open_count > 0 &&
        manager_is_at_safe_point(call->manager)) {
        reload_for_get(resource);
        error = finish_loading(call, resource, 0);
    }
    if (error)
        return push_failure(call->L, error);
    lua_pushboolean(call->L, true);
    return 1;
}

/* To a loader that only tries a resource, data that was kept for its holders is not there. */
static int push_error(struct call *call) {
    const struct resource *resource = check_resource(call);
    const struct content *content = resource_slot(resource)->content;
    const struct error *error = resource_error(resource);
    if (!error && content && content->is_kept && call->manager->cache.loads.running) {
        fail(&call->error, ERROR_NOT_FOUND, "%s: a file that it needs is gone", resource->id);
        error = &call->error;
    }
    return error ? push_failure(call->L, error) - 1 : 0;
}

static void retire(void *content) {
    content_retire(content);
}

static bool is_running(const struct content *content) {
    return content && content->load && content->load->phase == PHASE_RUNNING;
}

/* Has the dependents reload that were made from the resource's data, and returns whether there are
 * any. Those that are still waiting for it to load just get the new value. */
static bool outdate_dependents(const struct resource *resource) {
    bool any = false;
    LIST_EACH (at, &resource->node.dependents) {
        const struct edge *edge = edge_from_dependents(at);
        if (edge_slot(edge)->state == STATE_LOADED && !is_running(edge->dependent)) {
            batch_note_change(edge->dependent, CHANGE_REDEFINED);
            any = true;
        }
    }
    return any;
}

static int put(struct call *call) {
    struct resource *resource = check_resource(call);
    luaL_checktype(call->L, 2, LUA_TTABLE);
    size_t bytes = check_size(call->L, 3, "the size");
    struct content *content = content_new(resource, VIEW_CURRENT);
    if (!content) {
        fail_out_of_memory(&call->error);
        return push_failure(call->L, &call->error);
    }
    call->owned = content;
    call->free_owned = retire;
    if (resource->type->native || is_running(resource->current.content) ||
        is_running(resource->member.next.content))
        misuse(call->L, "cannot put %s while its loader runs", resource->id);
    set_record(call->L, content, 2);
    call->owned = NULL;
    content->bytes = bytes;
    content->may_be_in_use = lua_toboolean(call->L, 4);
    bool has_dependents = outdate_dependents(resource);
    load_put(resource, content);
    /* Before the old value is unloaded, which its dependents may still be using. */
    if (manager_is_at_safe_point(call->manager) &&
        (has_dependents || !call->manager->cache.reloads_in_background))
        reload_wait(&call->manager->cache);
    lua_pushboolean(call->L, true);
    return 1;
}

static int reload(struct call *call) {
    struct resource *resource = check_resource(call);
    batch_note_change_of(resource, CHANGE_EDITED);
    watch_announce(manager_vfs(call->manager), TOPIC_RESOURCE, resource->id);
    if (!manager_is_at_safe_point(call->manager))
        return push_result(call, true);
    call_pin(call, resource);
    return push_result(call, reload_now(resource, &call->error));
}

static int invalidate(struct call *call) {
    batch_note_change_of(check_resource(call), CHANGE_REDEFINED);
    return 0;
}

static int unload(struct call *call) {
    resource_defer(check_resource(call), CHORE_UNLOAD);
    return 0;
}

static int destroy(struct call *call) {
    resource_defer(check_resource(call), CHORE_DESTROY);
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
    struct reference *reference = &check_handle(call->L, 1, NULL)->reference;
    const char *text = check_string(call->L, 2, "the label");
    if (reference->kind == REFERENCE_OWNING)
        label_set(reference, text);
    return 0;
}

static int notify(struct call *call) {
    const struct handle *handle = check_object(call->L, 1, &handle_class, "the handle");
    struct resource *resource = handle->reference.resource;
    if (resource)
        resource->callback.is_set = true;
    if (resource && lua_toboolean(call->L, 2))
        notice_callback(resource);
    return 0;
}

const struct binding request_bindings[] = {
    {"create", .guarded = create},
    {"link", .guarded = link_to},
    {"start", .guarded = start},
    {"await", .guarded = await},
    {"hurry", .guarded = hurry},
    {"finish", .guarded = finish},
    {"error", .guarded = push_error},
    {"put", .guarded = put},
    {"reload", .guarded = reload},
    {"invalidate", .guarded = invalidate},
    {"unload", .guarded = unload},
    {"destroy", .guarded = destroy},
    {"borrow", .guarded = borrow},
    {"own", .guarded = own},
    {"label", .guarded = label},
    {"notify", .guarded = notify},
    {0},
};
