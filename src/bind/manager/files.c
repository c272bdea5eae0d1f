#include "bind/manager/files.h"

#include "bind/manager/manager.h"
#include "core/load.h"
#include "types/compiled/compiled.h"
#include "vfs/fold.h"
#include "vfs/inner.h"
#include "vfs/name.h"
#include "vfs/pack/pack.h"
#include "vfs/vfs.h"

#include <stdlib.h>
#include <string.h>

/* What a call holds while Lua may raise. */
struct holding {
    struct file file;
    struct buffer bytes;
    struct text entries; /* see keep_entry */
    size_t entry_count;
    const char **sorted;
};

static void free_holding(void *owned) {
    struct holding *holding = owned;
    file_close(&holding->file);
    buffer_release(&holding->bytes);
    text_clear(&holding->entries);
    free(holding->sorted);
    free(holding);
}

static struct holding *new_holding(struct call *call) {
    struct holding *holding = calloc(1, sizeof *holding);
    if (!holding) {
        fail_out_of_memory(&call->error);
        return NULL;
    }
    call->owned = holding;
    call->free_owned = free_holding;
    return holding;
}

/* A loader may carry on after a read error, or fail with another code. Its resource must still be
 * reloaded once the error has passed. */
static int failed(struct call *call) {
    const struct load *load = call->manager->cache.loads.running;
    if (load && call->error.code == ERROR_IO)
        load->content->met_read_error = true;
    return push_failure(call->L, &call->error);
}

static int push_text(struct call *call) {
    lua_pushlstring(call->L, call->text.chars, call->text.length);
    return 1;
}

static uint64_t optional_mount(lua_State *L, int index) {
    return (uint64_t)luaL_optinteger(L, index, 0);
}

const char *check_path(struct call *call, int index) {
    size_t length = 0;
    const char *path = luaL_checklstring(call->L, index, &length);
    if (strlen(path) == length)
        return path;
    fail(&call->error, ERROR_INVALID, "%.60s\\0...: a path cannot hold a NUL byte", path);
    return NULL;
}

bool check_key(struct call *call, int index, struct key *key) {
    size_t size = 0;
    const char *bytes = luaL_optlstring(call->L, index, NULL, &size);
    return !bytes || key_set(key, bytes, size, &call->error);
}

/* Adds the argument's normal form to the call's text. */
static bool add_name(struct call *call, int index) {
    size_t length = 0;
    const char *name = luaL_checklstring(call->L, index, &length);
    return name_normalise(&call->text, name, length, manager_limits(call->manager)->name_bytes,
                          &call->error);
}

/* Finds the file that the first argument names, whatever its suffix. A load that is running watches
 * the name from then on, whether or not there is such a file, unless only one mount is searched. */
static struct holding *hold_file(struct call *call, uint64_t mount) {
    struct holding *holding = add_name(call, 1) ? new_holding(call) : NULL;
    if (!holding)
        return NULL;
    struct vfs *vfs = manager_vfs(call->manager);
    const struct load *load = mount == 0 ? call->manager->cache.loads.running : NULL;
    char *name = call->text.chars;
    name[name_path_length(name)] = '\0';
    bool found = vfs_find_in(vfs, mount, name, &holding->file, &call->error);
    if (load && !watch_add(vfs, &load->content->watches, TOPIC_FILE, name, holding->file.stamp))
        found = fail_out_of_memory(&call->error);
    return found ? holding : NULL;
}

static int files_normalise(struct call *call) {
    return add_name(call, 1) ? push_text(call) : failed(call);
}

static int files_fold(struct call *call) {
    size_t length = 0;
    const char *name = luaL_checklstring(call->L, 1, &length);
    fold_name(&call->text, name, length);
    if (!call->text.failed)
        return push_text(call);
    fail_out_of_memory(&call->error);
    return failed(call);
}

static int files_resolve(struct call *call) {
    const char *from = check_path(call, 1);
    const char *path = check_path(call, 2);
    size_t max_bytes = manager_limits(call->manager)->name_bytes;
    return from && path && name_resolve(&call->text, from, path, max_bytes, &call->error)
               ? push_text(call)
               : failed(call);
}

static int files_find(struct call *call) {
    const struct holding *holding = hold_file(call, 0);
    if (!holding)
        return failed(call);
    lua_pushinteger(call->L, (lua_Integer)holding->file.stamp.mount);
    lua_pushstring(call->L, holding->file.name);
    return 2;
}

