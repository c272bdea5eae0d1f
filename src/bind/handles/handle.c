#include "bind/handles/handle.h"

#include "bind/handles/snapshot.h"
#include "bind/manager/manager.h"
#include "bind/types/imageset.h"
#include "core/idle.h"
#include "core/reload.h"
#include "core/resource.h"
#include "core/schedule.h"

#include <string.h>

struct resource *check_reference(lua_State *L, const struct object *object,
                                 const struct reference *reference) {
    if (!object->manager->is_open)
        misuse(L, "the manager is closed");
    if (!reference->resource)
        misuse(L, "%s was used after it was collected", object->class->name);
    if (!reference_is_live(reference))
        misuse(L, "%s of %s was used after it was %s", object->class->name, reference->resource->id,
               reference->kind == REFERENCE_DEAD ? "released" : "destroyed");
    return reference->resource;
}

struct handle *check_handle(lua_State *L, int index, const char *type) {
    struct handle *handle =
        check_object(L, index, &handle_class, index == 1 ? "the first argument" : "the argument");
    const struct resource *resource = check_reference(L, &handle->object, &handle->reference);
    if (type && strcmp(resource->type->name, type) != 0)
        misuse(L, "expected a handle of type %s, got %s", type, resource->id);
    return handle;
}

/* Inside a loader the code goes along, so that the load fails with the same one (failure.lua). */
static void raise_failure(struct call *call, const struct error *error) {
    push_failure(call->L, error);
    if (call->manager->cache.loads.running)
        lua_pushfstring(call->L, "%s [%s]", lua_tostring(call->L, -2), lua_tostring(call->L, -1));
    else
        lua_pop(call->L, 1);
    lua_error(call->L);
}

struct edge *check_dependency(struct call *call, struct resource *resource) {
    struct edge *edge = load_depend(call->manager->cache.loads.running, resource, &call->error);
    if (!edge)
        raise_failure(call, &call->error);
    return edge;
}

/* Whether the load may have failed only because a reload has not swapped yet. */
static bool failed_on_old_data(const struct resource *resource) {
    const struct slot *slot = &resource->current;
    return slot->state == STATE_FAILED && slot->content && slot->content->change;
}

const struct error *finish_loading(struct call *call, struct resource *resource, uint64_t urgency) {
    struct cache *cache = &call->manager->cache;
    /* If this call has used another resource, a reload would free data that it points to. */
    bool may_reload = !call->pinned && manager_is_at_safe_point(call->manager);
    struct edge *edge = NULL;
    if (cache->loads.running) {
        edge = load_depend(cache->loads.running, resource, &call->error);
        if (!edge)
            return &call->error;
        load_start_dependency(edge);
    } else {
        if (may_reload && !cache->reloads_in_background)
            reload_wait(cache);
        call_pin(call, resource);
        if (resource->current.state == STATE_UNLOADED)
            load_start(resource, VIEW_CURRENT, 0);
    }
    if (resource_slot(resource)->state == STATE_LOADING) {
        urgency = urgency ? urgency : schedule_new_urgency(cache);
        if (!schedule_finish(resource, urgency, &call->error))
            return &call->error;
    }
    /* A caller who is waiting anyway is better served by a longer wait than by a false failure. */
    if (may_reload && urgency && failed_on_old_data(resource)) {
        reload_wait(cache);
        return finish_loading(call, resource, 0);
    }
    if (resource_slot(resource)->state == STATE_LOADED)
        return NULL;
    if (edge)
        edge->forgiven = true;
    return resource_error(resource);
}

void make_loaded(struct call *call, struct resource *resource) {
    const struct error *error = finish_loading(call, resource, 0);
    if (error)
        raise_failure(call, error);
}

struct resource *check_loaded(struct call *call, int index, const char *type) {
    const struct reference *reference = &check_handle(call->L, index, type)->reference;
    struct resource *resource = reference->resource;
    /* What a loader uses is its dependency, and not on the screen. */
    if (reference->kind == REFERENCE_BORROWED && !call->manager->cache.loads.running)
        idle_borrow(resource);
    make_loaded(call, resource);
    return resource;
}

/* In a game loop, the next update stamps all that the frame used with one reading of the clock. */
static void note_borrowing(struct cache *cache, struct resource *resource) {
    idle_borrow(resource);
    if (cache->idle.frame == 0)
        idle_file(cache, idle_now(cache));
}

/* The hint gets it inlined at link time, into rm.assets and animator:update. */
inline struct resource *peek_loaded(const struct object *object,
                                    const struct reference *reference) {
    struct cache *cache = &object->manager->cache;
    if (!object->manager->is_open || !reference_is_live(reference) || cache->loads.running ||
        cache->batches.is_overdue || reference->resource->current.state != STATE_LOADED)
        return NULL;
    if (reference->kind == REFERENCE_BORROWED) {
        if (cache->host.clock)
            return NULL;
        if (cache->idle.frame == 0 || !idle_is_noted(reference->resource))
            note_borrowing(cache, reference->resource);
    }
    return reference->resource;
}

