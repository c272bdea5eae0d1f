/* LuaJIT unloads a module before older finalizers have called into it, unless it is pinned. */
#include "os/windows/native.h"

__attribute__((constructor)) static void pin_module(void) {
    static const wchar_t inside = 0;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &inside, &module);
}