static int files_peek(struct call *call) {
    lua_State *L = call->L;
    uint64_t mount = optional_mount(L, 2);
    struct holding *holding = add_name(call, 1) ? new_holding(call) : NULL;
    if (!holding)
        return failed(call);
    struct file *file = &holding->file;
    call->text.chars[name_path_length(call->text.chars)] = '\0';
    if (!vfs_find_in(manager_vfs(call->manager), mount, call->text.chars, file, &call->error))
        return failed(call);
    lua_pushinteger(L, (lua_Integer)file->stamp.mount);
    lua_pushstring(L, file->name);
    lua_pushlstring(L, (const char *)&file->stamp, sizeof file->stamp);
    lua_pushboolean(L, file->source->type->is_live && disk_stamp_is_fresh(file->stamp));
    return 4;
}

/* Only a folder knows the times of its files, and a pack does not list their sizes. */
static int files_info(struct call *call) {
    lua_State *L = call->L;
    struct holding *holding = hold_file(call, 0);
    if (!holding)
        return failed(call);
    const struct file *file = &holding->file;
    const struct source *source = file->source;
    struct os_info info = {0};
    if (source->type->is_live)
        info.written = file->stamp.modified;
    else if (!source->is_inner)
        os_inspect(source->location, &info);
    lua_pushinteger(L, (lua_Integer)file->stamp.mount);
    lua_pushstring(L, file->name);
    lua_pushlstring(L, (const char *)&file->stamp, sizeof file->stamp);
    lua_pushinteger(L, (lua_Integer)(info.written / 1000000000));
    if (source_is_pack(source))
        return 4;
    lua_pushinteger(L, (lua_Integer)file->stamp.size);
    return 5;
}

static const struct holding *push_start(struct call *call, uint64_t mount, size_t count) {
    struct holding *holding = hold_file(call, mount);
    size_t max_bytes = manager_limits(call->manager)->file_bytes;
    if (!holding ||
        !file_read_start(&holding->file, count, max_bytes, &holding->bytes, &call->error))
        return NULL;
    lua_pushlstring(call->L, (const char *)holding->bytes.bytes, holding->bytes.size);
    return holding;
}

static int files_read(struct call *call) {
    const struct holding *holding = push_start(call, optional_mount(call->L, 2), SIZE_MAX);
    if (!holding)
        return failed(call);
    if (strcmp(holding->file.name, call->text.chars) == 0)
        return 1;
    lua_pushstring(call->L, holding->file.name);
    return 2;
}

static int files_head(struct call *call) {
    lua_Integer count = luaL_checkinteger(call->L, 2);
    luaL_argcheck(call->L, count >= 0, 2, "negative count");
    const struct holding *holding = push_start(call, 0, (size_t)count);
    if (!holding)
        return failed(call);
    lua_pushlstring(call->L, (const char *)&holding->file.stamp, sizeof holding->file.stamp);
    return 2;
}

/* Adds the name, a slash if it is a folder's, a NUL, and a byte for `is_loop`. */
static bool keep_entry(void *context, const struct entry *entry) {
    struct holding *holding = context;
    const char end[] = {'/', '\0', (char)entry->is_loop};
    size_t skipped = entry->kind == ENTRY_FOLDER ? 0 : 1;
    text_add_bytes(&holding->entries, entry->name, entry->length);
    text_add_bytes(&holding->entries, end + skipped, sizeof end - skipped);
    holding->entry_count++;
    return !holding->entries.failed;
}

static const char *next_entry(const char *entry) {
    return entry + strlen(entry) + 2;
}

/* The entries are copied first, since Lua must not unwind through a listing. */
static struct holding *hold_entries(struct call *call) {
    uint64_t mount = optional_mount(call->L, 2);
    struct holding *holding = add_name(call, 1) ? new_holding(call) : NULL;
    return holding && vfs_list(manager_vfs(call->manager), mount, call->text.chars, keep_entry,
                               holding, &call->error)
               ? holding
               : NULL;
}

/* Adds an entry to the set of folders on top of the stack, and returns true, if it is one. A folder
 * is a loop only if it is one in every mount that has it. */
