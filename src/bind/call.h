/* How Lua calls in.
 *
 * Every binding is a closure of one manager, with that manager's state table as its first upvalue.
 * All that the manager keeps in Lua hangs off that table, never the registry.
 *
 * Any Lua allocation can raise, and can run a finalizer that calls the manager. So a binding is
 * *guarded*: it runs under pcall, nothing is freed until the outermost one returns, and what it
 * keeps in its `struct call` is cleaned up however it ends. It may raise at any time, except from
 * a function that the core called (see call_protected).
 *
 * A *bare* binding skips all that for speed. It must not use a pointer into the core after a Lua
 * allocation, and goes through call_guarded for anything that may load. */
#pragma once

#include "base/error.h"
#include "bind/compat.h"

#define STATE lua_upvalueindex(1)

struct manager;
struct resource;

struct call {
    lua_State *L;
    struct manager *manager;

    /* Cleaned up when the call ends. */
    struct error error;
    struct text text;
    void *owned;
    void (*free_owned)(void *);
    struct resource *pinned; /* outlasts the sweep that follows the call */
};

/* One of `guarded` and `bare` is set. A list of these ends with a zeroed one. */
struct binding {
    const char *name;
    int (*guarded)(struct call *);
    lua_CFunction bare;
};

/* Sets the bindings as fields of the table on top of the stack. */
void bindings_add(lua_State *L, const struct binding *bindings);

/* Pushes a bare binding. It pops `count` values, which become its upvalues from the third on. */
void push_binding(lua_State *L, lua_CFunction function, int count);

/* Puts what the functions here need in a new manager's state table. */
void call_set_up(lua_State *L);

/* The manager of the running binding. */
struct manager *call_manager(lua_State *L);

/* Runs `body` as a guarded binding with a copy of the whole stack as its arguments, and returns how
 * many results it pushed. Raises if the manager is closed. */
int call_guarded(lua_State *L, int (*body)(struct call *));

/* For functions that the core calls, which Lua must not unwind through: runs `body` under pcall,
 * on an empty stack. If it raises, fails with `loader` and the traceback; `error` may be NULL. */
bool call_protected(struct manager *manager, void (*body)(lua_State *, void *context),
                    void *context, struct error *error);

/* Raises if the C stack is nearly full. For a bare binding, before it calls the game's code. */
void check_c_stack(lua_State *L);

/* Bare: pcall with a traceback, which a coroutine cannot yield across. It has one result. */
int call_with_traceback(lua_State *L);

/* Has the call keep the resource from the sweep that follows it. */
void call_pin(struct call *call, struct resource *resource);

/* Pushes the function of that name from the hooks that the Lua side gave. */
void push_hook(lua_State *L, const char *name);

/* Pushes nil, message and code, and returns 3. */
int push_failure(lua_State *L, const struct error *error);

/* Pushes true, or else the call's error as a failure, and returns how many values that is. */
int push_result(struct call *call, bool succeeded);

/* Raises at the nearest caller outside resman. The format is lua_pushfstring's. */
_Noreturn void misuse(lua_State *L, const char *format, ...);
