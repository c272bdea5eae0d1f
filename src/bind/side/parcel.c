/* The first item is the outermost table. Then come the entries of each table in turn, and an END.
 * Nothing recurses, so any depth will do, and a few numbers say where to go on after a pause.
 *
 * The notes list the objects by number. For wrapping they also give each object's number, and at 0
 * the last key that was wrapped. */
#include "bind/side/parcel.h"

#include "core/loader.h"

#include <string.h>

enum {
    LONG_STRING = 64,           /* from this length on, a string is copied only once */
    BYTES_A_BATCH = 4 << 10,    /* between looks at the clock */
    LARGE_VALUE = 256 << 10,    /* in bytes */
    BYTES_A_SECOND = 500000000, /* at which Lua fills new memory, on the slow side */
    LAST_KEY = 0,
    STACK_SLOTS = 8,
};

enum kind {
    BOOLEAN,
    JSON_NULL,
    INTEGER,
    NUMBER,
    STRING,       /* its bytes follow */
    TABLE,        /* one that is met for the first time */
    KNOWN_OBJECT, /* one that has been met before */
    END,
    IS_KEY = 0x80 /* a flag; a value without a key is the next of its table's list */
};

/* An item is a byte for its kind, then this. */
union detail {
    lua_Integer integer; /* also a boolean, or an object's number */
    lua_Number number;
    size_t length;
    struct {
        uint32_t in_list, in_map;
    } table;
};

/* `bytes` is a count of the work done, in items and in room for tables. */
static bool should_pause(struct load *load, size_t bytes, size_t *last_look) {
    if (!load || bytes - *last_look < BYTES_A_BATCH)
        return false;
    *last_look = bytes;
    return load_should_pause(load);
}

int parcel_objects(const struct parcel *parcel) {
    return (int)(parcel->places.length / sizeof(size_t));
}

void parcel_clear(struct parcel *parcel) {
    text_clear(&parcel->items);
    text_clear(&parcel->places);
    *parcel = (struct parcel){0};
}

/* ---- Wrapping ---- */

static void put(struct parcel *parcel, int kind, union detail detail) {
    char item[1 + sizeof detail] = {(char)kind};
    memcpy(item + 1, &detail, sizeof detail);
    text_add_bytes(&parcel->items, item, sizeof item);
}

/* Puts the number of an object that has been met before. Otherwise it gives the object a number,
 * and returns false. A string goes by its address, since Lua would hash all of it. */
static bool put_if_known(struct parcel *parcel, lua_State *L, int notes, int index, int flag) {
    if (lua_istable(L, index))
        lua_pushvalue(L, index);
    else
        lua_pushlightuserdata(L, (void *)lua_tostring(L, index));
    lua_pushvalue(L, -1);
    lua_rawget(L, notes);
    lua_Integer number = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (number > 0) {
        lua_pop(L, 1);
        put(parcel, KNOWN_OBJECT | flag, (union detail){.integer = number});
        return true;
    }
    lua_pushinteger(L, ++parcel->objects_met);
    lua_rawset(L, notes);
    lua_pushvalue(L, index);
    lua_rawseti(L, notes, parcel->objects_met);
    text_add_bytes(&parcel->places, (const char *)&parcel->items.length, sizeof(size_t));
    return false;
}

/* Returns what the value is, if it is not plain data. */
static const char *put_value(struct parcel *parcel, lua_State *L, int notes, int index, int flag) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER && lua_isinteger(L, index)) {
        put(parcel, INTEGER | flag, (union detail){.integer = lua_tointeger(L, index)});
    } else if (type == LUA_TNUMBER) {
        put(parcel, NUMBER | flag, (union detail){.number = lua_tonumber(L, index)});
    } else if (type == LUA_TBOOLEAN) {
        put(parcel, BOOLEAN | flag, (union detail){.integer = lua_toboolean(L, index)});
    } else if (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, index)) {
        put(parcel, JSON_NULL | flag, (union detail){0});
    } else if (type == LUA_TSTRING) {
        size_t length = 0;
        const char *bytes = lua_tolstring(L, index, &length);
        if (length < LONG_STRING || !put_if_known(parcel, L, notes, index, flag)) {
            put(parcel, STRING | flag, (union detail){.length = length});
            text_add_bytes(&parcel->items, bytes, length);
        }
    } else if (type != LUA_TTABLE) {
        return lua_typename(L, type);
    } else if (lua_getmetatable(L, index)) {
        lua_pop(L, 1);
        return "table with a metatable";
    } else if (!put_if_known(parcel, L, notes, index, flag)) {
        put(parcel, TABLE | flag, (union detail){0});
    }
    return NULL;
}

/* The key and the value are on top of the stack. */
static bool put_entry(struct parcel *parcel, lua_State *L, int notes, struct error *error) {
    int value = lua_gettop(L), key = value - 1;
    const char *misfit = NULL;
    if (lua_type(L, key) == LUA_TNUMBER && lua_tonumber(L, key) == parcel->in_list + 1.0) {
        parcel->in_list++;
    } else {
        parcel->in_map++;
        misfit = put_value(parcel, L, notes, key, IS_KEY);
    }
    if (misfit)
        return fail(error, ERROR_INVALID, "a %s, as a key", misfit);
    misfit = put_value(parcel, L, notes, value, 0);
    if (misfit && lua_type(L, key) == LUA_TSTRING)
        return fail(error, ERROR_INVALID, "a %s, under '%.60s'", misfit, lua_tostring(L, key));
    if (misfit)
        return fail(error, ERROR_INVALID, "a %s", misfit);
    return !(parcel->items.failed || parcel->places.failed) || fail_out_of_memory(error);
}

