#include "os/pages.h"

#include "os/windows/native.h"

#include <malloc.h>

uint8_t *pages_take(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_prefault(uint8_t *bytes, size_t size) {
    (void)bytes, (void)size;
}

void pages_free(uint8_t *bytes, size_t size) {
    (void)size;
    VirtualFree(bytes, 0, MEM_RELEASE);
}

void pages_return_unused(void) {
    _heapmin();
}
