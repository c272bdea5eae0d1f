#include "bind/call.h"

#include "bind/manager/manager.h"
#include "core/resource.h"
#include "os/stack.h"

#include <stdint.h>
#include <stdlib.h>

#define MANAGER lua_upvalueindex(2)
#define BINDING lua_upvalueindex(3)
#define MOST_STACK_FOR_LOADERS (1 << 20)

/* Loaders that block on each other nest on the C stack. This is where the thread's outermost
 * guarded call is on it, whichever manager's that is. */
static _Thread_local uintptr_t outermost_frame;

struct guarded {
    struct call call;
    int (*body)(struct call *);
};

struct protected_call {
    void (*body)(lua_State *, void *);
    void *context;
    bool is_nested; /* inside a hook that the core has called */
};

struct manager *call_manager(lua_State *L) {
    return lua_touserdata(L, MANAGER);
}

void push_binding(lua_State *L, lua_CFunction function, int count) {
    lua_pushvalue(L, STATE);
    lua_insert(L, -count - 1);
    lua_pushvalue(L, MANAGER);
    lua_insert(L, -count - 1);
    lua_pushcclosure(L, function, count + 2);
}

static int enter_binding(lua_State *L) {
    const struct binding *binding = lua_touserdata(L, BINDING);
    return call_guarded(L, binding->guarded);
}

void bindings_add(lua_State *L, const struct binding *bindings) {
    for (const struct binding *binding = bindings; binding->name; binding++) {
        lua_pushlightuserdata(L, (void *)binding);
        push_binding(L, binding->bare ? binding->bare : enter_binding, 1);
        lua_setfield(L, -2, binding->name);
    }
}

static int run_guarded(lua_State *L) {
    struct guarded *guarded = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return guarded->body(&guarded->call);
}

/* Lua 5.4 allows 200 nested C calls, which some 25 loaders that block on each other would use up.
 * So a nested call moves to a thread that is resumed from no other, and counts from zero there. */
static int run_protected(lua_State *L) {
    struct protected_call *protected_call = lua_touserdata(L, 1);
    lua_pop(L, 1);
#if LUA_VERSION_NUM > 501
    if (protected_call->is_nested) {
        protected_call->is_nested = false;
        lua_State *thread = lua_newthread(L);
        lua_rawgeti(L, STATE, SLOT_RUN_PROTECTED);
        lua_pushlightuserdata(L, protected_call);
        lua_xmove(L, thread, 2);
        int results = 0;
        if (lua_resume(thread, NULL, 1, &results) == LUA_OK)
            return 0;
        lua_xmove(thread, L, 1);
        return lua_error(L);
    }
#endif
    protected_call->body(L, protected_call->context);
    return 0;
}

static int add_traceback(lua_State *L) {
    if (!lua_isstring(L, 1) && !(luaL_callmeta(L, 1, "__tostring") && lua_isstring(L, -1)))
        lua_pushfstring(L, "(the error is a %s)", luaL_typename(L, 1));
    luaL_traceback(L, L, lua_tostring(L, -1), 1);
    return 1;
}

void call_set_up(lua_State *L) {
    push_binding(L, run_guarded, 0);
    lua_rawseti(L, STATE, SLOT_RUN_GUARDED);
    push_binding(L, run_protected, 0);
    lua_rawseti(L, STATE, SLOT_RUN_PROTECTED);
    lua_pushcfunction(L, add_traceback);
    lua_rawseti(L, STATE, SLOT_TRACEBACK);
}

void call_pin(struct call *call, struct resource *resource) {
    if (resource)
        resource_pin(resource);
    if (call->pinned)
        resource_unpin(call->pinned);
    call->pinned = resource;
}

static void end_call(struct call *call) {
    struct manager *manager = call->manager;
    error_clear(&call->error);
    text_clear(&call->text);
    if (call->owned)
        call->free_owned(call->owned);
    if (manager_is_at_safe_point(manager))
        manager_end_outermost_call(manager);
    call_pin(call, NULL);
    if (manager_is_at_safe_point(manager) && manager->cache.closing) {
        cache_close(&manager->cache);
        manager->is_open = false;
        collector_return_memory(manager);
    }
}

