/* Making step tables ahead of time, so that playing them allocates nothing. */
#pragma once

#include "bind/call.h"
#include "types/sprite/sprite.h"

/* Guarded. Makes the tables for `action` in that direction, for `stand`, and for all that they can
 * jump to. Accepts a NULL action. Doing it again costs a look-up. */
void prepare_steps(lua_State *L, struct resource *resource, const struct action *action,
                   enum direction direction, double hp);
