/* Choosing what an animator plays. */
#include "bind/types/animator.h"
#include "bind/types/prepare.h"
#include "bind/types/sprite.h"
#include "core/resource.h"

#include <math.h>
#include <string.h>

/* What a call asks to change. Zero changes nothing. */
struct control {
    int action; /* the stack index of its name */
    const enum direction *direction;
    const double *hp;
    bool restart;
};

static struct resource *loaded_sprite(struct call *call, const struct animator *animator) {
    struct resource *resource = check_reference(call->L, &animator->object, &animator->reference);
    make_loaded(call, resource);
    return resource;
}

/* Replaces the action's name on top of the stack with the user value that is shared for it. */
static void find_kept(lua_State *L, struct resource *resource) {
    int name = lua_gettop(L), shared = name + 1;
    push_sprite_table(L, resource, "kept");
    lua_pushvalue(L, name);
    lua_rawget(L, shared);
    if (lua_isnil(L, -1)) {
        push_sprite_table(L, resource, "steps");
        lua_pushvalue(L, name);
        animator_make_kept(L);
        lua_pushvalue(L, name);
        lua_pushvalue(L, -2);
        lua_rawset(L, shared);
    }
    lua_replace(L, name);
    lua_settop(L, name);
}

/* Pops a shared user value, and makes it the animator's without allocating. */
static void keep(lua_State *L, const struct animator *animator) {
    if (!animator->has_listeners) {
        lua_setuservalue(L, 1);
        return;
    }
    lua_getuservalue(L, 1);
    for (int what = KEPT_STEPS; what <= KEPT_ACTION; what++) {
        lua_rawgeti(L, -2, what);
        lua_rawseti(L, -2, what);
    }
    lua_pop(L, 2);
}

/* Takes the action's name from the top of the stack. All that can raise comes before the animator
 * is touched. */
static void commit(lua_State *L, struct animator *animator, struct resource *resource,
                   const struct action *action, struct playback playback, bool restart) {
    uint64_t version = resource_version(resource);
    const struct sprite *sprite = resource_data(resource);
    playback.cause = strcmp(lua_tostring(L, -1), "stand") == 0 ? CAUSE_STAND : CAUSE_CALLER;
    if (restart)
        playback_start(&playback, sprite, action);
    else
        playback_resume(&playback, sprite, action);
    prepare_steps(L, resource, action, playback.direction, playback.hp);
    find_kept(L, resource);

    keep(L, animator);
    animator->version = version;
    animator->playback = playback;
}

/* Makes the change, and catches up with a new version. False if it asks for an unknown action. */
static bool apply(lua_State *L, struct animator *animator, struct resource *resource,
                  struct control control) {
    struct playback playback = animator->playback;
    playback.direction = control.direction ? *control.direction : playback.direction;
    playback.hp = control.hp ? *control.hp : playback.hp;
    animator_push_action(L, &playback);
    if (control.action) {
        control.restart = !lua_rawequal(L, -1, control.action) || playback.motion == MOTION_ENDING;
        lua_pushvalue(L, control.action);
        lua_replace(L, -2);
    }

    const struct sprite *sprite = resource_data(resource);
    const char *name = lua_tostring(L, -1);
    const struct action *action = name ? sprite_action(sprite, name, playback.hp) : NULL;
    bool is_same = !control.restart && animator->version == resource_version(resource) &&
                   playback.direction == animator->playback.direction &&
                   playback.hp == animator->playback.hp;
    if (is_same || (control.action && !action)) {
        lua_pop(L, 1);
        return action != NULL;
    }
    if (!action) {
        animator_push(L, KEPT_STAND);
        lua_replace(L, -2);
        action = sprite_action(sprite, "stand", playback.hp);
        control.restart = true;
    }
    commit(L, animator, resource, action, playback, control.restart);
    return true;
}

int animator_play(struct call *call) {
    lua_State *L = call->L;
    struct animator *animator = check_animator(L);
    check_string(L, 2, "the action");
    struct control control = {.action = 2};
    enum direction direction = DIRECTION_DEFAULT;
    if (!lua_isnoneornil(L, 3)) {
        direction = check_direction(L, 3);
        control.direction = &direction;
    }
    bool known = apply(L, animator, loaded_sprite(call, animator), control);
    /* Asking for the `stand` that followed an `end` makes it the caller's action. */
    if (known && isfinite(animator->playback.duration))
        animator->playback.finished = false;
    lua_pushboolean(L, known);
    return 1;
}

int animator_face(struct call *call) {
    struct animator *animator = check_animator(call->L);
    enum direction direction = check_direction(call->L, 2);
    apply(call->L, animator, loaded_sprite(call, animator),
          (struct control){.direction = &direction});
    return 0;
}

int animator_set_hp(struct call *call) {
    struct animator *animator = check_animator(call->L);
    double hp = check_number(call->L, 2, "hp");
    apply(call->L, animator, loaded_sprite(call, animator), (struct control){.hp = &hp});
    return 0;
}

int animator_reset(struct call *call) {
    struct animator *animator = check_animator(call->L);
    apply(call->L, animator, loaded_sprite(call, animator), (struct control){.restart = true});
    return 0;
}

int animator_seek(struct call *call) {
    lua_State *L = call->L;
    struct animator *animator = check_animator(L);
    const struct sprite *sprite = animator_catch_up(call, animator);
    int count = (int)animator->playback.animation.count;
    if (count == 0)
        misuse(L, "the animation has no steps to seek");
    playback_seek(&animator->playback, sprite,
                  (uint32_t)check_integer(L, 2, "the index", 1, count) - 1);
    return 0;
}

const struct sprite *animator_catch_up(struct call *call, struct animator *animator) {
    struct resource *resource = loaded_sprite(call, animator);
    apply(call->L, animator, resource, (struct control){0});
    return resource_data(resource);
}

void animator_begin(lua_State *L, struct animator *animator, struct resource *resource) {
    lua_pushliteral(L, "stand");
    find_kept(L, resource);
    keep(L, animator);
    apply(L, animator, resource, (struct control){.restart = true});
}
