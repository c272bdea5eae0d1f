/* spec.idle_clock: sets the clock by which the core measures idle time, in the very binary that
 * ships. It points the core's import of clock_gettime at a stand-in, so the product has no code for
 * it. The core reads the coarse clock only for idle time; its deadlines stay real. */
#include "bind/compat.h"

#include <dlfcn.h>
#include <link.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Negative while the real time shows. */
static _Atomic double shown_seconds = -1;

static int stand_in(clockid_t clock, struct timespec *time) {
    double seconds = atomic_load_explicit(&shown_seconds, memory_order_relaxed);
    if (clock != CLOCK_MONOTONIC_COARSE || seconds < 0)
        return clock_gettime(clock, time);
    time->tv_sec = (time_t)seconds;
    time->tv_nsec = lround((seconds - floor(seconds)) * 1e9);
    return 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers. */
static ElfW(Addr) dynamic_entry(const struct link_map *module, int tag) {
    const ElfW(Dyn) *entry = module->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

/* Where the module keeps the address of a function that it imports, or NULL. The build's -fno-plt
 * puts all of them in one table. */
static void **find_import(const struct link_map *module, const char *name) {
    const ElfW(Rela) *relocations = (const void *)dynamic_entry(module, DT_RELA);
    const ElfW(Sym) *symbols = (const void *)dynamic_entry(module, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(module, DT_STRTAB);
    if (!relocations || !symbols || !names)
        return NULL;
    for (size_t i = 0; i < dynamic_entry(module, DT_RELASZ) / sizeof *relocations; i++)
        if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, name) == 0)
            return (void **)(module->l_addr + relocations[i].r_offset);
    return NULL;
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* All that depends on the system's format for modules is in this function and the two above. */
static bool replace_import(const char *path, const char *name, void *function) {
    struct link_map *module;
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&module) != 0)
        return false;
    void **import = find_import(module, name);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (!import || mprotect((char *)import - (size_t)import % page, page, PROT_READ | PROT_WRITE))
        return false;
    *import = function;
    return true;
}

/* attach(path): takes over the clock of that module, which must be loaded. */
static int attach(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    if (!replace_import(path, "clock_gettime", (void *)stand_in))
        return luaL_error(L, "cannot take over the clock of %s", path);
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
