/* JSON and XML trees as Lua tables. All of this raises if memory runs out. */
#pragma once

#include "bind/call.h"

struct json_t;
struct load;
struct xml_node;

/* A large tree takes several frames, so it is *moved*: what has reached Lua is taken out of it. The
 * tree and the table then say between them where to go on, and freeing is spread out too. */
struct move {
    lua_State *L;
    struct load *load; /* whose frame to keep within, or NULL */
    int order;         /* the index of a table that gets each JSON object's keys, or 0 */
    unsigned moved;
};

/* These push the value, without what it contains. */
void push_json_shell(lua_State *L, const struct json_t *value);
void push_xml_shell(lua_State *L, const struct xml_node *node);

/* These fill the shell on top of the stack. False if they paused, and are to be called again. */
bool move_json(struct move *move, struct json_t *value);
bool move_xml(struct move *move, const struct xml_node *node);
