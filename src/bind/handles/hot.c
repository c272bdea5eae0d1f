#include "bind/handles/hot.h"

#include "bind/handles/handle.h"
#include "bind/handles/members.h"
#include "bind/manager/manager.h"
#include "core/content.h"
#include "core/idle.h"

#include <string.h>

#define HANDLE_METATABLE lua_upvalueindex(3)
#define FULL_GET lua_upvalueindex(4)

#define ASSET_HANDLES lua_upvalueindex(3)
#define ASSET_MISS lua_upvalueindex(4)
#define RECORDS lua_upvalueindex(5)

/* The resource without params whose type and name are exactly the arguments, or NULL. */
static struct resource *find_as_spelled(lua_State *L, const struct cache *cache) {
    char id[1024];
    size_t type_length = 0;
    size_t name_length = 0;
    const char *type = lua_tolstring(L, 2, &type_length);
    const char *name = lua_tolstring(L, 3, &name_length);
    size_t length = type_length + 1 + name_length;
    if (name_length == 0 || length > sizeof id || name[0] == '@' || name[name_length - 1] == '}')
        return NULL;
    memcpy(id, type, type_length);
    id[type_length] = ':';
    memcpy(id + type_length + 1, name, name_length);
    struct resource *resource = cache_find(cache, id, length);
    return resource && resource->type->entry.length == type_length ? resource : NULL;
}

/* The userdata comes first, because making it can run a finalizer that frees the resource. */
static bool push_hit(lua_State *L) {
    struct handle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    struct manager *manager = call_manager(L);
    struct cache *cache = &manager->cache;
    if (cache->closing || cache->running || manager->traces || !list_is_empty(&cache->stale))
        return false;
    struct resource *resource = find_as_spelled(L, cache);
    if (!resource || resource->state != STATE_LOADED || resource->content->error.code ||
        resource->outdated || !type_has_loader(resource->type))
        return false;
    cache_count_request(resource);
    handle->object = (struct object){.class = &handle_class, .manager = manager};
    reference_own(&handle->reference, resource, HOLDER_HANDLE);
    lua_pushvalue(L, HANDLE_METATABLE);
    lua_setmetatable(L, -2);
    return true;
}

static int return_all(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L);
}

static int get(lua_State *L) {
    int count = lua_gettop(L);
    if (count == 3 && lua_type(L, 2) == LUA_TSTRING && lua_type(L, 3) == LUA_TSTRING && push_hit(L))
        return 1;
    lua_settop(L, count);
    lua_pushvalue(L, FULL_GET);
    lua_insert(L, 1);
    lua_callk(L, count, LUA_MULTRET, 0, return_all);
    return return_all(L, LUA_OK, 0);
}

static int with_fast_hits(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    push_metatable(L, &handle_class);
    lua_pushvalue(L, 1);
    push_binding(L, get, 2);
    return 1;
}

/* ASSET_HANDLES has nothing but borrowed handles of this manager. */
static int index_assets(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, ASSET_HANDLES);
    const struct handle *handle = lua_touserdata(L, -1);
    if (!handle) {
        lua_settop(L, 2);
        lua_pushvalue(L, ASSET_MISS);
        lua_insert(L, 1);
        lua_call(L, 2, 1);
        return 1;
    }
    const struct resource *resource = peek_loaded(&handle->object, &handle->reference);
    if (!resource) {
        lua_replace(L, 1);
        return call_guarded(L, load_value);
    }
    if (!resource->type->native) {
        lua_rawgetp(L, RECORDS, resource_data_content(resource));
        lua_getfield(L, -1, "value");
    }
    return 1;
}

static int value_index(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 2);
    lua_rawgeti(L, STATE, SLOT_RECORDS);
    push_binding(L, index_assets, 3);
    return 1;
}

const struct binding hot_bindings[] = {
    {"with_fast_hits", .bare = with_fast_hits},
    {"value_index", .bare = value_index},
    {0},
};
