/* What a game does thousands of times a frame: a `get` that hits, and `rm.assets`. Their cost is
 * mostly calls into Lua's interface, so they keep the tables that they need as upvalues. */
#pragma once

#include "bind/call.h"

extern const struct binding hot_bindings[];
