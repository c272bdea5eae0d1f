/* resman.curl: transfers for lua/resman/fetch/download.lua. annotations/curl.lua describes the
 * functions. */
#include "bind/compat.h"
#include "fetch/transfer.h"
#include "os/clock.h"
#include "os/thread.h"

#include <curl/curl.h>
#include <errno.h>
#include <string.h>

#define CLASS "resman.Transfer"

/* Lua does not move a userdata, and this one's finalizer outwaits the thread. */
struct box {
    struct transfer transfer;
    struct thread thread;
    bool has_thread;
    char strings[]; /* those that the transfer points to */
};

static double number_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    double number = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static bool start_thread(struct box *box) {
    box->has_thread = thread_start(&box->thread, transfer_run, &box->transfer);
    return box->has_thread || transfer_fail(&box->transfer, "limit", "cannot start a thread");
}

static int start(lua_State *L) {
    const char *url = luaL_checkstring(L, 1);
    const char *folder = luaL_checkstring(L, 2);
    const char *hash = luaL_checkstring(L, 3);
    struct patience patience = {
        .timeout = number_field(L, 4, "timeout"),
        .pause = number_field(L, 4, "pause"),
        .in_a_row = (int)number_field(L, 4, "in_a_row"),
        .in_all = (int)number_field(L, 4, "in_all"),
    };
    const char *authorities = luaL_optstring(L, 5, NULL);
    size_t url_size = strlen(url) + 1;
    size_t authorities_size = authorities ? strlen(authorities) + 1 : 0;
    struct box *box = lua_newuserdatauv(L, sizeof *box + url_size + authorities_size, 0);
    memset(box, 0, sizeof *box);
    luaL_setmetatable(L, CLASS);

    struct transfer *transfer = &box->transfer;
    transfer->url = memcpy(box->strings, url, url_size);
    if (authorities)
        transfer->authorities = memcpy(box->strings + url_size, authorities, authorities_size);
    transfer->patience = patience;
    bool has_paths = store_init(&transfer->store, folder, hash, &transfer->stop) ||
                     transfer_fail(transfer, "io", "the cache's path: %s", os_describe(errno));
    if (!has_paths || !start_thread(box))
        transfer->is_done = true;
    lua_pushstring(L, transfer->store.path);
    return 2;
}

static struct box *check_box(lua_State *L) {
    return luaL_checkudata(L, 1, CLASS);
}

static int look(lua_State *L) {
    struct transfer *transfer = &check_box(L)->transfer;
    bool is_done = transfer->is_done;
    lua_pushboolean(L, is_done);
    lua_pushinteger(L, (lua_Integer)transfer->received);
    lua_pushinteger(L, (lua_Integer)transfer->total);
    if (!is_done || !transfer->code)
        return 3;
    lua_pushstring(L, transfer->message);
    lua_pushstring(L, transfer->code);
    return 5;
}

static int stop(lua_State *L) {
    check_box(L)->transfer.stop = true;
    return 0;
}

static int stop_and_join(lua_State *L) {
    struct box *box = check_box(L);
    box->transfer.stop = true;
    if (box->has_thread)
        thread_join(&box->thread);
    box->has_thread = false;
    return 0;
}

static int nap(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    if (seconds > 0 && seconds < 1)
        clock_nap(seconds);
    return 0;
}

EXPORTED int luaopen_resman_curl(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"look", look}, {"stop", stop}, {"join", stop_and_join}, {"__gc", stop_and_join}, {0},
    };
    static const luaL_Reg functions[] = {{"start", start}, {"nap", nap}, {0}};

    /* Both may be called again, and neither is undone: the host may be using them too. */
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return luaL_error(L, "cannot start libsodium or libcurl");
    luaL_newmetatable(L, CLASS);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    return 1;
}
