/* A meter holds one call into a mod's code to a count of instructions and of bytes. */
#pragma once

#include "bind/call.h"

/* Each is bare; annotations/sandbox.lua has their contracts. */
int meter_new(lua_State *L);
int meter_run(lua_State *L);
int meter_is_running(lua_State *L);
int meter_read(lua_State *L);
