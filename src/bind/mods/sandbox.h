/* Telling a mod's code from the game's. lua/resman/mods/sandbox.lua is the other half. */
#pragma once

#include "bind/call.h"

#include <string.h>

extern const struct binding sandbox_bindings[];

/* A mod's chunks are named so, and a mod cannot load or name one itself. */
static inline bool is_mod_source(const char *source) {
    return strncmp(source, "@[mod ", strlen("@[mod ")) == 0;
}

/* Guarded. If a mod is handing over the callback at `index`, replaces it with one that is held to
 * the mod's limits. */
void sandbox_adopt(lua_State *L, int index);
