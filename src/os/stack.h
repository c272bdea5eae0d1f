/* How much of the calling thread's stack is left. LuaJIT puts no bound on recursion through C, and
 * on Windows a game's whole stack may be 1 MiB. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each warns earlier than the one before. The values are sixteenths of the first MiB of a stack. */
enum stack_warning {
    STACK_FOR_A_CALL = 2,
    STACK_FOR_A_LOADER = 4,
};

/* False on a stack that the system does not know of, such as that of a host's own fiber. */
bool stack_is_low(enum stack_warning warning);

/* For stack.c: the lowest address of the calling thread's stack, and the one past its highest. Both
 * stay as they are if the system cannot tell. */
void os_find_stack(uintptr_t *low, uintptr_t *high);
