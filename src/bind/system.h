#pragma once

#include "bind/compat.h"

/* Pushes the table of functions that belong to no manager. */
void push_system(lua_State *L);
