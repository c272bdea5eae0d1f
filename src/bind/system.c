/* `require("resman.core").system`: what Lua's own library cannot do on every system without a shell
 * or a narrow path. annotations/system.lua describes the functions. */
#include "bind/system.h"

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int push_view(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

/* Frees `bytes`, even if Lua raises. push_view must be on top of the stack, since putting it there
 * may raise too. */
static int push_and_free(lua_State *L, char *bytes, size_t count) {
    if (!bytes)
        return 0;
    lua_pushlightuserdata(L, bytes);
    lua_pushinteger(L, (lua_Integer)count);
    int status = lua_pcall(L, 2, 1, 0);
    free(bytes);
    return status == 0 ? 1 : lua_error(L);
}

static bool read_stream(FILE *stream, size_t most, struct text *bytes) {
    char piece[4096];
    text_add_bytes(bytes, "", 0);
    for (size_t got = 1; got > 0 && bytes->length < most && !bytes->failed;) {
        size_t left = most - bytes->length;
        got = fread(piece, 1, left < sizeof piece ? left : sizeof piece, stream);
        text_add_bytes(bytes, piece, got);
    }
    errno = bytes->failed ? ENOMEM : errno;
    return !bytes->failed && !ferror(stream);
}

static int read_file(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    size_t most = (size_t)luaL_optinteger(L, 2, -1);
    lua_pushcfunction(L, push_view);
    struct text bytes = {0};
    FILE *stream = os_open_stream(path);
    bool ok = stream && read_stream(stream, most, &bytes);
    int cause = errno;
    if (stream)
        (void)fclose(stream);
    if (ok)
        return push_and_free(L, bytes.chars, bytes.length);
    text_clear(&bytes);
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s", path, os_describe(cause));
    return 2;
}

static int exists(lua_State *L) {
    struct os_info info;
    lua_pushboolean(L, os_inspect(luaL_checkstring(L, 1), &info));
    return 1;
}

static int variable(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_pushcfunction(L, push_view);
    char *value = process_variable(name);
    return push_and_free(L, value, value ? strlen(value) : 0);
}

static int cache_folder(lua_State *L) {
    lua_pushcfunction(L, push_view);
    char *folder = process_cache_folder();
    return push_and_free(L, folder, folder ? strlen(folder) : 0);
}

static int ready_terminal(lua_State *L) {
    lua_pushboolean(L, process_ready_terminal());
    return 1;
}

static int first_non_utf8(lua_State *L) {
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    size_t start = (size_t)luaL_optinteger(L, 2, 1) - 1;
    size_t end = start < size
                     ? start + utf8_valid_length((const uint8_t *)text + start, size - start)
                     : size;
    lua_pushinteger(L, (lua_Integer)end + 1);
    return end < size;
}

void push_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read_file", read_file},
        {"exists", exists},
        {"variable", variable},
        {"cache_folder", cache_folder},
        {"ready_terminal", ready_terminal},
        {"first_non_utf8", first_non_utf8},
        {0},
    };
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_pushliteral(L, SYSTEM_NAME);
    lua_setfield(L, -2, "name");
}
