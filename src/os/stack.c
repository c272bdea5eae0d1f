#include "os/stack.h"

#define MIB ((uintptr_t)1 << 20)

static _Thread_local struct {
    bool is_found;
    uintptr_t low, high;
} stack;

bool stack_is_low(enum stack_warning warning) {
    if (!stack.is_found)
        os_find_stack(&stack.low, &stack.high);
    stack.is_found = true;
    uintptr_t size = stack.high - stack.low;
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - stack.low; /* huge on another stack */
    return left < (size < MIB ? size : MIB) / 16 * warning;
}
