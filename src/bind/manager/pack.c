/* What the packer and the command need: hashes, keys, and files that are written whole. */
#include "bind/bindings.h"
#include "bind/manager/files.h"
#include "bind/manager/manager.h"
#include "types/compiled/packer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The arguments of write_pack. */
enum {
    PATH = 1,
    KEY,
    KEEP_SOURCES,
    FILES,
    ON_FILE,
    FINISH,
};

enum {
    GRID_NUMBERS = 4
};

static int pack_sha256(struct call *call) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(call->L, 1, &size);
    lua_pushstring(call->L, sha256(bytes, size).hex);
    return 1;
}

static int pack_new_key(struct call *call) {
    struct key key;
    if (!key_generate(&key, &call->error))
        return push_failure(call->L, &call->error);
    lua_pushlstring(call->L, (const char *)key.bytes, sizeof key.bytes);
    return 1;
}

static int pack_write_file(struct call *call) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(call->L, 2, &size);
    const char *path = check_path(call, 1);
    enum draft_kind kind = lua_toboolean(call->L, 3) ? DRAFT_SECRET : DRAFT_DURABLE;
    return push_result(call, path && output_file(path, kind, bytes, size, &call->error));
}

static int grid_number(lua_State *L, int grids, size_t place) {
    lua_rawgeti(L, grids, (int)place + 1);
    int number = check_integer(L, -1, "a grid's number", 0, INT_MAX);
    lua_pop(L, 1);
    return number;
}

/* What write_pack holds while Lua may raise. */
struct packing {
    struct packer packer;
    struct pack_job *next; /* being filled in */
};

static void free_packing(void *owned) {
    struct packing *packing = owned;
    if (packing->next)
        job_free(&packing->next->job);
    packer_close(&packing->packer);
    free(packing);
}

static bool give_next(struct call *call, struct packing *packing) {
    lua_State *L = call->L;
    lua_settop(L, FINISH);
    lua_rawgeti(L, FILES, (int)packing->packer.given + 1);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_getfield(L, -1, "name");
    const char *name = luaL_checkstring(L, -1);
    lua_getfield(L, -2, "known");
    const char *known = luaL_optstring(L, -1, "");
    lua_getfield(L, -3, "grids");
    luaL_checktype(L, -1, LUA_TTABLE);
    int grids = lua_gettop(L);

    struct pack_job *job = packing->next =
        pack_job_new(&packing->packer.settings, lua_rawlen(L, grids) / GRID_NUMBERS);
    if (!job)
        return fail_out_of_memory(&call->error);
    (void)snprintf(job->known.hex, sizeof job->known.hex, "%s", known);
    for (size_t i = 0, at = 0; i < job->grid_count; i++, at += GRID_NUMBERS) {
        job->grids[i] = (struct grid){grid_number(L, grids, at), grid_number(L, grids, at + 1),
                                      grid_number(L, grids, at + 2), grid_number(L, grids, at + 3)};
        if (!grid_check(job->grids[i], name, &call->error))
            return false;
    }
    if (!pack_check_name(name, &call->error) ||
        !vfs_find(manager_vfs(call->manager), name, &job->file, &call->error))
        return false;
    packing->next = NULL;
    packer_give(&packing->packer, job);
    return true;
}

static bool write_next(struct call *call, struct packer *packer) {
    const struct pack_job *job = packer_write_next(packer, &call->error);
    if (!job)
        return false;
    size_t stored = 0;
    for (size_t i = 0; i < job->entry_count; i++)
        stored += job->entries[i].bytes.size;
    lua_State *L = call->L;
    lua_pushvalue(L, ON_FILE);
    lua_pushinteger(L, (lua_Integer)packer->written);
    lua_pushinteger(L, (lua_Integer)stored);
    lua_pushinteger(L, (lua_Integer)job->size);
    lua_pushstring(L, job->digest.hex);
    lua_pushboolean(L, job->has_source);
    lua_pushboolean(L, job->has_sheet);
    lua_pushboolean(L, job->has_atlases);
    lua_call(L, 7, 0);
    return true;
}

/* Pops a list of names. */
static void note_names(lua_State *L, struct pack_writer *writer, int kind) {
    luaL_checktype(L, -1, LUA_TTABLE);
    for (size_t i = 1; i <= lua_rawlen(L, -1); i++) {
        lua_rawgeti(L, -1, (int)i);
        pack_writer_note(writer, kind, luaL_checkstring(L, -1));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static bool finish(struct call *call, struct pack_writer *writer) {
    lua_State *L = call->L;
    lua_pushvalue(L, FINISH);
    lua_call(L, 0, 4);
    note_names(L, writer, RECORD_ALIAS);
    note_names(L, writer, RECORD_REMOVED);
    const char *manifest = luaL_checkstring(L, -2), *ids = luaL_checkstring(L, -1);
    return pack_writer_finish(writer, ids, manifest, &call->error);
}

static bool write_all(struct call *call, struct packing *packing) {
    struct packer *packer = &packing->packer;
    size_t count = lua_rawlen(call->L, FILES);
    bool ok = true;
    while (ok && packer->written < count)
        ok = packer->given < count && packer_has_room(packer) ? give_next(call, packing)
                                                              : write_next(call, packer);
    return ok && finish(call, &packer->writer);
}

static int pack_write(struct call *call) {
    luaL_checktype(call->L, FILES, LUA_TTABLE);
    struct pack_settings settings = {.keep_sources = lua_toboolean(call->L, KEEP_SOURCES),
                                     .limits = manager_limits(call->manager)};
    const char *path = check_path(call, PATH);
    if (!path || !check_key(call, KEY, &settings.key))
        return push_result(call, false);
    struct packing *packing = call->owned = calloc(1, sizeof *packing);
    if (!packing)
        return push_result(call, fail_out_of_memory(&call->error));
    call->free_owned = free_packing;
    if (!packer_open(&packing->packer, path, settings, &call->error) || !write_all(call, packing))
        return push_result(call, false);
    lua_pushinteger(call->L, (lua_Integer)packing->packer.writer.zip.output.size);
    return 1;
}

const struct binding pack_bindings[] = {
    {.name = "sha256", .guarded = pack_sha256},
    {.name = "new_key", .guarded = pack_new_key},
    {.name = "write_file", .guarded = pack_write_file},
    {.name = "write_pack", .guarded = pack_write},
    {0},
};