/* The table's own item gets its sizes, so that the copy can be made with room for all. */
static bool end_table(struct parcel *parcel, struct error *error) {
    put(parcel, END, (union detail){0});
    if (parcel->items.failed || parcel->places.failed)
        return fail_out_of_memory(error);
    union detail sizes = {.table = {parcel->in_list, parcel->in_map}};
    size_t place = 0;
    memcpy(&place, parcel->places.chars + (size_t)parcel->objects_done * sizeof place,
           sizeof place);
    memcpy(parcel->items.chars + place + 1, &sizes, sizeof sizes);
    parcel->in_list = parcel->in_map = 0;
    return true;
}

void parcel_begin(struct parcel *parcel, lua_State *L, int notes) {
    luaL_checkstack(L, STACK_SLOTS, NULL);
    put_if_known(parcel, L, notes, lua_gettop(L), 0);
    put(parcel, TABLE, (union detail){0});
    lua_pop(L, 1);
}

bool parcel_wrap(struct parcel *parcel, lua_State *L, int notes, struct load *load,
                 struct error *error) {
    luaL_checkstack(L, STACK_SLOTS, NULL);
    int object = lua_gettop(L) + 1;
    size_t last_look = parcel->items.length;
    for (; parcel->objects_done < parcel->objects_met; parcel->objects_done++) {
        lua_settop(L, object - 1);
        lua_rawgeti(L, notes, parcel->objects_done + 1);
        if (!lua_istable(L, object))
            continue;
        if (parcel->in_list + parcel->in_map > 0)
            lua_rawgeti(L, notes, LAST_KEY);
        else
            lua_pushnil(L);
        while (lua_next(L, object)) {
            if (!put_entry(parcel, L, notes, error))
                return false;
            lua_pop(L, 1);
            if (should_pause(load, parcel->items.length, &last_look)) {
                lua_rawseti(L, notes, LAST_KEY);
                return false;
            }
        }
        if (!end_table(parcel, error))
            return false;
    }
    parcel->objects_met = parcel->objects_done = 0;
    return true;
}

/* ---- Unwrapping ---- */

/* Returns the kind of the item at `offset`. */
static int peek(const struct parcel *parcel, size_t offset, union detail *detail) {
    memcpy(detail, parcel->items.chars + offset + 1, sizeof *detail);
    return (unsigned char)parcel->items.chars[offset];
}

/* About how much memory Lua takes when it makes the item. */
static size_t bytes_for(int kind, union detail detail) {
    if ((kind & ~IS_KEY) == TABLE)
        return ((size_t)detail.table.in_list + 2 * (size_t)detail.table.in_map) * sizeof detail;
    return (kind & ~IS_KEY) == STRING ? detail.length : 0;
}

/* Lua makes a large table or string in one go, so that should begin a frame and not end one. */
static bool should_put_off(const struct parcel *parcel, struct load *load) {
    union detail detail;
    int kind = peek(parcel, parcel->offset, &detail);
    if (kind & IS_KEY) {
        size_t length = kind == (STRING | IS_KEY) ? detail.length : 0;
        kind = peek(parcel, parcel->offset + 1 + sizeof detail + length, &detail);
    }
    size_t bytes = bytes_for(kind, detail);
    return bytes >= LARGE_VALUE && load_should_pause_before(load, (double)bytes / BYTES_A_SECOND);
}

/* Pushes the next item, unless it is an END, and returns its kind. */
static int take(struct parcel *parcel, lua_State *L, int notes) {
    union detail detail;
    int kind = peek(parcel, parcel->offset, &detail);
    parcel->offset += 1 + sizeof detail;
    bool is_new_object = false;
    switch (kind & ~IS_KEY) {
    case BOOLEAN:
        lua_pushboolean(L, (int)detail.integer);
        break;
    case JSON_NULL:
        lua_pushlightuserdata(L, NULL);
        break;
    case INTEGER:
        lua_pushinteger(L, detail.integer);
        break;
    case NUMBER:
        lua_pushnumber(L, detail.number);
        break;
    case STRING:
        lua_pushlstring(L, parcel->items.chars + parcel->offset, detail.length);
        parcel->offset += detail.length;
        is_new_object = detail.length >= LONG_STRING;
        break;
    case TABLE:
        lua_createtable(L, (int)detail.table.in_list, (int)detail.table.in_map);
        parcel->room += bytes_for(kind, detail);
        is_new_object = true;
        break;
    case KNOWN_OBJECT:
        lua_rawgeti(L, notes, (int)detail.integer);
        break;
    default:
        break;
    }
    if (is_new_object) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, notes, ++parcel->objects_met);
    }
    return kind;
}

bool parcel_unwrap(struct parcel *parcel, lua_State *L, int notes, struct load *load) {
    luaL_checkstack(L, STACK_SLOTS, NULL);
    int object = lua_gettop(L) + 1;
    size_t last_look = parcel->offset + parcel->room;
    if (parcel->offset == 0)
        take(parcel, L, notes);
    for (; parcel->objects_done < parcel->objects_met; parcel->objects_done++) {
        lua_settop(L, object - 1);
        lua_rawgeti(L, notes, parcel->objects_done + 1);
        while (lua_istable(L, object)) {
            if (load && should_put_off(parcel, load))
                return false;
            int kind = take(parcel, L, notes);
            if (kind == END)
                break;
            if (kind & IS_KEY) {
                take(parcel, L, notes);
                lua_rawset(L, object);
            } else {
                lua_rawseti(L, object, (int)++parcel->in_list);
            }
            if (should_pause(load, parcel->offset + parcel->room, &last_look))
                return false;
        }
        parcel->in_list = 0;
    }
    lua_settop(L, object - 1);
    lua_rawgeti(L, notes, 1);
    parcel_clear(parcel);
    return true;
}
