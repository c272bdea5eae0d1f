/* What an animator does in every frame of a game. `update` and `frame` allocate nothing. */
#include "bind/manager/manager.h"
#include "bind/mods/sandbox.h"
#include "bind/types/animator.h"
#include "bind/types/listeners.h"
#include "core/resource.h"

#include <math.h>

/* The sprite, if nothing has happened to it since the animator last looked. */
static struct resource *peek_current(const struct animator *animator) {
    struct resource *resource = peek_loaded(&animator->object, &animator->reference);
    return resource && resource->version == animator->version ? resource : NULL;
}

static int catch_up_and_advance(struct call *call) {
    struct animator *animator = check_animator(call->L);
    struct advance *advance = lua_touserdata(call->L, 2);
    const struct sprite *sprite = animator_catch_up(call, animator);
    lua_pushinteger(call->L, playback_advance(&animator->playback, sprite, advance));
    return 1;
}

static enum cue next_cue(lua_State *L, struct animator *animator, struct advance *advance) {
    const struct resource *resource = peek_current(animator);
    if (resource)
        return playback_advance(&animator->playback, resource_data(resource), advance);
    lua_settop(L, 1);
    lua_pushlightuserdata(L, advance);
    call_guarded(L, catch_up_and_advance);
    return (enum cue)lua_tointeger(L, -1);
}

static void notify(lua_State *L, const struct animator *animator, enum cue cue, uint32_t step) {
    lua_settop(L, 1);
    animator_push(L, KEPT_LISTENERS);
    if (cue == CUE_EVENT) {
        animator_push_step_field(L, step, "target");
        animator_push_step_field(L, step, "data");
    } else {
        animator_push(L, cue == CUE_END ? KEPT_END : KEPT_LOOP);
        animator_push_action(L, &animator->playback);
    }
    listeners_call(L, 2, 3, 4);
}

/* A speed that a listener sets applies to what is left of the update. */
static void change_speed(struct advance *advance, double before, double after) {
    double left = advance->time - advance->spent;
    advance->time = advance->spent + (left > 0 && after > 0 ? left / before * after : 0);
}

/* Listeners run outside any guarded call and may do anything, so each round starts afresh. Out of
 * line, so that an update within one step does not pay for this function's stack frame. */
__attribute__((noinline)) static int play_through(lua_State *L, struct animator *animator,
                                                  double time) {
    struct advance advance = {.time = time};
    for (enum cue cue; (cue = next_cue(L, animator, &advance)) != CUE_NONE;) {
        if (!animator->has_listeners)
            continue;
        double speed = animator->speed;
        notify(L, animator, cue, advance.event_step);
        if (animator->speed != speed)
            change_speed(&advance, speed, animator->speed);
        if (!animator->object.manager->is_open || !reference_is_live(&animator->reference))
            break;
    }
    return 0;
}

static int refuse_update(lua_State *L) {
    check_animator(L);
    misuse(L, "dt must not be negative, got %f", check_number(L, 2, "dt"));
}

int animator_update(lua_State *L) {
    struct animator *animator = object_test(L, 1, &animator_class);
    if (!animator || lua_type(L, 2) != LUA_TNUMBER)
        return refuse_update(L);
    double time = lua_tonumber(L, 2);
    if (!(time >= 0))
        return refuse_update(L);
    if (animator->speed == 0) {
        check_reference(L, &animator->object, &animator->reference);
        return 0;
    }
    time *= animator->speed;
    if (peek_current(animator) && playback_wait(&animator->playback, time))
        return 0;
    return play_through(L, animator, time);
}

static int push_shown(lua_State *L, const struct animator *animator, const struct sprite *sprite) {
    uint32_t shown = playback_shown(&animator->playback, sprite);
    if (shown == NO_STEP || sprite->steps[shown].kind != KIND_FRAME) {
        lua_pushnil(L);
        return 1;
    }
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, KEPT_STEPS);
    lua_rawgeti(L, -1, (int)shown + 1);
    return 1;
}

