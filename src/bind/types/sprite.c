#include "bind/types/sprite.h"

#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/types/animator.h"
#include "bind/types/imageset.h"

#include <string.h>

void push_sprite_table(lua_State *L, struct resource *resource, const char *field) {
    push_record(L, resource);
    lua_getfield(L, -1, field);
    if (!lua_istable(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, field);
    }
    lua_remove(L, -2);
}

static void shift_frame(lua_State *L, const struct sprite *sprite, const struct sprite_step *step) {
    if (sprite->shift_x != 0)
        set_number(L, "ox", step->cell.ox + (step->flip_x ? -sprite->shift_x : sprite->shift_x));
    if (sprite->shift_y != 0)
        set_number(L, "oy", step->cell.oy + sprite->shift_y);
}

static void push_new_step(lua_State *L, struct resource *resource, const struct sprite_step *step) {
    if (step->kind == KIND_FRAME) {
        push_frame(L, step->image, step->cell, step->duration, step->flip_x);
        shift_frame(L, resource_data(resource), step);
    } else {
        lua_createtable(L, 0, 4);
        set_number(L, "duration", step->duration);
    }
    set_string(L, "kind", step_kind_names[step->kind]);
    set_integer(L, "chance", step->chance);
    if (step_has_target(step))
        set_string(L, "target", step->target);
    if (step->kind == KIND_EVENT) {
        push_sprite_table(L, resource, "events");
        lua_rawgeti(L, -1, step->data);
        lua_setfield(L, -3, "data");
        lua_pop(L, 1);
    }
}

void push_step(lua_State *L, struct resource *resource, int steps, uint32_t index) {
    lua_rawgeti(L, steps, (int)index + 1);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    const struct sprite *sprite = resource_data(resource);
    push_new_step(L, resource, &sprite->steps[index]);
    lua_pushvalue(L, -1);
    lua_rawseti(L, steps, (int)index + 1);
}

enum direction check_direction(lua_State *L, int index) {
    const char *name = check_string(L, index, "the direction");
    enum direction direction = direction_named(name);
    if (direction == DIRECTION_COUNT)
        misuse(L,
               "unknown direction '%s'; the directions are default, up, down, left, right, upleft, "
               "upright, downleft and downright",
               name);
    return direction;
}

static double optional_hp(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? FULL_HP : check_number(L, index, "hp");
}

static void append_string(lua_State *L, const char *string) {
    lua_pushstring(L, string);
    lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
}

static int list_actions(struct call *call) {
    lua_State *L = call->L;
    double hp = optional_hp(L, 2);
    const struct sprite *sprite = resource_data(check_loaded(call, 1, "sprite"));
    int level = sprite_level(sprite, hp);
    lua_newtable(L);
    const char *last = NULL;
    for (size_t i = 0; i < sprite->action_count; i++) {
        const struct action *action = &sprite->actions[i];
        if ((action->hp == level || action->hp == FULL_HP) &&
            (!last || strcmp(action->name, last) != 0)) {
            last = action->name;
            append_string(L, last);
        }
    }
    return 1;
}

static int list_directions(struct call *call) {
    lua_State *L = call->L;
    const char *name = check_string(L, 2, "the action");
    double hp = optional_hp(L, 3);
    const struct sprite *sprite = resource_data(check_loaded(call, 1, "sprite"));
    const struct action *action = sprite_action(sprite, name, hp);
    lua_newtable(L);
    for (int direction = 0; action && direction < DIRECTION_COUNT; direction++)
        if (action_defines(action, direction))
            append_string(L, direction_names[direction]);
    return 1;
}

static int list_steps(struct call *call) {
    lua_State *L = call->L;
    const char *name = check_string(L, 2, "the action");
    bool has_direction = !lua_isnoneornil(L, 3);
    enum direction direction = has_direction ? check_direction(L, 3) : DIRECTION_DEFAULT;
    double hp = optional_hp(L, 4);
    struct resource *resource = check_loaded(call, 1, "sprite");
    const struct action *action = sprite_action(resource_data(resource), name, hp);
    if (!action) {
        lua_pushnil(L);
        return 1;
    }
    if (!has_direction && !action_defines(action, direction))
        direction = DIRECTION_DOWN;
    struct animation animation = action_animation(action, direction);
    push_sprite_table(L, resource, "steps");
    int steps = lua_gettop(L);
    lua_createtable(L, (int)animation.count, 0);
    for (uint32_t i = 0; i < animation.count; i++) {
        push_step(L, resource, steps, animation.first + i);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int list_hp_levels(struct call *call) {
    size_t count = 0;
    const struct action *levels =
        sprite_levels(resource_data(check_loaded(call, 1, "sprite")), &count);
    lua_newtable(call->L);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(call->L, levels[i].hp);
        lua_rawseti(call->L, -2, (int)i + 1);
    }
    return 1;
}

const struct binding sprite_methods[] = {
    {"actions", .guarded = list_actions},  {"directions", .guarded = list_directions},
    {"steps", .guarded = list_steps},      {"hp_levels", .guarded = list_hp_levels},
    {"animator", .guarded = animator_new}, {0},
};