void check_c_stack(lua_State *L) {
    if (stack_is_low(STACK_FOR_A_CALL))
        luaL_error(L, "C stack overflow");
}

int call_guarded(lua_State *L, int (*body)(struct call *)) {
    struct manager *manager = call_manager(L);
    struct guarded guarded = {.call = {.L = L, .manager = manager}, .body = body};
    int count = lua_gettop(L);
    /* With room to spare, so that call_protected never has to grow the stack. */
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    lua_rawgeti(L, STATE, SLOT_RUN_GUARDED);
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    lua_pushlightuserdata(L, &guarded);
    if (!manager->is_open)
        misuse(L, "the manager is closed");
    if (outermost_frame)
        check_c_stack(L);

    struct call *outer = manager->call;
    uintptr_t outer_frame = outermost_frame;
    outermost_frame = outer_frame ? outer_frame : (uintptr_t)__builtin_frame_address(0);
    manager->call = &guarded.call;
    manager->depth++;
    int status = lua_pcall(L, count + 1, LUA_MULTRET, 0);
    end_call(&guarded.call);
    manager->depth--;
    manager->call = outer;
    outermost_frame = outer_frame;
    return status == LUA_OK ? lua_gettop(L) - count : lua_error(L);
}

bool call_protected(struct manager *manager, void (*body)(lua_State *, void *context),
                    void *context, struct error *error) {
    if (outermost_frame - (uintptr_t)__builtin_frame_address(0) > MOST_STACK_FOR_LOADERS ||
        (manager->depth > 1 && stack_is_low(STACK_FOR_A_LOADER)))
        return error && fail(error, ERROR_LIMIT,
                             "loaders that block on each other have filled the C stack before "
                             "reaching limits.depth (%zu); ctx:get suspends a loader instead",
                             manager->cache.limits.depth);
    lua_State *L = manager->call->L;
    struct protected_call protected_call = {body, context, manager->depth > 1};
    int top = lua_gettop(L);
    int status = LUA_ERRMEM;
    if (lua_checkstack(L, 3)) {
        lua_rawgeti(L, STATE, SLOT_TRACEBACK);
        lua_rawgeti(L, STATE, SLOT_RUN_PROTECTED);
        lua_pushlightuserdata(L, &protected_call);
        status = lua_pcall(L, 1, 0, top + 1);
    }
    if (error && status != LUA_OK) {
        if (status == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING)
            fail_out_of_memory(error);
        else
            fail(error, ERROR_LOADER, "%s", lua_tostring(L, -1));
    }
    lua_settop(L, top);
    return status == LUA_OK;
}

int call_with_traceback(lua_State *L) {
    luaL_checkany(L, 1);
    check_c_stack(L);
    lua_rawgeti(L, STATE, SLOT_TRACEBACK);
    lua_insert(L, 1);
    lua_pushboolean(L, lua_pcall(L, lua_gettop(L) - 2, 1, 1) == LUA_OK);
    lua_insert(L, -2);
    return 2;
}

void push_hook(lua_State *L, const char *name) {
    lua_rawgeti(L, STATE, SLOT_HOOKS);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

int push_failure(lua_State *L, const struct error *error) {
    /* A finalizer that runs while the string is made could replace a load's error. */
    struct call *call = call_manager(L)->call;
    if (call && error != &call->error) {
        fail(&call->error, error->code, "%s", error_message(error));
        error = &call->error;
    }
    lua_pushnil(L);
    lua_pushstring(L, error_message(error));
    lua_pushstring(L, error_code_names[error->code]);
    return 3;
}

int push_result(struct call *call, bool succeeded) {
    if (!succeeded)
        return push_failure(call->L, &call->error);
    lua_pushboolean(call->L, true);
    return 1;
}

_Noreturn void misuse(lua_State *L, const char *format, ...) {
    luaL_checkstack(L, 3, NULL);
    va_list values;
    va_start(values, format);
    lua_pushvfstring(L, format, values);
    va_end(values);
    push_hook(L, "blame");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    lua_error(L);
    abort(); /* lua_error does not return, but is not declared so */
}
