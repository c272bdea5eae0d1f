#include "os/pages.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* The address sanitizer sees only what comes from malloc. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define WATCHING_THE_HEAP
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#define WATCHING_THE_HEAP
#endif

#ifndef WATCHING_THE_HEAP
#include <sys/mman.h>

/* Old headers lack it, and an old kernel just refuses it. */
#if defined(__linux__) && !defined(MADV_POPULATE_WRITE)
#define MADV_POPULATE_WRITE 23
#endif

/* While one thread unmaps or prefaults pages, no other can map, unmap or grow its heap. Both are
 * done in parts, so that a worker never holds up a frame. */
enum {
    PART = 1 << 20,
};

/* Huge pages are far slower in a virtual machine that hands its free memory back to the host. */
uint8_t *pages_take(size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void pages_free(uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += PART)
        munmap(bytes + at, size - at < PART ? size - at : PART);
}
#else
uint8_t *pages_take(size_t size) {
    return calloc(1, size);
}

void pages_free(uint8_t *bytes, size_t size) {
    (void)size;
    free(bytes);
}
#endif

#ifdef MADV_POPULATE_WRITE
void pages_prefault(uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += PART)
        madvise(bytes + at, size - at < PART ? size - at : PART, MADV_POPULATE_WRITE);
}
#else
void pages_prefault(uint8_t *bytes, size_t size) {
    (void)bytes;
    (void)size;
}
#endif

void pages_return_unused(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
