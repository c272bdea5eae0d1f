/* A roster holds the references of one group (manager/group.lua), and counts its progress.
 *
 * It is native so that a member is no Lua object. Lua's collector goes through a large table in one
 * step, and through every handle in another, which for a large group takes longer than a frame. */
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/snapshot.h"
#include "bind/manager/manager.h"
#include "core/resource.h"

#include <stdlib.h>

struct roster {
    struct object object;
    struct map by_resource;
    struct link holdings; /* in the order they were added */
    struct link inbox;    /* of the holdings whose resources have changed */
    size_t unfinished;
    lua_Integer last_serial;
    bool is_collected;
};

/* What a roster has of one member. */
struct holding {
    struct map_entry by_resource;
    struct link in_roster;
    struct waiter waiter;
    struct reference reference;
    lua_Integer serial; /* tells it from an earlier holding of the same resource */
    bool is_unfinished;
};

static const struct class roster_class;

static struct roster *check_roster(lua_State *L) {
    return check_object(L, 1, &roster_class, "the roster");
}

static struct holding *find(const struct roster *roster, struct resource *resource) {
    struct map_entry *found =
        map_find(&roster->by_resource, (const char *)&resource, sizeof(struct resource *));
    return found ? CONTAINER_OF(found, struct holding, by_resource) : NULL;
}

static void set_unfinished(struct roster *roster, struct holding *holding, bool is_unfinished) {
    roster->unfinished += (size_t)is_unfinished - (size_t)holding->is_unfinished;
    holding->is_unfinished = is_unfinished;
}

static void free_holding(const struct roster *roster, struct holding *holding) {
    list_remove(&holding->in_roster);
    if (roster->object.manager->is_open) {
        list_remove(&holding->waiter.link);
        reference_clear(&holding->reference);
    }
    free(holding);
}

static void remove_holding(struct roster *roster, struct holding *holding) {
    set_unfinished(roster, holding, false);
    map_remove(&roster->by_resource, &holding->by_resource);
    free_holding(roster, holding);
}

static void remove_all(struct roster *roster, bool frees_now) {
    map_clear(&roster->by_resource, NULL);
    roster->unfinished = 0;
    for (struct link *link; (link = list_pop(&roster->holdings));) {
        struct holding *holding = CONTAINER_OF(link, struct holding, in_roster);
        if (frees_now && reference_release(&holding->reference))
            resource_defer(holding->reference.resource, CHORE_FREE);
        free_holding(roster, holding);
    }
}

static bool is_loading(const struct holding *holding) {
    return holding->reference.resource->current.state == STATE_LOADING;
}

/* Counts the members that have stopped loading, and drops those that `destroy` has killed. */
static void read_inbox(struct roster *roster) {
    for (struct link *link; (link = list_pop(&roster->inbox));) {
        struct holding *holding = CONTAINER_OF(link, struct holding, waiter.link);
        set_unfinished(roster, holding, holding->is_unfinished && is_loading(holding));
        if (reference_is_live(&holding->reference))
            notice_wait(&holding->waiter, holding->reference.resource);
        else
            remove_holding(roster, holding);
    }
}

static int new_roster(struct call *call) {
    struct roster *roster = object_new(call->L, &roster_class);
    list_init(&roster->holdings);
    list_init(&roster->inbox);
    return 1;
}

/* `label` is NULL for a holding that only borrows. */
static struct holding *add_holding(lua_State *L, struct roster *roster, struct resource *resource,
                                   const char *label) {
    struct holding *holding = calloc(1, sizeof *holding);
    if (!holding)
        misuse(L, "out of memory");
    holding->reference.resource = resource;
    if (!map_add(&roster->by_resource, &holding->by_resource,
                 (const char *)&holding->reference.resource, sizeof(struct resource *))) {
        free(holding);
        misuse(L, "out of memory");
    }
    if (label) {
        reference_own(&holding->reference, resource, HOLDER_HANDLE);
        label_set(&holding->reference, label);
    } else {
        reference_borrow(&holding->reference, resource);
    }
    holding->serial = ++roster->last_serial;
    holding->waiter.inbox = &roster->inbox;
    list_init(&holding->waiter.link);
    list_init(&holding->in_roster);
    list_append(&roster->holdings, &holding->in_roster);
    return holding;
}

static int enlist(struct call *call) {
    lua_State *L = call->L;
    struct roster *roster = check_roster(L);
    struct reference *given = &check_handle(L, 2, NULL)->reference;
    const char *label = check_string(L, 3, "the label");
    bool owns = given->kind == REFERENCE_OWNING || lua_toboolean(L, 4);
    if (roster->is_collected)
        return 0;
    struct holding *holding = find(roster, given->resource);
    if (holding && !reference_is_live(&holding->reference)) {
        remove_holding(roster, holding);
        holding = NULL;
    }
    bool adds_work = !holding || (!holding->is_unfinished && is_loading(holding));
    if (!holding)
        holding = add_holding(L, roster, given->resource, owns ? label : NULL);
    set_unfinished(roster, holding, is_loading(holding));
    reference_make_borrowed(given);
    notice_wait(&holding->waiter, given->resource);
    lua_pushinteger(L, holding->serial);
    lua_pushboolean(L, adds_work);
    lua_pushboolean(L, holding->reference.kind == REFERENCE_OWNING);
    return 3;
}

static int find_member(struct call *call) {
    const struct holding *holding =
        find(check_roster(call->L), check_handle(call->L, 2, NULL)->reference.resource);
    if (!holding || !reference_is_live(&holding->reference))
        return 0;
    lua_pushinteger(call->L, holding->serial);
    return 1;
}

static int count_members(struct call *call) {
    struct roster *roster = check_roster(call->L);
    read_inbox(roster);
    lua_pushinteger(call->L, (lua_Integer)(roster->by_resource.count - roster->unfinished));
    lua_pushinteger(call->L, (lua_Integer)roster->by_resource.count);
    return 2;
}

static int list_members(struct call *call) {
    struct roster *roster = check_roster(call->L);
    bool only_failed = lua_toboolean(call->L, 2);
    struct snapshot *snapshot = snapshot_new(call);
    LIST_EACH (at, &roster->holdings) {
        const struct reference *reference = &CONTAINER_OF(at, struct holding, in_roster)->reference;
        if (reference_is_live(reference) &&
            (!only_failed || resource_slot(reference->resource)->state == STATE_FAILED))
            snapshot_add(call, snapshot, reference->resource);
    }
    push_snapshot(call->L, snapshot);
    return 1;
}

static int dismiss(struct call *call) {
    remove_all(check_roster(call->L), lua_toboolean(call->L, 2));
    return 0;
}

static int finalize(lua_State *L) {
    struct roster *roster = object_test(L, 1, &roster_class);
    if (roster) {
        remove_all(roster, false);
        roster->is_collected = true;
    }
    return 0;
}

static const struct binding metamethods[] = {{"__gc", .bare = finalize}, {0}};

static const struct class roster_class = {
    .name = "a roster",
    .size = sizeof(struct roster),
    .metamethods = metamethods,
};

const struct binding roster_bindings[] = {
    {"new_roster", .guarded = new_roster},
    {"enlist", .guarded = enlist},
    {"find_member", .guarded = find_member},
    {"count_members", .guarded = count_members},
    {"list_members", .guarded = list_members},
    {"dismiss", .guarded = dismiss},
    {0},
};
