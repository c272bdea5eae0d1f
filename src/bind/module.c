/* `require "resman.core"`: makes a manager's userdata and the table of its bindings. */
#include "base/array.h"
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/members.h"
#include "bind/handles/params.h"
#include "bind/loaders/builder.h"
#include "bind/loaders/document.h"
#include "bind/loaders/script.h"
#include "bind/manager/files.h"
#include "bind/manager/manager.h"
#include "bind/mods/sandbox.h"
#include "bind/system.h"
#include "bind/types/animator.h"
#include "bind/types/drawing.h"
#include "bind/types/image.h"
#include "bind/types/imageset.h"
#include "bind/types/sprite.h"
#include "types/image/image.h"
#include "types/image/imageset.h"
#include "types/sprite/sprite.h"

#include <string.h>

enum {
    MOST_THREADS = 1024
};

static const struct binding drawing_bindings[] = {
    {"visit_pixels", .guarded = drawing_visit_pixels},
    {"set_uploader", .guarded = drawing_set_uploader},
    {"index_animators", .guarded = animator_set_index},
    {"peek_image", .bare = drawing_peek_image},
    {"shown_frame", .bare = drawing_shown_frame},
    {0},
};

static const struct binding *const binding_lists[] = {
    manager_bindings,  settings_bindings,     inspect_bindings,  request_bindings,
    member_bindings,   hot_bindings,          script_bindings,   file_bindings,
    document_bindings, script_image_bindings, drawing_bindings,  builder_bindings,
    pack_bindings,     sandbox_bindings,      params_bindings,   collector_bindings,
    roster_bindings,   lookout_bindings,      side_job_bindings,
};

static const struct native_type {
    const char *name;
    const struct loader *loader;
    const struct binding *methods;
} native_types[] = {
    {"image", &image_loader, image_methods},
    {"imageset", &imageset_loader, imageset_methods},
    {"sprite", &sprite_loader, sprite_methods},
};

/* The hook runs the callbacks that are still due. The cache closes whatever becomes of it. */
static int finalize(lua_State *L) {
    const struct manager *manager = call_manager(L);
    if (manager->is_open) {
        push_hook(L, "close");
        lua_pcall(L, 0, 0, 0);
    }
    return manager_close(L);
}

static const struct binding metamethods[] = {{"__gc", .bare = finalize}, {0}};

static void open_cache(lua_State *L, struct manager *manager, int threads) {
    lua_rawgeti(L, STATE, SLOT_MANAGER);
    lua_newtable(L);
    bindings_add(L, metamethods);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    manager->cache.host = script_host;
    manager->is_open = cache_open(&manager->cache, threads);
    if (!manager->is_open) {
        cache_close(&manager->cache);
        misuse(L, "out of memory");
    }
}

static void push_native_methods(lua_State *L, struct cache *cache) {
    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(native_types); i++) {
        const struct type *type = type_add(cache, native_types[i].name, native_types[i].loader);
        if (!type)
            misuse(L, "out of memory");
        lua_newtable(L);
        bindings_add(L, native_types[i].methods);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, STATE, type);
        lua_setfield(L, -2, type->name);
    }
}

/* Runs as the new manager's first binding, since making bindings needs their upvalues. */
static int set_up(lua_State *L) {
    struct manager *manager = call_manager(L);
    call_set_up(L);
    lua_newtable(L);
    lua_rawseti(L, STATE, SLOT_RECORDS);
    open_cache(L, manager, check_integer(L, 1, "threads", -1, MOST_THREADS));

    lua_newtable(L);
    for (size_t i = 0; i < COUNT_OF(binding_lists); i++)
        bindings_add(L, binding_lists[i]);
    push_native_methods(L, &manager->cache);
    lua_setfield(L, -2, "native_methods");

    push_new_members(L);
    lua_setfield(L, -3, "handle_metatable");
    lua_setfield(L, -2, "members");
    return 1;
}

static int new_core(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, SLOT_HOOKS);
    struct manager *manager = lua_newuserdatauv(L, sizeof *manager, 0);
    memset(manager, 0, sizeof *manager);
    lua_rawseti(L, -2, SLOT_MANAGER);
    lua_pushlightuserdata(L, manager);
    lua_pushcclosure(L, set_up, 2);
    lua_insert(L, 2);
    lua_call(L, 1, 1);
    return 1;
}

EXPORTED int luaopen_resman_core(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, new_core);
    lua_setfield(L, -2, "new");
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
    push_system(L);
    lua_setfield(L, -2, "system");
    return 1;
}
