#include "bind/handles/params.h"

#include "bind/object.h"
#include "core/params.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 32,
    MOST_VALUES = 100000,
};

struct speller {
    lua_State *L;
    struct text *out;
    int depth, values;
    const char *problem;
};

static void add(const struct speller *speller, const char *string) {
    text_add_bytes(speller->out, string, strlen(string));
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static void spell_string(const struct speller *speller, int index) {
    size_t length = 0;
    const char *bytes = lua_tolstring(speller->L, index, &length);
    add(speller, "\"");
    for (const char *at = bytes; at < bytes + length; at++) {
        if (is_word_character(*at) || (*at && strchr("./#@:;|+*-", *at)))
            text_add_bytes(speller->out, at, 1);
        else
            text_add(speller->out, "\\%03d", (unsigned char)*at);
    }
    add(speller, "\"");
}

/* By hand, because printf would take as long as all the rest of a cache hit. */
static void spell_integer(const struct speller *speller, int64_t integer) {
    char digits[24];
    char *first = digits + sizeof digits;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (integer < 0)
        *--first = '-';
    text_add_bytes(speller->out, first, (size_t)(digits + sizeof digits - first));
}

static void spell_number(struct speller *speller, int index) {
    double number = lua_tonumber(speller->L, index);
    if (lua_isinteger(speller->L, index)) {
        spell_integer(speller, lua_tointeger(speller->L, index));
    } else if (isnan(number)) {
        speller->problem = "NaN";
    } else if (isinf(number)) {
        add(speller, number > 0 ? "1e999" : "-1e999");
    } else if (number >= -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number) {
        spell_integer(speller, (int64_t)number);
    } else {
        char digits[32];
        (void)snprintf(digits, sizeof digits, "%.14g", number);
        if (strtod(digits, NULL) != number)
            (void)snprintf(digits, sizeof digits, "%.17g", number);
        char *decimal_comma = strchr(digits, ',');
        if (decimal_comma)
            *decimal_comma = '.';
        add(speller, digits);
    }
}

static void spell_table(struct speller *speller, int index, const char *defaults);

static void spell_value(struct speller *speller, int index) {
    int type = lua_type(speller->L, index);
    if (++speller->values > MOST_VALUES)
        speller->problem = "more than 100000 values";
    else if (type == LUA_TSTRING)
        spell_string(speller, index);
    else if (type == LUA_TNUMBER)
        spell_number(speller, index);
    else if (type == LUA_TBOOLEAN)
        add(speller, lua_toboolean(speller->L, index) ? "true" : "false");
    else if (type == LUA_TTABLE)
        spell_table(speller, lua_absindex(speller->L, index), "");
    else if (type == LUA_TFUNCTION)
        speller->problem = "a function";
    else
        speller->problem = type == LUA_TTHREAD ? "a thread" : "a userdata";
}

/* Whether Lua lets a table constructor have this key without brackets. */
static bool is_name(const char *key, size_t length) {
    static const char *const keywords[] = {
        "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
        "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
        "repeat",   "return", "then", "true", "until",  "while", NULL,
    };
    for (size_t i = 0; i < length; i++)
        if (!is_word_character(key[i]))
            return false;
    for (const char *const *keyword = keywords; *keyword; keyword++)
        if (**keyword == *key && strcmp(*keyword, key) == 0)
            return false;
    return length > 0 && !is_digit(*key);
}

/* The key and the value are on top of the stack. */
static void spell_entry(struct speller *speller) {
    lua_State *L = speller->L;
    size_t length = 0;
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tolstring(L, -2, &length) : NULL;
    if (key && is_name(key, length)) {
        text_add_bytes(speller->out, key, length);
    } else if (lua_istable(L, -2)) {
        speller->problem = "a table as a key";
    } else {
        add(speller, "[");
        spell_value(speller, -2);
        add(speller, "]");
    }
    add(speller, "=");
    spell_value(speller, -1);
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The text ends with `count` entries, from `start` on, each followed by a zero byte. This puts them
 * in order, each followed by a comma. */
static void sort_entries(struct text *text, size_t start, size_t count) {
    size_t size = text->length - start;
    const char **entries = text->failed ? NULL : malloc(count * sizeof *entries + size);
    if (!entries) {
        text->failed = true;
        return;
    }
    const char *copy = memcpy(entries + count, text->chars + start, size);
    for (size_t i = 0; i < count; i++, copy += strlen(copy) + 1)
        entries[i] = copy;
    qsort(entries, count, sizeof *entries, compare_entries);
    text->length = start;
    for (size_t i = 0; i < count; i++) {
        text_add_bytes(text, entries[i], strlen(entries[i]));
        text_add_bytes(text, ",", 1);
    }
    free(entries);
}

/* Spells the values at 1, 2, 3 and so on, each followed by a comma, and returns their count. */
static int spell_list(struct speller *speller, int index) {
    int count = 0;
    lua_rawgeti(speller->L, index, 1);
    while (!speller->problem && !lua_isnil(speller->L, -1)) {
        spell_value(speller, -1);
        add(speller, ",");
        lua_pop(speller->L, 1);
        lua_rawgeti(speller->L, index, ++count + 1);
    }
    lua_pop(speller->L, 1);
    return count;
}

/* Spells every entry but for the first `listed` of the list, each followed by a comma. */
static void spell_keyed(struct speller *speller, int index, int listed, const char *defaults) {
    lua_State *L = speller->L;
    struct text *out = speller->out;
    size_t start = out->length;
    size_t count = 0;
    for (lua_pushnil(L); !speller->problem && lua_next(L, index); lua_pop(L, 1)) {
        double place = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
        if (place >= 1 && place <= listed && place == (int)place)
            continue;
        size_t entry = out->length;
        spell_entry(speller);
        if (!out->failed && params_has_entry(defaults, out->chars + entry)) {
            out->length = entry;
        } else {
            text_add_bytes(out, "", 1);
            count++;
        }
    }
    if (count > 0)
        sort_entries(out, start, count);
}

static void spell_table(struct speller *speller, int index, const char *defaults) {
    struct text *out = speller->out;
    int top = lua_gettop(speller->L);
    if (++speller->depth > DEEPEST) {
        speller->problem = "a table that contains itself, or more than 32 levels";
        return;
    }
    add(speller, "{");
    size_t start = out->length;
    spell_keyed(speller, index, spell_list(speller, index), defaults);
    if (out->length > start)
        out->length--; /* the last comma */
    add(speller, "}");
    lua_settop(speller->L, top);
    speller->depth--;
}

const char *spell_params(lua_State *L, int index, const char *defaults, struct text *out) {
    struct speller speller = {.L = L, .out = out};
    size_t start = out->length;
    spell_table(&speller, index, defaults);
    if (!out->failed && out->length == start + strlen("{}"))
        out->chars[out->length = start] = '\0';
    return speller.problem;
}

static int spell(struct call *call) {
    lua_State *L = call->L;
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checkstack(L, PARAMS_STACK, NULL);
    const char *problem = spell_params(L, 1, luaL_optstring(L, 2, ""), &call->text);
    if (call->text.failed)
        fail_out_of_memory(&call->error);
    else if (problem)
        fail(&call->error, ERROR_INVALID, "params must be plain data, but hold %s", problem);
    if (call->error.code)
        return push_failure(L, &call->error);
    lua_pushstring(L, call->text.chars);
    return 1;
}

/* The readers below are only ever given what the spellers above wrote. Each takes the first
 * character of a value, and returns the one after it. */

static const char *push_string(lua_State *L, const char *at) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (at++; *at != '"'; at += *at == '\\' ? 4 : 1)
        luaL_addchar(&buffer,
                     *at == '\\' ? (at[1] - '0') * 100 + (at[2] - '0') * 10 + at[3] - '0' : *at);
    luaL_pushresult(&buffer);
    return at + 1;
}

static const char *read_entries(lua_State *L, const char *at);

static const char *push_value(lua_State *L, const char *at) {
    if (*at == '"')
        return push_string(L, at);
    if (*at == '{') {
        lua_newtable(L);
        return read_entries(L, at);
    }
    char word[32];
    size_t length = strcspn(at, ",]}");
    word[length] = '\0';
    if (*at == 't' || *at == 'f')
        lua_pushboolean(L, *at == 't');
    else
        lua_stringtonumber(L, memcpy(word, at, length));
    return at + length;
}

/* Sets the entries in the table on top of the stack. */
static const char *read_entries(lua_State *L, const char *at) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int listed = 0;
    for (at++; *at != '}'; at += *at == ',') {
        size_t length = strcspn(at, "=,{}");
        if (*at == '[') {
            at = push_value(L, at + 1) + strlen("]=");
        } else if (at[length] == '=') {
            lua_pushlstring(L, at, length);
            at += length + 1;
        } else {
            lua_pushinteger(L, ++listed);
        }
        at = push_value(L, at);
        lua_rawset(L, -3);
    }
    return at + 1;
}

static int read_params(lua_State *L) {
    int count = lua_gettop(L);
    lua_newtable(L);
    for (int i = 1; i <= count; i++)
        if (*luaL_optstring(L, i, ""))
            read_entries(L, lua_tostring(L, i));
    return 1;
}

const struct binding params_bindings[] = {
    {"spell_params", .guarded = spell},
    {"read_params", .bare = read_params},
    {0},
};
