#include "bind/handles/members.h"

#include "base/array.h"
#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/manager/manager.h"
#include "core/resource.h"

#define MEMBERS lua_upvalueindex(3)

enum field {
    FIELD_STATE,
    FIELD_VALUE,
    FIELD_REFCOUNT,
    FIELD_BYTES,
    FIELD_VERSION,
    FIELD_TYPE,
    FIELD_NAME,
    FIELD_ID,
    FIELD_ERROR,
};

static const char *const field_names[] = {
    "state", "value", "refcount", "bytes", "version", "type", "name", "id", "error",
};

const char *const state_names[] = {"unloaded", "loading", "loaded", "failed"};

/* A released handle still has one, to say what it was a handle of. */
static struct resource *identity_of(lua_State *L, const struct handle *handle) {
    if (!handle->object.manager->is_open || !handle->reference.resource)
        check_reference(L, &handle->object, &handle->reference);
    return handle->reference.resource;
}

static int push_text_field(struct call *call) {
    const struct resource *resource = identity_of(call->L, lua_touserdata(call->L, 1));
    enum field field = (enum field)lua_tointeger(call->L, -1);
    if (field == FIELD_TYPE)
        lua_pushstring(call->L, resource->type->name);
    else if (field == FIELD_NAME)
        lua_pushstring(call->L, resource->name);
    else if (field == FIELD_ID)
        lua_pushstring(call->L, resource->id);
    else
        lua_pushstring(call->L,
                       resource_error(resource) ? error_message(resource_error(resource)) : NULL);
    return 1;
}

static void push_script_value(lua_State *L, const struct resource *resource) {
    push_record_if_any(L, resource_data_content(resource));
    lua_getfield(L, -1, "value");
}

int load_value(struct call *call) {
    struct resource *resource = check_loaded(call, 1, NULL);
    const struct handle *handle = lua_touserdata(call->L, 1);
    if (!resource->type->native)
        push_script_value(call->L, resource);
    else if (handle->reference.kind == REFERENCE_BORROWED)
        lua_pushvalue(call->L, 1);
    else
        push_borrowed(call->L, resource);
    return 1;
}

/* The handle is at index 1. */
static int push_value(lua_State *L, const struct handle *handle) {
    const struct resource *resource = peek_loaded(&handle->object, &handle->reference);
    if (resource && !resource->type->native)
        push_script_value(L, resource);
    else if (resource && handle->reference.kind == REFERENCE_BORROWED)
        lua_pushvalue(L, 1);
    else
        return call_guarded(L, load_value);
    return 1;
}

static int push_field(lua_State *L, const struct handle *handle, enum field field) {
    switch (field) {
    case FIELD_STATE:
        if (handle->object.manager->is_open && reference_is_live(&handle->reference))
            lua_pushstring(L, state_names[resource_slot(handle->reference.resource)->state]);
        else
            lua_pushliteral(L, "released");
        return 1;
    case FIELD_VALUE:
        return push_value(L, handle);
    case FIELD_REFCOUNT:
        lua_pushinteger(L, resource_references(identity_of(L, handle)));
        return 1;
    case FIELD_BYTES:
        lua_pushinteger(L, (lua_Integer)resource_bytes(identity_of(L, handle)));
        return 1;
    case FIELD_VERSION:
        lua_pushinteger(L, (lua_Integer)resource_version(identity_of(L, handle)));
        return 1;
    default:
        return call_guarded(L, push_text_field);
    }
}

static int index_handle(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, MEMBERS);
    int found = lua_type(L, -1);
    if (found == LUA_TFUNCTION)
        return 1;
    const struct handle *handle = check_object(L, 1, &handle_class, "the indexed value");
    if (found == LUA_TNUMBER)
        return push_field(L, handle, (enum field)lua_tointeger(L, -1));

    const struct type *type = identity_of(L, handle)->type;
    if (type->native) {
        lua_rawgetp(L, STATE, type);
        lua_pushvalue(L, 2);
        lua_rawget(L, -2);
        if (!lua_isnil(L, -1))
            return 1;
    }
    check_c_stack(L);
    push_hook(L, "member");
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    return 1;
}

void push_new_members(lua_State *L) {
    lua_newtable(L);
    for (size_t field = 0; field < COUNT_OF(field_names); field++)
        set_integer(L, field_names[field], (lua_Integer)field);
    bindings_add(L, handle_methods);

    push_metatable(L, &handle_class);
    lua_pushvalue(L, -2);
    push_binding(L, index_handle, 1);
    lua_setfield(L, -2, "__index");
}

static int is_handle(lua_State *L) {
    lua_pushboolean(L, object_test(L, 1, &handle_class) != NULL);
    return 1;
}

static int is_borrowed(lua_State *L) {
    lua_pushboolean(L, check_handle(L, 1, NULL)->reference.kind == REFERENCE_BORROWED);
    return 1;
}

static int spelled_params(struct call *call) {
    const struct handle *handle = check_object(call->L, 1, &handle_class, "the handle");
    lua_pushstring(call->L, identity_of(call->L, handle)->params);
    return 1;
}

static int loaded_record(struct call *call) {
    push_record(call->L, check_loaded(call, 1, NULL));
    return 1;
}

static int peek_record(lua_State *L) {
    const struct resource *resource =
        identity_of(L, check_object(L, 1, &handle_class, "the handle"));
    if (resource_slot(resource)->state != STATE_LOADED || !resource_data_content(resource)->record)
        return 0;
    push_record_if_any(L, resource_data_content(resource));
    return 1;
}

const struct binding member_bindings[] = {
    {"is_handle", .bare = is_handle},
    {"is_borrowed", .bare = is_borrowed},
    {"spelled_params", .guarded = spelled_params},
    {"record", .guarded = loaded_record},
    {"peek_record", .bare = peek_record},
    {0},
};
