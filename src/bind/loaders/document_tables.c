#include "bind/loaders/document_tables.h"

#include "bind/object.h"
#include "core/loader.h"
#include "types/document/json.h"
#include "types/document/xml.h"

enum {
    SLOTS_PER_LEVEL = 6,
    BATCH = 256, /* values between looks at the clock */
};

static bool should_pause(struct move *move) {
    return ++move->moved % BATCH == 0 && move->load && load_should_pause(move->load);
}

void push_xml_shell(lua_State *L, const struct xml_node *node) {
    luaL_checkstack(L, SLOTS_PER_LEVEL, "XML nested too deeply");
    int count = 0;
    for (const struct xml_node *child = node->first_child; child; child = child->next)
        count++;
    lua_createtable(L, count, 5);
    set_string(L, "tag", node->tag);
    set_string(L, "text", node->text);
    set_string(L, "file", node->file);
    set_integer(L, "line", node->line);

    lua_createtable(L, 0, node->attribute_count);
    for (int i = 0; i < node->attribute_count; i++)
        set_string(L, node->attributes[i].name, node->attributes[i].value);
    lua_setfield(L, -2, "attr");
}

/* It pauses only on a new shell, so the last child of a table that has any is the one under way. */
bool move_xml(struct move *move, const struct xml_node *node) {
    lua_State *L = move->L;
    luaL_checkstack(L, SLOTS_PER_LEVEL, "XML nested too deeply");
    int count = (int)lua_rawlen(L, -1);
    for (bool is_begun = count > 0; node->first_child; is_begun = false) {
        if (!is_begun) {
            push_xml_shell(L, node->first_child);
            lua_rawseti(L, -2, ++count);
            if (should_pause(move))
                return false;
        }
        lua_rawgeti(L, -1, count);
        bool is_whole = move_xml(move, node->first_child);
        lua_pop(L, 1);
        if (!is_whole)
            return false;
        xml_drop_first_child(node);
    }
    return true;
}

void push_json_shell(lua_State *L, const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        lua_createtable(L, 0, (int)json_object_size(value));
        break;
    case JSON_ARRAY:
        lua_createtable(L, (int)json_array_size(value), 0);
        break;
    case JSON_STRING:
        lua_pushlstring(L, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER:
        lua_pushinteger(L, (lua_Integer)json_integer_value(value));
        break;
    case JSON_REAL:
        lua_pushnumber(L, json_real_value(value));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        lua_pushboolean(L, json_is_true(value));
        break;
    case JSON_NULL:
        lua_pushlightuserdata(L, NULL);
        break;
    }
}

/* Moves `item` into a table, under a key. Both are on the stack, and the key is popped. */
static bool move_item(struct move *move, json_t *item) {
    lua_State *L = move->L;
    if (!json_is_object(item) && !json_is_array(item)) {
        push_json_shell(L, item);
        lua_rawset(L, -3);
        return true;
    }
    luaL_checkstack(L, SLOTS_PER_LEVEL, "JSON nested too deeply");
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        push_json_shell(L, item);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
    bool is_whole = move_json(move, item);
    lua_pop(L, 2);
    return is_whole;
}

/* From the end, where taking an item out is cheap. */
static bool move_array(struct move *move, json_t *array) {
    for (size_t count = json_array_size(array); count > 0; count--) {
        lua_pushinteger(move->L, (lua_Integer)count);
        if (!move_item(move, json_array_get(array, count - 1)))
            return false;
        json_array_remove(array, count - 1);
        if (should_pause(move))
            return false;
    }
    return true;
}

/* Pushes the list of keys of the table on top of the stack. A new one has room for `count`. */
static void push_keys(const struct move *move, size_t count) {
    lua_State *L = move->L;
    lua_pushvalue(L, -1);
    lua_rawget(L, move->order);
    if (!lua_isnil(L, -1))
        return;
    lua_pop(L, 1);
    lua_createtable(L, (int)count, 0);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, move->order);
}

static bool move_object(struct move *move, json_t *object) {
    lua_State *L = move->L;
    if (move->order) { /* an empty object has a list too */
        push_keys(move, json_object_size(object));
        lua_pop(L, 1);
    }
    for (void *first; (first = json_object_iter(object));) {
        const char *key = json_object_iter_key(first);
        lua_pushstring(L, key);
        if (!move_item(move, json_object_iter_value(first)))
            return false;
        if (move->order) {
            push_keys(move, 0);
            lua_pushstring(L, key);
            lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
            lua_pop(L, 1);
        }
        json_object_del(object, key);
        if (should_pause(move))
            return false;
    }
    return true;
}

bool move_json(struct move *move, json_t *value) {
    return json_is_object(value) ? move_object(move, value)
                                 : !json_is_array(value) || move_array(move, value);
}
