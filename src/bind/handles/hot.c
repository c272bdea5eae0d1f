/* The calls that a game makes every frame, answered without entering Lua: a request for a resource
 * that is loaded, and a field of rm.assets. Most of their cost is calls into Lua's interface, so
 * they keep the tables that they need as upvalues. */
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/members.h"
#include "bind/handles/params.h"
#include "bind/manager/manager.h"
#include "core/load.h"
#include "core/reload.h"

#include <string.h>

#define HANDLE_METATABLE lua_upvalueindex(3)
#define OWNER lua_upvalueindex(4)
#define FULL_REQUEST lua_upvalueindex(5)

#define ASSET_HANDLES lua_upvalueindex(3)
#define ON_USE_IN_LOADER lua_upvalueindex(4)
#define RECORDS lua_upvalueindex(5)

/* A request as its caller wrote it. */
struct request {
    const char *type, *name; /* the type is "" if it was left out */
    size_t type_length, name_length;
    int params; /* the stack index of their table, or 0 if there are none */
};

/* Starts the text by which the request is remembered. Its params, spelled, go after that. */
static struct text *start_text(struct choices *choices, const struct request *request) {
    struct text *text = &choices->request;
    if (text->failed)
        text_clear(text);
    text->length = 0;
    text_add_bytes(text, request->type, request->type_length + 1);
    text_add_bytes(text, request->name, request->name_length + 1);
    return text;
}

/* Reads `[type,] name [, params]`, which follow `self`. False if the arguments are any other. */
static bool read_request(lua_State *L, int count, struct request *request) {
    if (lua_type(L, 2) != LUA_TSTRING)
        return false;
    bool has_type = lua_type(L, 3) == LUA_TSTRING;
    int name = has_type ? 3 : 2;
    request->type = has_type ? lua_tolstring(L, 2, &request->type_length) : "";
    request->name = lua_tolstring(L, name, &request->name_length);
    if (has_type && request->type_length == 0)
        return false;
    if (count == name + 1 && lua_istable(L, count)) {
        luaL_checkstack(L, PARAMS_STACK, NULL);
        lua_pushnil(L);
        request->params = lua_next(L, count) ? count : 0;
        lua_settop(L, count);
        return true;
    }
    return count == name || (count == name + 1 && lua_isnil(L, count));
}

/* A type and a normalised name, with no params, are the resource's id, and so need no choice. */
static struct resource *find_by_id(const struct cache *cache, const struct request *request) {
    char id[1024];
    size_t length = request->type_length + 1 + request->name_length;
    if (request->type_length == 0 || request->name_length == 0 || length > sizeof id ||
        request->name[0] == '@' || request->name[request->name_length - 1] == '}')
        return NULL;
    memcpy(id, request->type, request->type_length);
    id[request->type_length] = ':';
    memcpy(id + request->type_length + 1, request->name, request->name_length);
    struct resource *resource = resource_find(cache, id, length);
    return resource && resource->type->entry.length == request->type_length ? resource : NULL;
}

static struct resource *find(lua_State *L, struct cache *cache, const struct request *request) {
    struct resource *resource = request->params ? NULL : find_by_id(cache, request);
    if (resource)
        return resource;
    struct text *text = start_text(&cache->choices, request);
    bool is_plain = !request->params || !spell_params(L, request->params, "", text);
    return is_plain ? choice_find(&cache->choices) : NULL;
}

/* The userdata comes first, because making it can run a finalizer that frees the resource. */
static bool push_hit(lua_State *L, const struct request *request) {
    struct handle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
    struct manager *manager = call_manager(L);
    struct cache *cache = &manager->cache;
    if (cache->closing || cache->loads.running || manager->traces)
        return false;
    struct resource *resource = find(L, cache, request);
    if (!resource || resource->current.state != STATE_LOADED || !reload_is_needless(resource) ||
        !resource->type->settings.has_loader)
        return false;
    lifetime_count_request(resource);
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

static int answer_request(lua_State *L) {
    int count = lua_gettop(L);
    struct request request = {0};
    if (read_request(L, count, &request) && lua_rawequal(L, 1, OWNER) && push_hit(L, &request))
        return 1;
    lua_settop(L, count);
    lua_pushvalue(L, FULL_REQUEST);
    lua_insert(L, 1);
    lua_callk(L, count, LUA_MULTRET, 0, return_all);
    return return_all(L, LUA_OK, 0);
}

static int with_fast_hits(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    push_metatable(L, &handle_class);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    push_binding(L, answer_request, 3);
    return 1;
}

/* The first three arguments are a type or nil, a name, and spelled params. */
static struct choices *set_request(struct call *call) {
    struct choices *choices = &call->manager->cache.choices;
    struct request request = {0};
    size_t length = 0;
    request.type = luaL_optlstring(call->L, 1, "", &request.type_length);
    request.name = luaL_checklstring(call->L, 2, &request.name_length);
    const char *params = luaL_checklstring(call->L, 3, &length);
    text_add_bytes(start_text(choices, &request), params, length);
    return choices;
}

static int recall(struct call *call) {
    const struct load *load = call->manager->cache.loads.running;
    struct resource *resource = choice_find(set_request(call));
    if (resource && resource_error(resource)) /* its file may have been mended into another type */
        choice_check(resource);
    if (!resource || !resource->choice ||
        (load && !choice_share_watch(resource, &load->content->watches)))
        return 0;
    lua_pushstring(call->L, resource->type->name);
    lua_pushstring(call->L, resource->params);
    return 2;
}

static int remember(struct call *call) {
    const struct handle *handle = check_object(call->L, 4, &handle_class, "the handle");
    int loader = (int)luaL_optinteger(call->L, 5, 0);
    size_t size = 0;
    const char *seen = luaL_optlstring(call->L, 6, NULL, &size);
    struct stamp stamp = {0};
    if (size == sizeof stamp)
        memcpy(&stamp, seen, size);
    set_request(call);
    if (handle->reference.resource)
        choice_remember(handle->reference.resource, loader, seen ? &stamp : NULL);
    return 0;
}

static int forget_choices(struct call *call) {
    choices_forget(&call->manager->cache.choices);
    return 0;
}

/* The key is on top of the stack, since a folder hides its metatable and so only Lua calls this.
 * ASSET_HANDLES gives nothing but borrowed handles of this manager, and the tables of folders. */
static int index_assets(lua_State *L) {
    lua_gettable(L, ASSET_HANDLES);
    const struct handle *handle = lua_touserdata(L, -1);
    if (!handle)
        return 1;
    const struct resource *resource = peek_loaded(&handle->object, &handle->reference);
    if (!resource) {
        lua_replace(L, 1);
        if (handle->object.manager->cache.loads.running) {
            lua_pushvalue(L, ON_USE_IN_LOADER);
            lua_pushvalue(L, 1);
            lua_call(L, 1, 0);
        }
        return call_guarded(L, load_value);
    }
    if (!resource->type->native) {
        push_record_from(L, RECORDS, resource_data_content(resource));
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
    {"with_fast_hits", .bare = with_fast_hits}, {"recall", .guarded = recall},
    {"remember", .guarded = remember},          {"forget_choices", .guarded = forget_choices},
    {"value_index", .bare = value_index},       {0},
};
