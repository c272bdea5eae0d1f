/* Blobs, text, JSON and XML as Lua values. */
#pragma once

#include "bind/call.h"

struct xml_node;

extern const struct binding document_bindings[];

/* Pushes a copy of the node and all below it. Raises if memory runs out. */
void push_xml_node(lua_State *L, const struct xml_node *node);
