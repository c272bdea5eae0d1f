/* LuaJIT unloads a module before older finalizers have called into it, unless it is pinned. On
 * Linux the linker's `-z nodelete` does that. */
#include <dlfcn.h>

#ifdef __APPLE__
__attribute__((constructor)) static void pin_module(void) {
    static const char inside = 0;
    Dl_info module;
    if (dladdr(&inside, &module))
        dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
#endif
