/* Indexing a handle: its fields, its own methods, and its type's. */
#pragma once

#include "bind/call.h"

extern const struct binding member_bindings[];
extern const char *const state_names[];

/* Gives handles their `__index`, and pushes the table in which it looks first (a method, or the
 * number of a field, for each name that every handle has), then their metatable. */
void push_new_members(lua_State *L);

/* Guarded. The `value` of the handle at index 1. */
int load_value(struct call *call);
