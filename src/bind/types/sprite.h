/* The methods of a sprite's handle, and its steps as Lua tables.
 *
 * Each step's table is made once, and kept in the sprite's record for all to share. */
#pragma once

#include "bind/call.h"
#include "types/sprite/sprite.h"

extern const struct binding sprite_methods[];

/* Guarded. Pushes a field of the loaded sprite's record, making it an empty table if it is unset.
 * The field "steps" has the tables made so far, at their step's index plus one. */
void push_sprite_table(lua_State *L, struct resource *resource, const char *field);

/* Guarded. Pushes the table of a step; `steps` is the absolute index of that field. */
void push_step(lua_State *L, struct resource *resource, int steps, uint32_t index);

/* Raises unless it is the name of a direction. */
enum direction check_direction(lua_State *L, int index);
