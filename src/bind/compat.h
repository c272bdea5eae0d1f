/* What the bindings use of Lua 5.4, for LuaJIT too. */
#pragma once

#include "os/system.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen

static inline int lua_absindex(lua_State *L, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

static inline void lua_rawgetp(lua_State *L, int table, const void *key) {
    table = lua_absindex(L, table);
    lua_pushlightuserdata(L, (void *)key);
    lua_rawget(L, table);
}

static inline void lua_rawsetp(lua_State *L, int table, const void *key) {
    table = lua_absindex(L, table);
    lua_pushlightuserdata(L, (void *)key);
    lua_insert(L, -2);
    lua_rawset(L, table);
}

/* Every number is a double. */
#define lua_isinteger(L, index) false

static inline void lua_stringtonumber(lua_State *L, const char *digits) {
    lua_pushstring(L, digits);
    lua_pushnumber(L, lua_tonumber(L, -1));
    lua_remove(L, -2);
}

static inline int resume_thread(lua_State *thread, int arguments, int *results) {
    int status = lua_resume(thread, arguments);
    *results = lua_gettop(thread);
    return status;
}

/* Nothing can yield across this one. */
typedef int lua_KContext;
#define lua_callk(L, arguments, results, context, continuation) lua_call(L, arguments, results)

/* LuaJIT gives a userdata room for one value, which must be a table. */
#define lua_newuserdatauv(L, size, values) lua_newuserdata(L, size)
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#else
#define resume_thread(thread, arguments, results) lua_resume(thread, NULL, arguments, results)

/* Only LuaJIT needs a function for this, since pushing one can raise there. */
#define lua_cpcall(L, function, context)                                                           \
    (lua_pushcfunction(L, function), lua_pushlightuserdata(L, context), lua_pcall(L, 1, 0, 0))
#endif