static bool add_folder(lua_State *L, const char *entry) {
    size_t length = strlen(entry);
    if (entry[length - 1] != '/')
        return false;
    lua_pushlstring(L, entry, length - 1);
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    bool leads_on = lua_toboolean(L, -1) || !entry[length + 1];
    lua_pop(L, 1);
    lua_pushboolean(L, leads_on);
    lua_rawset(L, -3);
    return true;
}

static int files_entries(struct call *call) {
    lua_State *L = call->L;
    const struct holding *holding = hold_entries(call);
    if (!holding)
        return failed(call);
    lua_newtable(L);
    lua_newtable(L);
    const char *entry = holding->entries.chars;
    for (size_t i = 0; i < holding->entry_count; i++, entry = next_entry(entry)) {
        if (!add_folder(L, entry)) {
            lua_pushboolean(L, true);
            lua_setfield(L, -3, entry);
        }
    }
    return 2;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int files_sorted_entries(struct call *call) {
    lua_State *L = call->L;
    struct holding *holding = hold_entries(call);
    if (!holding)
        return failed(call);
    size_t count = holding->entry_count;
    const char **sorted = holding->sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) {
        fail_out_of_memory(&call->error);
        return failed(call);
    }
    for (size_t i = 0; i < count; i++)
        sorted[i] = i == 0 ? holding->entries.chars : next_entry(sorted[i - 1]);
    qsort(sorted, count, sizeof *sorted, compare_entries);
    lua_createtable(L, (int)count, 0);
    lua_newtable(L);
    int pushed = 0;
    for (size_t i = 0; i < count; i++) {
        add_folder(L, sorted[i]);
        if (i == 0 || strcmp(sorted[i], sorted[i - 1]) != 0) {
            lua_pushstring(L, sorted[i]);
            lua_rawseti(L, -3, ++pushed);
        }
    }
    return 2;
}

static int files_real_path(struct call *call) {
    const char *path = check_path(call, 1);
    call->owned = path ? os_real_path(path) : NULL;
    call->free_owned = free;
    if (call->owned)
        lua_pushstring(call->L, call->owned);
    else
        lua_pushvalue(call->L, 1);
    return 1;
}

static int files_identity(struct call *call) {
    struct os_info info;
    const char *path = check_path(call, 1);
    if (!path || !os_identify(path, &info) || info.kind != OS_FILE)
        return 0;
    const uint64_t identity[] = {info.device, info.number};
    lua_pushlstring(call->L, (const char *)identity, sizeof identity);
    return 1;
}

static int files_is_archive(struct call *call) {
    struct os_info info;
    lua_pushboolean(call->L,
                    os_inspect(luaL_checkstring(call->L, 1), &info) && info.kind == OS_FILE);
    return 1;
}

/* The key is the third argument of every call that opens a mount. */
static bool check_opening(struct call *call, struct opening *opening) {
    opening->limits = manager_limits(call->manager);
    opening->restore = compiled_restore;
    return check_key(call, 3, &opening->key);
}

static int push_mount(struct call *call, uint64_t mount) {
    if (mount == 0)
        return failed(call);
    lua_pushinteger(call->L, (lua_Integer)mount);
    return 1;
}

static int files_open_mount(struct call *call) {
    const char *path = check_path(call, 1);
    struct opening opening = {.contained = lua_toboolean(call->L, 2)};
    if (!path || !check_opening(call, &opening))
        return failed(call);
    return push_mount(call, vfs_open(manager_vfs(call->manager), path, &opening, &call->error));
}

static int files_open_bytes(struct call *call) {
    size_t size = 0;
    const char *label = check_path(call, 1), *bytes = luaL_checklstring(call->L, 2, &size);
    struct opening opening = {0};
    if (!label || !check_opening(call, &opening))
        return failed(call);
    return push_mount(call, vfs_open_bytes(manager_vfs(call->manager), label, bytes, size, &opening,
                                           &call->error));
}

static int files_open_nested(struct call *call) {
    const struct holding *holding = hold_file(call, optional_mount(call->L, 2));
    struct opening opening = {0};
    if (!holding || !check_opening(call, &opening))
        return failed(call);
    return push_mount(call, vfs_open_nested(manager_vfs(call->manager), holding->file.name,
                                            &holding->file, &opening, &call->error));
}

static int files_is_pack(struct call *call) {
    const struct source *source =
        vfs_source(manager_vfs(call->manager), optional_mount(call->L, 1));
    lua_pushboolean(call->L, source && source_is_pack(source));
    return 1;
}

