/* Following files without keeping what was made of them.
 *
 * `let_go(dependency)`: the running load has copied all that it needs of a loaded dependency. It
 * takes over the dependency's watches and drops the reference, so the data can be freed at once.
 *
 * `take_as_part(dependency)`: the dependency has the rest of the running load's own file, so
 * whatever reloads the resource reloads it too.
 *
 * `new_lookout()` makes a *lookout*, which watches all that the running load has read so far, for
 * as long as Lua keeps it. `is_alerted(lookout)` says whether any of that has changed since, and
 * `take_alert()` whether any lookout was alerted since the last call.
 *
 * `checksum(string)` or `checksum(address, size)` tells whether a file came back the same. */
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "core/load.h"

#include <libdeflate.h>

struct lookout {
    struct object object;
    struct watch_set watches;
    bool is_alerted;
};

/* Has the set watch all that the dependency and those below it have read. */
static bool watch_below(struct watch_set *watches, const struct edge *edge) {
    enum view view = edge->dependent->view;
    struct walk walk = walk_from(edge->dependency);
    for (struct resource *at; (at = walk_next(&walk)); walk_add_dependencies(&walk, view)) {
        const struct content *content = resource_slot_in(at, view)->content;
        if (content && !watch_take_over(watches, &content->watches))
            return false;
    }
    return true;
}

/* Only the edge tells the dependent when data that is old, or a fallback, gets replaced. */
static bool is_about_to_change(const struct edge *edge) {
    const struct content *content = edge_slot(edge)->content;
    bool is_in_batch = edge->dependency->member.batch != BATCH_NONE;
    return content->change || content->error.code || content->met_read_error ||
           (is_in_batch && content->view == VIEW_CURRENT);
}

static int let_go(struct call *call) {
    struct load *load = call->manager->cache.loads.running; /* whose loader may have ended */
    if (!load)
        misuse(call->L, "no load is running");
    struct resource *dependency = check_loaded(call, 1, NULL);
    struct edge *edge = check_dependency(call, dependency);
    if (is_about_to_change(edge))
        return push_result(call, true);
    if (!watch_below(&load->content->watches, edge))
        return push_result(call, fail_out_of_memory(&call->error));
    if (!load_watch(load, TOPIC_RESOURCE, dependency->id) ||
        !load_watch(load, TOPIC_TYPE, dependency->type->name))
        return push_load_result(call, load, false);
    struct slot *slot = edge_slot(edge);
    edge_free(edge);
    if (slot == &dependency->current)
        resource_defer(dependency, CHORE_FREE);
    else if (resource_references(dependency) == 0 && !resource_is_wanted(dependency))
        load_discard(dependency, slot);
    return push_result(call, true);
}

static int take_as_part(struct call *call) {
    check_dependency(call, check_loaded(call, 1, NULL))->is_part = true;
    return 0;
}

static void alert(struct watch_set *watches, enum change change) {
    (void)change;
    struct lookout *lookout = CONTAINER_OF(watches, struct lookout, watches);
    lookout->is_alerted = lookout->object.manager->has_alert = true;
}

static int finalize(lua_State *L);

static const struct class lookout_class = {
    .name = "a lookout",
    .size = sizeof(struct lookout),
    .metamethods = (const struct binding[]){{"__gc", .bare = finalize}, {0}},
};

/* Closing the manager has emptied the set already. */
static int finalize(lua_State *L) {
    struct lookout *lookout = object_test(L, 1, &lookout_class);
    if (lookout && lookout->watches.on_change)
        watch_set_clear(&lookout->watches);
    return 0;
}

static int new_lookout(struct call *call) {
    struct lookout *lookout = object_new(call->L, &lookout_class);
    watch_set_init(&lookout->watches, alert);
    const struct content *content = check_running_load(call)->content;
    bool is_whole = watch_merge(&lookout->watches, &content->watches);
    LIST_EACH (at, &content->dependencies)
        is_whole = is_whole && watch_below(&lookout->watches, edge_from_dependencies(at));
    return is_whole ? 1 : push_result(call, fail_out_of_memory(&call->error));
}

static int is_alerted(lua_State *L) {
    const struct lookout *lookout = check_object(L, 1, &lookout_class, "the lookout");
    lua_pushboolean(L, lookout->is_alerted);
    return 1;
}

static int take_alert(lua_State *L) {
    struct manager *manager = call_manager(L);
    lua_pushboolean(L, manager->has_alert);
    manager->has_alert = false;
    return 1;
}

static int checksum(lua_State *L) {
    size_t size = (size_t)luaL_optnumber(L, 2, 0);
    const void *bytes =
        lua_islightuserdata(L, 1) ? lua_touserdata(L, 1) : luaL_checklstring(L, 1, &size);
    lua_pushnumber(L, libdeflate_crc32(0, bytes, size));
    return 1;
}

const struct binding lookout_bindings[] = {
    {"take_as_part", .guarded = take_as_part},
    {"let_go", .guarded = let_go},
    {"new_lookout", .guarded = new_lookout},
    {"is_alerted", .bare = is_alerted},
    {"take_alert", .bare = take_alert},
    {"checksum", .bare = checksum},
    {0},
};
