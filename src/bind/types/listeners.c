/* Each event has a list of boxes, and each box holds a function until that is removed. A list is
 * replaced and never changed, so it is safe to go through while its listeners run. */
#include "bind/types/listeners.h"

#include "bind/call.h"

#include <stdbool.h>

static bool box_is_full(lua_State *L, int box) {
    lua_rawgeti(L, box, 1);
    bool full = !lua_isnil(L, -1);
    lua_pop(L, 1);
    return full;
}

/* Pushes the event's list, or nil, and returns its length. */
static int push_list(lua_State *L, int listeners, int name) {
    lua_pushvalue(L, name);
    lua_rawget(L, listeners);
    return lua_istable(L, -1) ? (int)lua_rawlen(L, -1) : 0;
}

/* Replaces the event's list with its full boxes, followed by the one at `added` unless that is 0.
 */
static void renew_list(lua_State *L, int listeners, int name, int added) {
    lua_pushvalue(L, name);
    lua_newtable(L);
    int renewed = lua_gettop(L);
    int count = push_list(L, listeners, name);
    int kept = 0;
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, renewed + 1, i);
        if (box_is_full(L, -1))
            lua_rawseti(L, renewed, ++kept);
        else
            lua_pop(L, 1);
    }
    lua_pop(L, 1);
    if (added) {
        lua_pushvalue(L, added);
        lua_rawseti(L, renewed, ++kept);
    }
    lua_rawset(L, listeners);
}

static int undo(lua_State *L) {
    lua_pushnil(L);
    lua_rawseti(L, lua_upvalueindex(3), 1);
    renew_list(L, lua_upvalueindex(1), lua_upvalueindex(2), 0);
    return 0;
}

void listeners_add(lua_State *L, int listeners, int name, int listener) {
    lua_createtable(L, 1, 0);
    int box = lua_gettop(L);
    lua_pushvalue(L, listener);
    lua_rawseti(L, box, 1);

    lua_pushvalue(L, listeners);
    lua_pushvalue(L, name);
    lua_pushvalue(L, box);
    lua_pushcclosure(L, undo, 3);
    renew_list(L, listeners, name, box);
    lua_replace(L, box);
}

void listeners_call(lua_State *L, int listeners, int name, int data) {
    int count = push_list(L, listeners, name);
    int list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        check_c_stack(L);
        lua_rawgeti(L, list, i);
        lua_rawgeti(L, -1, 1);
        if (!lua_isnil(L, -1)) {
            lua_pushvalue(L, data);
            lua_pushvalue(L, name);
            lua_call(L, 2, 0);
        }
        lua_settop(L, list);
    }
    lua_pop(L, 1);
}