static int catch_up_and_show(struct call *call) {
    struct animator *animator = check_animator(call->L);
    return push_shown(call->L, animator, animator_catch_up(call, animator));
}

int animator_frame(lua_State *L) {
    const struct animator *animator = object_test(L, 1, &animator_class);
    const struct resource *resource = animator ? peek_current(animator) : NULL;
    if (!resource)
        return call_guarded(L, catch_up_and_show);
    return push_shown(L, animator, resource_data(resource));
}

static int push_index(lua_State *L, const struct animator *animator, const struct sprite *sprite) {
    uint32_t index = playback_index(&animator->playback, sprite);
    if (index == NO_STEP)
        lua_pushnil(L);
    else
        lua_pushinteger(L, (lua_Integer)index + 1);
    return 1;
}

static int catch_up_and_index(struct call *call) {
    struct animator *animator = check_animator(call->L);
    return push_index(call->L, animator, animator_catch_up(call, animator));
}

int animator_index(lua_State *L) {
    const struct animator *animator = check_animator(L);
    const struct resource *resource = peek_current(animator);
    if (resource)
        return push_index(L, animator, resource_data(resource));
    /* Like the other fields, it can be read after a release. */
    if (animator->object.manager->is_open && reference_is_live(&animator->reference))
        return call_guarded(L, catch_up_and_index);
    lua_pushnil(L);
    return 1;
}

int animator_set_speed(struct call *call) {
    struct animator *animator = check_animator(call->L);
    check_reference(call->L, &animator->object, &animator->reference);
    double speed = check_number(call->L, 2, "the speed");
    if (speed < 0 || isinf(speed))
        misuse(call->L, "the speed must be finite and not negative, got %f", speed);
    animator->speed = speed;
    return 0;
}

/* Out of line for the same reason as play_through. */
__attribute__((noinline)) static bool play_unheard(struct animator *animator,
                                                   const struct resource *resource, double time) {
    const struct sprite *sprite = resource_data(resource);
    if (animator->has_listeners)
        return false;
    struct advance advance = {.time = time};
    while (playback_advance(&animator->playback, sprite, &advance) != CUE_NONE)
        continue;
    return true;
}

static bool update_unheard(struct animator *animator, double time) {
    const struct resource *resource =
        animator->object.class == &animator_class && time >= 0 ? peek_current(animator) : NULL;
    if (!resource)
        return false;
    time *= animator->speed;
    return animator->speed == 0 || playback_wait(&animator->playback, time) ||
           play_unheard(animator, resource, time);
}

static double shown_key(const struct animator *animator, const struct manager *manager) {
    const uint64_t step_count = 1 << 20;
    if (animator->object.class != &animator_class || animator->object.manager != manager)
        return 0;
    const struct resource *resource = peek_current(animator);
    if (!resource || animator->version > UINT32_MAX)
        return 0;
    uint32_t shown = playback_showing(&animator->playback);
    if (shown == NO_STEP)
        shown = playback_shown(&animator->playback, resource_data(resource));
    return shown < step_count ? (double)(animator->version * step_count + shown) : 0;
}

const struct animator_shortcuts animator_shortcuts = {update_unheard, shown_key};

int animator_on(struct call *call) {
    lua_State *L = call->L;
    struct animator *animator = check_animator(L);
    check_reference(L, &animator->object, &animator->reference);
    check_string(L, 2, "the event");
    lua_settop(L, 3);
    if (!lua_isfunction(L, 3) && !luaL_getmetafield(L, 3, "__call"))
        misuse(L, "the listener must be a function, not %s", luaL_typename(L, 3));
    sandbox_adopt(L, 3);
    if (!animator->has_listeners) {
        animator_push(L, KEPT_STEPS);
        animator_push(L, KEPT_ACTION);
        animator_make_kept(L);
        lua_newtable(L);
        lua_rawseti(L, -2, KEPT_LISTENERS);
        lua_setuservalue(L, 1);
        animator->has_listeners = true;
    }
    animator_push(L, KEPT_LISTENERS);
    listeners_add(L, lua_gettop(L), 2, 3);
    return 1;
}
