#include "bind/types/prepare.h"

#include "bind/types/sprite.h"

/* A search along the jumps. The integers that name tables are stack indices. */
struct search {
    lua_State *L;
    struct resource *resource;
    const struct sprite *sprite;
    enum direction direction;
    double hp;
    int steps;    /* the sprite's step tables */
    int prepared; /* the keys of actions whose own search has been completed */
    int seen;     /* the keys of the actions in `queue` */
    int queue, queued;
};

/* Where a jump leads depends on the hp level, so that is part of the key. */
static void push_key(const struct search *search, const struct action *action) {
    const struct sprite *sprite = search->sprite;
    const struct action *level = sprite_action(sprite, "stand", search->hp);
    size_t row = level ? (size_t)(level - sprite->actions) : sprite->action_count;
    size_t pair = row * sprite->action_count + (size_t)(action - sprite->actions);
    lua_pushnumber(search->L, (lua_Number)(pair * DIRECTION_COUNT + search->direction));
}

static bool is_in(const struct search *search, int set, const struct action *action) {
    push_key(search, action);
    lua_rawget(search->L, set);
    bool found = lua_toboolean(search->L, -1);
    lua_pop(search->L, 1);
    return found;
}

static void add_to(const struct search *search, int set, const struct action *action) {
    push_key(search, action);
    lua_pushboolean(search->L, true);
    lua_rawset(search->L, set);
}

static bool is_due(const struct search *search, const struct action *action) {
    return action && !is_in(search, search->prepared, action);
}

static void enqueue(struct search *search, const struct action *action) {
    if (!is_due(search, action) || is_in(search, search->seen, action))
        return;
    add_to(search, search->seen, action);
    lua_pushinteger(search->L, action - search->sprite->actions);
    lua_rawseti(search->L, search->queue, ++search->queued);
}

static const struct action *queued_action(const struct search *search, int position) {
    lua_rawgeti(search->L, search->queue, position);
    const struct action *action = &search->sprite->actions[lua_tointeger(search->L, -1)];
    lua_pop(search->L, 1);
    return action;
}

static void visit(struct search *search, const struct action *action) {
    struct animation animation = action_animation(action, search->direction);
    for (uint32_t i = animation.first; i < animation.first + animation.count; i++) {
        push_step(search->L, search->resource, search->steps, i);
        lua_pop(search->L, 1);
        const struct sprite_step *step = &search->sprite->steps[i];
        if (step->kind == KIND_JUMP)
            enqueue(search, sprite_action(search->sprite, step->target, search->hp));
    }
}

void prepare_steps(lua_State *L, struct resource *resource, const struct action *action,
                   enum direction direction, double hp) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    struct search search = {
        .L = L,
        .resource = resource,
        .sprite = resource_data(resource),
        .direction = direction,
        .hp = hp,
        .prepared = top + 1,
        .steps = top + 2,
        .seen = top + 3,
        .queue = top + 4,
    };
    const struct action *stand = sprite_action(search.sprite, "stand", hp);
    push_sprite_table(L, resource, "prepared");
    if (is_due(&search, action) || is_due(&search, stand)) {
        push_sprite_table(L, resource, "steps");
        lua_newtable(L);
        lua_newtable(L);
        enqueue(&search, action);
        enqueue(&search, stand);
        for (int i = 1; i <= search.queued; i++)
            visit(&search, queued_action(&search, i));
        /* Only now, since memory may run out half-way. */
        for (int i = 1; i <= search.queued; i++)
            add_to(&search, search.prepared, queued_action(&search, i));
    }
    lua_settop(L, top);
}
