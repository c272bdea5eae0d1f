/* Hands options, which Lua has checked, to the core. */
#pragma once

#include "bind/call.h"

extern const struct binding settings_bindings[];