static int files_archive_stamp(struct call *call) {
    struct stamp stamp = vfs_archive_stamp(manager_vfs(call->manager), optional_mount(call->L, 1));
    lua_pushlstring(call->L, (const char *)&stamp, sizeof stamp);
    return 1;
}

static int files_patch_base(struct call *call) {
    const struct source *source =
        vfs_source(manager_vfs(call->manager), optional_mount(call->L, 1));
    if (!source || !source_patch_base(source))
        return 0;
    text_add(&call->text, "%s", source_patch_base(source));
    return call->text.failed ? 0 : push_text(call);
}

static int files_read_pack_entry(struct call *call) {
    const struct source *source =
        vfs_source(manager_vfs(call->manager), optional_mount(call->L, 1));
    luaL_argcheck(call->L, source && source_is_pack(source), 1, "not a pack");
    const char *name = luaL_checkstring(call->L, 2);
    struct holding *holding = new_holding(call);
    if (!holding || !pack_read_own(source, name, &holding->bytes, &call->error))
        return failed(call);
    lua_pushlstring(call->L, (const char *)holding->bytes.bytes, holding->bytes.size);
    return 1;
}

static int files_attach_mount(struct call *call) {
    uint64_t mount = (uint64_t)luaL_checkinteger(call->L, 1);
    if (!add_name(call, 2))
        return failed(call);
    text_add_bytes(&call->text, "", 1);
    size_t root = call->text.length;
    uint64_t below = optional_mount(call->L, 4);
    return push_result(call, add_name(call, 3) &&
                                 vfs_attach(manager_vfs(call->manager), mount, call->text.chars,
                                            call->text.chars + root, below, &call->error));
}

static int files_move_mount(struct call *call) {
    vfs_move(manager_vfs(call->manager), (uint64_t)luaL_checkinteger(call->L, 1),
             optional_mount(call->L, 2));
    return 0;
}

/* The ids are copied first, since a finalizer may unmount while the list is made. */
static int files_mount_order(struct call *call) {
    const struct vfs *vfs = manager_vfs(call->manager);
    size_t count = vfs_order(vfs, NULL, 0);
    uint64_t *ids = call->owned = calloc(count + 1, sizeof *ids);
    if (!ids)
        misuse(call->L, "out of memory");
    call->free_owned = free;
    vfs_order(vfs, ids, count);
    lua_createtable(call->L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(call->L, (lua_Integer)ids[i]);
        lua_rawseti(call->L, -2, (int)i + 1);
    }
    return 1;
}

static int files_keep_on_top(struct call *call) {
    vfs_keep_on_top(manager_vfs(call->manager), (uint64_t)luaL_checkinteger(call->L, 1));
    return 0;
}

static int files_close_mount(struct call *call) {
    vfs_close(manager_vfs(call->manager), (uint64_t)luaL_checkinteger(call->L, 1));
    return 0;
}

const struct binding file_bindings[] = {
    {"normalise", .guarded = files_normalise},
    {"fold", .guarded = files_fold},
    {"resolve", .guarded = files_resolve},
    {"find_file", .guarded = files_find},
    {"peek_file", .guarded = files_peek},
    {"file_info", .guarded = files_info},
    {"read_file", .guarded = files_read},
    {"head", .guarded = files_head},
    {"entries", .guarded = files_entries},
    {"sorted_entries", .guarded = files_sorted_entries},
    {"real_path", .guarded = files_real_path},
    {"file_identity", .guarded = files_identity},
    {"is_archive", .guarded = files_is_archive},
    {"open_mount", .guarded = files_open_mount},
    {"open_bytes", .guarded = files_open_bytes},
    {"open_nested", .guarded = files_open_nested},
    {"is_pack", .guarded = files_is_pack},
    {"archive_stamp", .guarded = files_archive_stamp},
    {"patch_base", .guarded = files_patch_base},
    {"read_pack_entry", .guarded = files_read_pack_entry},
    {"attach_mount", .guarded = files_attach_mount},
    {"move_mount", .guarded = files_move_mount},
    {"mount_order", .guarded = files_mount_order},
    {"keep_on_top", .guarded = files_keep_on_top},
    {"close_mount", .guarded = files_close_mount},
    {0},
};
