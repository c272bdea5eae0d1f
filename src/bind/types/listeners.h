/* Functions that listen for named events, kept in a Lua table. Indices are absolute. */
#pragma once

#include "bind/compat.h"

/* Adds the function at `listener` for the event at `name`, and pushes a function that undoes it. */
void listeners_add(lua_State *L, int listeners, int name, int listener);

/* Calls those of the event at `name`, oldest first, with the values at `data` and `name`. One that
 * is added meanwhile waits for the next event, and one that is removed is not called. Allocates
 * nothing itself, and lets errors through. */
void listeners_call(lua_State *L, int listeners, int name, int data);
