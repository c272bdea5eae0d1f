/* Makes calls fail on demand, with no code in the product: sanitized builds link this file into the
 * core, and the linker sends each function named in a WRAP line through it. */
#include "bind/compat.h"

#include <SDL.h>
#include <errno.h>
#include <expat.h>
#include <jansson.h>
#include <physfs.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

enum kind {
    ALLOCATION,
    LIBRARY,
    LUA,
    READ,
    THREAD,
    KINDS
};

/* How many more calls until one fails; 0 when none will. Relaxed order keeps these from hiding a
 * race in the code under test. */
static atomic_long countdown[KINDS];

static bool strikes(enum kind kind) {
    long left = atomic_load_explicit(&countdown[kind], memory_order_relaxed);
    while (left > 0)
        if (atomic_compare_exchange_weak_explicit(&countdown[kind], &left, left - 1,
                                                  memory_order_relaxed, memory_order_relaxed))
            break;
    if (left == 1)
        errno = kind == READ ? EIO : ENOMEM;
    return left == 1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names. */
#define WRAP(type, name, parameters, arguments, kind, failure)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return strikes(kind) ? (failure) : __real_##name arguments;                                \
    }

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), ALLOCATION, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), ALLOCATION, NULL)
WRAP(void *, realloc, (void *block, size_t size), (block, size), ALLOCATION, NULL)
WRAP(void *, aligned_alloc, (size_t align, size_t size), (align, size), ALLOCATION, NULL)
WRAP(char *, strdup, (const char *text), (text), ALLOCATION, NULL)
WRAP(char *, strndup, (const char *text, size_t size), (text, size), ALLOCATION, NULL)
WRAP(int, vasprintf, (char **text, const char *format, va_list values), (text, format, values),
     ALLOCATION, -1)
WRAP(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset), ALLOCATION, MAP_FAILED)
WRAP(ssize_t, read, (int file, void *into, size_t size), (file, into, size), READ, -1)
WRAP(ssize_t, pread, (int file, void *into, size_t size, off_t offset), (file, into, size, offset),
     READ, -1)
WRAP(PHYSFS_sint64, PHYSFS_readBytes, (PHYSFS_File *file, void *into, PHYSFS_uint64 size),
     (file, into, size), READ, (PHYSFS_setErrorCode(PHYSFS_ERR_IO), -1))
WRAP(int, pthread_create, (pthread_t *id, const pthread_attr_t *how, void *run(void *), void *data),
     (id, how, run, data), THREAD, EAGAIN)
/* clang-format on */

static void *library_malloc(size_t size) {
    return strikes(LIBRARY) ? NULL : __real_malloc(size);
}

static void *library_calloc(size_t count, size_t size) {
    return strikes(LIBRARY) ? NULL : __real_calloc(count, size);
}

static void *library_realloc(void *block, size_t size) {
    return strikes(LIBRARY) ? NULL : __real_realloc(block, size);
}

/* Expat takes its allocator for each parser. */
XML_Parser __wrap_XML_ParserCreate(const XML_Char *encoding) {
    static const XML_Memory_Handling_Suite memory = {library_malloc, library_realloc, free};
    return XML_ParserCreate_MM(encoding, &memory, NULL);
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

/* Before any worker exists. Both libraries used the C allocator until now, so old blocks are safe.
 */
__attribute__((constructor)) static void route_libraries(void) {
    SDL_SetMemoryFunctions(library_malloc, library_calloc, library_realloc, free);
    json_set_alloc_funcs(library_malloc, free);
}

struct lua_allocator {
    lua_Alloc allocate;
    void *data;
    bool refuse_retry;
};

static void *allocate_for_lua(void *data, void *block, size_t old_size, size_t size) {
    struct lua_allocator *real = data;
    if (size > (block ? old_size : 0)) {
        /* Lua 5.4 collects and asks once more before it gives up. */
        if (real->refuse_retry) {
            real->refuse_retry = false;
            return NULL;
        }
        if (strikes(LUA)) {
            real->refuse_retry = LUA_VERSION_NUM > 501;
            return NULL;
        }
    }
    return real->allocate(real->data, block, old_size, size);
}

/* (kind, n, action, ...): see faults.call in faults.lua. */
static int call(lua_State *L) {
    static const char *const names[] = {"allocation", "library", "lua", "read", "thread", NULL};
    int kind = luaL_checkoption(L, 1, NULL, names);
    lua_Integer n = luaL_checkinteger(L, 2);
    luaL_argcheck(L, n > 0, 2, "calls count from 1");
    luaL_checkany(L, 3);

    struct lua_allocator real = {0};
    real.allocate = lua_getallocf(L, &real.data);
    lua_setallocf(L, allocate_for_lua, &real);
    atomic_store(&countdown[kind], n);
    int status = lua_pcall(L, lua_gettop(L) - 3, LUA_MULTRET, 0);
    bool struck = atomic_exchange(&countdown[kind], 0) == 0;
    lua_setallocf(L, real.allocate, real.data);

    luaL_checkstack(L, 1, NULL);
    lua_pushboolean(L, struck);
    lua_replace(L, 1);
    lua_pushboolean(L, status == LUA_OK);
    lua_replace(L, 2);
    return lua_gettop(L);
}

__attribute__((visibility("default"))) int luaopen_faults(lua_State *L) {
    lua_pushcfunction(L, call);
    return 1;
}
