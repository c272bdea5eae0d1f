/* Blocks of bytes, and a pool that reuses the large ones: touching fresh memory costs as much as
 * decoding into it. Everything here may be called from any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct memo;
struct pool;

/* Zero is no buffer. */
struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
    struct pool *pool;
};

/* `size` bytes of any content, followed by a NUL. Scratch space comes from a pool; what a resource
 * keeps passes NULL, and goes back to the system when released. False if memory ran out. */
bool buffer_take(struct buffer *buffer, struct pool *pool, size_t size);

/* The same without a pool, for a buffer that starts as zeros and will be written all over. */
bool buffer_take_zeros(struct buffer *buffer, size_t size);

void buffer_release(struct buffer *buffer);

/* Saves time for a new buffer that is about to be written from end to end. */
void buffer_prefault(struct buffer *buffer);

/* The same for as much of that part as it has. `start` is a multiple of 64 KiB. */
void buffer_prefault_part(struct buffer *buffer, size_t start, size_t size);

struct pool *pool_new(void);

/* A memo that is trimmed and freed with the pool. */
struct memo *pool_memo(struct pool *pool);

/* Frees what has not been used since the last trim, so two trims in a row empty the pool. */
void pool_trim(struct pool *pool);

/* Every buffer has been released by now. */
void pool_free(struct pool *pool);
