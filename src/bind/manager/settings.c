/* Hands options, which Lua has checked, to the core. */
#include "bind/bindings.h"
#include "bind/loaders/script.h"
#include "bind/manager/manager.h"
#include "core/verdict.h"

#include <string.h>

/* Each reads a field of the table at index 1, and leaves it on the stack. */
static double number_field(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return check_number(L, -1, key);
}

static size_t size_field(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return check_size(L, -1, key);
}

static const char *string_field(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return check_string(L, -1, key);
}

static bool boolean_field(lua_State *L, const char *key) {
    lua_getfield(L, 1, key);
    return lua_toboolean(L, -1);
}

static int configure(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    luaL_checktype(L, 1, LUA_TTABLE);
    cache->orphan_ttl = number_field(L, "orphan_ttl");
    cache->budget = size_field(L, "budget");
    cache->strict = boolean_field(L, "strict");
    cache->reloads_in_background = boolean_field(L, "reloads_in_background");
    cache->host.clock = boolean_field(L, "clock") ? read_script_clock : NULL;
    call->manager->traces = boolean_field(L, "trace");
    watch_monitor(cache->vfs, boolean_field(L, "watch"));
    return 0;
}

static int set_limits(struct call *call) {
    lua_State *L = call->L;
    luaL_checktype(L, 1, LUA_TTABLE);
    call->manager->cache.limits = (struct limits){
        .file_bytes = size_field(L, "file_bytes"),
        .image_pixels = size_field(L, "image_pixels"),
        .cells = size_field(L, "cells"),
        .steps = size_field(L, "steps"),
        .nesting = size_field(L, "nesting"),
        .depth = size_field(L, "depth"),
        .name_bytes = size_field(L, "name_bytes"),
    };
    return 0;
}

static int configure_type(struct call *call) {
    lua_State *L = call->L;
    struct cache *cache = &call->manager->cache;
    luaL_checktype(L, 1, LUA_TTABLE);
    const char *name = string_field(L, "name");
    struct type_settings settings = {
        .orphan_ttl = number_field(L, "orphan_ttl"),
        .budget = size_field(L, "budget"),
        .fallback = string_field(L, "fallback"),
        .root = string_field(L, "root"),
        .has_loader = boolean_field(L, "has_loader"),
    };
    struct type *type = type_find(cache, name);
    if (!type)
        type = type_add(cache, name, NULL);
    else if (strcmp(type->settings.fallback, settings.fallback) != 0 ||
             strcmp(type->settings.root, settings.root) != 0)
        verdict_forget(cache);
    if (!type || !type_configure(type, &settings))
        misuse(L, "out of memory");
    /* A reload under way may have used a loader or a fallback that the type no longer has. */
    EACH_MEMBER (member, cache)
        if (member->type == type)
            batch_note_change(member->member.next.content, CHANGE_REDEFINED);
    return 0;
}

static int want_events(struct call *call) {
    call->manager->cache.notices.wants_events = lua_toboolean(call->L, 1);
    return 0;
}

const struct binding settings_bindings[] = {
    {"configure", .guarded = configure},
    {"set_limits", .guarded = set_limits},
    {"configure_type", .guarded = configure_type},
    {"want_events", .guarded = want_events},
    {0},
};
