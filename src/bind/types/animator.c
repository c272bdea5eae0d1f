/* The animator's class: making one, its fields, and letting it go. */
#include "bind/types/animator.h"

#include "os/clock.h"

#include <string.h>

struct animator *check_animator(lua_State *L) {
    return check_object(L, 1, &animator_class, "self");
}

void animator_push(lua_State *L, enum kept what) {
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, (int)what);
    lua_replace(L, -2);
}

void animator_make_kept(lua_State *L) {
    lua_createtable(L, KEPT_COUNT, 0);
    lua_insert(L, -3);
    lua_rawseti(L, -3, KEPT_ACTION);
    lua_rawseti(L, -2, KEPT_STEPS);
    lua_pushliteral(L, "end");
    lua_rawseti(L, -2, KEPT_END);
    lua_pushliteral(L, "loop");
    lua_rawseti(L, -2, KEPT_LOOP);
    lua_pushliteral(L, "stand");
    lua_rawseti(L, -2, KEPT_STAND);
}

void animator_push_step_field(lua_State *L, uint32_t step, const char *field) {
    animator_push(L, KEPT_STEPS);
    lua_rawgeti(L, -1, (int)step + 1);
    lua_getfield(L, -1, field);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void animator_push_action(lua_State *L, const struct playback *playback) {
    if (playback->cause == CAUSE_JUMP)
        animator_push_step_field(L, playback->jump, "target");
    else
        animator_push(L, playback->cause == CAUSE_CALLER ? KEPT_ACTION : KEPT_STAND);
}

static int release(lua_State *L) {
    struct animator *animator = check_animator(L);
    return release_reference(L, &animator->object, &animator->reference);
}

/* Its second argument is an error on its way out, and not an option. */
static int close_variable(lua_State *L) {
    lua_settop(L, 1);
    return release(L);
}

static int finalize(lua_State *L) {
    struct animator *animator = object_test(L, 1, &animator_class);
    if (animator)
        finalize_reference(&animator->object, &animator->reference);
    return 0;
}

static int push_field(lua_State *L) {
    const struct playback *playback = &check_animator(L)->playback;
    const char *key = check_string(L, 2, "a field's name");
    if (strcmp(key, "index") == 0)
        return animator_index(L);
    if (strcmp(key, "action") == 0)
        animator_push_action(L, playback);
    else if (strcmp(key, "direction") == 0)
        lua_pushstring(L, direction_names[playback->direction]);
    else if (strcmp(key, "finished") == 0)
        lua_pushboolean(L, playback->finished);
    else
        misuse(L, "an animator has no field '%s'", key);
    return 1;
}

static const struct binding methods[] = {
    {"play", .guarded = animator_play},
    {"face", .guarded = animator_face},
    {"set_hp", .guarded = animator_set_hp},
    {"reset", .guarded = animator_reset},
    {"seek", .guarded = animator_seek},
    {"set_speed", .guarded = animator_set_speed},
    {"update", .bare = animator_update},
    {"frame", .bare = animator_frame},
    {"on", .guarded = animator_on},
    {"release", .bare = release},
    {0},
};

static const struct binding metamethods[] = {
    {"__gc", .bare = finalize},
    {"__close", .bare = close_variable},
    {0},
};

const struct class animator_class = {
    .name = "an animator",
    .size = sizeof(struct animator),
    .has_user_value = true,
    .metamethods = metamethods,
};

/* Pushes the manager's one table of those bindings. */
static void push_bindings(lua_State *L, const struct binding *bindings) {
    lua_rawgetp(L, STATE, bindings);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    bindings_add(L, bindings);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, STATE, bindings);
}

/* For what an animator's shortcuts lack. */
static int look_up(lua_State *L) {
    push_bindings(L, methods);
    lua_pushvalue(L, 2);
    lua_rawget(L, -2);
    if (!lua_isnil(L, -1))
        return 1;
    lua_rawgetp(L, 1, &animator_class);
    lua_replace(L, 1);
    return push_field(L);
}

static const struct binding shortcut_metamethods[] = {{"__index", .bare = look_up}, {0}};

/* An `__index` function would double the cost of `animator:update()`, and a shared `__index` table
 * could not give fields. So each animator has a metatable of its own, whose `__index` is a table of
 * shortcuts: the two methods of every frame, and the way back to the animator. */
static void add_shortcuts(lua_State *L) {
    int top = lua_gettop(L);
    if (luaL_getmetafield(L, 1, "__index")) { /* from animator_set_index */
        lua_settop(L, top);
        return;
    }
    push_bindings(L, methods);
    lua_getmetatable(L, 1);
    lua_createtable(L, 0, 4);
    for (lua_pushnil(L); lua_next(L, top + 2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, top + 3);
    }

    lua_createtable(L, 0, 3);
    lua_getfield(L, top + 1, "update");
    lua_setfield(L, -2, "update");
    lua_getfield(L, top + 1, "frame");
    lua_setfield(L, -2, "frame");
    lua_pushvalue(L, 1);
    lua_rawsetp(L, -2, &animator_class);
    push_bindings(L, shortcut_metamethods);
    lua_setmetatable(L, -2);

    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, 1);
    lua_settop(L, top);
}

static const struct binding field_lookup[] = {{"field", .bare = push_field}, {0}};

int animator_set_index(struct call *call) {
    lua_State *L = call->L;
    lua_settop(L, 1);
    push_bindings(L, methods);
    push_bindings(L, field_lookup);
    lua_getfield(L, -1, "field");
    lua_remove(L, -2);
    lua_pushlightuserdata(L, (void *)&animator_shortcuts);
    lua_pushlightuserdata(L, call->manager);
    lua_call(L, 4, 1);
    object_new(L, &animator_class); /* which makes the metatable, if this is the first */
    lua_getmetatable(L, -1);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    return 0;
}

/* False if the options give none. It goes through a double, the one number both interpreters have.
 */
static bool read_seed(lua_State *L, int options, uint64_t *seed) {
    if (lua_isnoneornil(L, options))
        return false;
    if (!lua_istable(L, options))
        misuse(L, "the options must be a table, not %s", luaL_typename(L, options));
    bool found = false;
    for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1)) {
        const char *key = check_string(L, -2, "an option's name");
        if (strcmp(key, "seed") != 0)
            misuse(L, "unknown option '%s'; an animator takes only 'seed'", key);
        double number = check_number(L, -1, "the seed") + 0.0; /* -0 becomes 0 */
        memcpy(seed, &number, sizeof *seed);
        found = true;
    }
    return found;
}

static uint64_t arbitrary_seed(const struct animator *animator) {
    return clock_of_files() ^ (uint64_t)(clock_seconds() * 1e9) << 32 ^ (uintptr_t)animator;
}

int animator_new(struct call *call) {
    lua_State *L = call->L;
    uint64_t seed = 0;
    bool seeded = read_seed(L, 2, &seed);
    struct resource *resource = check_loaded(call, 1, "sprite");

    struct animator *animator = object_new(L, &animator_class);
    lua_insert(L, 1);
    add_shortcuts(L);
    animator->speed = 1;
    animator->playback = playback_new(seeded ? seed : arbitrary_seed(animator));
    animator_begin(L, animator, resource);
    hold(call, &animator->reference, resource, HOLDER_ANIMATOR);
    lua_pushvalue(L, 1);
    return 1;
}