void push_borrowed(lua_State *L, struct resource *resource) {
    struct handle *handle = object_new(L, &handle_class);
    reference_borrow(&handle->reference, resource);
}

void hold(struct call *call, struct reference *reference, struct resource *resource,
          enum holder holder) {
    const struct cache *cache = &call->manager->cache;
    if (cache->loads.running)
        check_dependency(call, resource);
    if (cache->loads.running || cache->closing) {
        reference_borrow(reference, resource);
        return;
    }
    if (!call->manager->traces) {
        reference_own(reference, resource, holder);
        return;
    }
    push_hook(call->L, "trace");
    lua_pushstring(call->L, holder == HOLDER_HANDLE ? "a handle" : "an animator");
    lua_call(call->L, 1, 1);
    reference_own(reference, resource, holder);
    label_set(reference, lua_tostring(call->L, -1));
    lua_pop(call->L, 1);
}

static int reach_safe_point(struct call *call) {
    (void)call;
    return 0;
}

static bool asks_for_now(lua_State *L) {
    if (lua_isnoneornil(L, 2))
        return false;
    if (lua_type(L, 2) != LUA_TSTRING || strcmp(lua_tostring(L, 2), "now") != 0)
        misuse(L, "release takes nothing or \"now\"");
    return true;
}

int release_reference(lua_State *L, struct object *object, struct reference *reference) {
    bool now = asks_for_now(L);
    struct cache *cache = &object->manager->cache;
    if (!object->manager->is_open || !reference_release(reference))
        return 0;
    if (now)
        resource_defer(reference->resource, CHORE_FREE);
    if (now || cache->host.clock)
        return call_guarded(L, reach_safe_point);
    idle_file(cache, idle_now(cache));
    return 0;
}

void finalize_reference(struct object *object, struct reference *reference) {
    if (object->manager->is_open)
        reference_clear(reference);
}

static int release(lua_State *L) {
    struct handle *handle = check_object(L, 1, &handle_class, "the first argument");
    return release_reference(L, &handle->object, &handle->reference);
}

static int release_on_close(lua_State *L) {
    lua_settop(L, 1);
    return release(L);
}

static int finalize(lua_State *L) {
    struct handle *handle = object_test(L, 1, &handle_class);
    if (handle)
        finalize_reference(&handle->object, &handle->reference);
    return 0;
}

static int retain(struct call *call) {
    struct resource *resource = check_handle(call->L, 1, NULL)->reference.resource;
    struct handle *handle = object_new(call->L, &handle_class);
    hold(call, &handle->reference, resource, HOLDER_HANDLE);
    return 1;
}

static int list_dependencies(struct call *call) {
    const struct resource *resource = check_handle(call->L, 1, NULL)->reference.resource;
    const struct content *content = resource_slot(resource)->content;
    struct snapshot *snapshot = snapshot_new(call);
    if (content)
        LIST_EACH (at, &content->dependencies)
            snapshot_add(call, snapshot, edge_from_dependencies(at)->dependency);
    push_snapshot(call->L, snapshot);
    return 1;
}

static int equal(lua_State *L) {
    const struct handle *a = object_test(L, 1, &handle_class);
    const struct handle *b = object_test(L, 2, &handle_class);
    lua_pushboolean(L, a && b && a->object.manager == b->object.manager &&
                           a->reference.resource == b->reference.resource);
    return 1;
}

static int push_id(struct call *call) {
    const struct handle *handle = check_object(call->L, 1, &handle_class, "the first argument");
    const struct resource *resource = handle->reference.resource;
    lua_pushfstring(call->L, reference_is_live(&handle->reference) ? "%s" : "%s (released)",
                    resource ? resource->id : "a handle");
    return 1;
}

static int to_string(lua_State *L) {
    if (call_manager(L)->is_open)
        return call_guarded(L, push_id);
    lua_pushliteral(L, "a handle of a closed manager");
    return 1;
}

static int refuse_assignment(lua_State *L) {
    misuse(L, "a handle has no field to assign to; what a loader returned is in .value");
}

const struct binding handle_methods[] = {
    {"release", .bare = release},
    {"retain", .guarded = retain},
    {"dependencies", .guarded = list_dependencies},
    {0},
};

/* `__index` is in members.c. */
static const struct binding metamethods[] = {
    {"__newindex", .bare = refuse_assignment},
    {"__len", .guarded = imageset_length},
    {"__eq", .bare = equal},
    {"__tostring", .bare = to_string},
    {"__close", .bare = release_on_close},
    {"__gc", .bare = finalize},
    {0},
};

const struct class handle_class = {
    .name = "a handle",
    .size = sizeof(struct handle),
    .metamethods = metamethods,
};
