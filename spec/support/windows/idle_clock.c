/* spec.idle_clock for Windows, where the core's rough clock is GetTickCount64. The file of this
 * name in posix/ tells what it is for. */
#include "bind/compat.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <windows.h>

/* Negative while the real time shows. */
static _Atomic double shown_seconds = -1;

static ULONGLONG WINAPI stand_in(void) {
    double seconds = atomic_load_explicit(&shown_seconds, memory_order_relaxed);
    return seconds < 0 ? GetTickCount64() : (ULONGLONG)llround(seconds * 1000);
}

/* Where the module keeps the address of a function that it imports, or NULL. */
static void **find_import(char *module, const char *name) {
    const IMAGE_NT_HEADERS *headers = (void *)(module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    DWORD table =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *dll = (void *)(module + table); dll->Name; dll++) {
        const IMAGE_THUNK_DATA *names = (void *)(module + dll->OriginalFirstThunk);
        for (size_t i = 0; names[i].u1.AddressOfData; i++) {
            const IMAGE_IMPORT_BY_NAME *import = (void *)(module + names[i].u1.AddressOfData);
            if (!IMAGE_SNAP_BY_ORDINAL(names[i].u1.Ordinal) &&
                strcmp((const char *)import->Name, name) == 0)
                return (void **)(module + dll->FirstThunk) + i;
        }
    }
    return NULL;
}

/* attach(path): takes over the clock of that module, which must be loaded. */
static int attach(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    HMODULE module = GetModuleHandleA(luaL_gsub(L, path, "/", "\\"));
    void **import = module ? find_import((char *)module, "GetTickCount64") : NULL;
    DWORD before;
    if (!import || !VirtualProtect(import, sizeof *import, PAGE_READWRITE, &before))
        return luaL_error(L, "cannot take over the clock of %s", path);
    *import = (void *)stand_in;
    return 0;
}

/* show(seconds or nil): stops the clock at that time, or lets it show the real one. */
static int show(lua_State *L) {
    atomic_store_explicit(&shown_seconds, luaL_optnumber(L, 1, -1), memory_order_relaxed);
    return 0;
}

EXPORTED int luaopen_spec_idle_clock(lua_State *L) {
    static const luaL_Reg functions[] = {{"attach", attach}, {"show", show}, {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    return 1;
}
