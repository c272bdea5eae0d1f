/* Between a table of params and their one spelling, which core/params.h describes. */
#pragma once

#include "bind/call.h"

/* The slots of Lua's stack that spell_params needs to find free. */
#define PARAMS_STACK 80

/* Adds the spelling of the table at `index` to `out`, without the entries that `defaults` has too.
 * Returns NULL, or else words for what it found in place of plain data. It neither raises nor runs
 * a script. */
const char *spell_params(lua_State *L, int index, const char *defaults, struct text *out);

extern const struct binding params_bindings[];
