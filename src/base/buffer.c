#include "base/buffer.h"

#include "base/memo.h"
#include "os/pages.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE = 64 << 10, /* from here up, a block is mapped and worth keeping in a pool */
    POOL_SLOTS = 8,
    POOL_BYTES = 32 << 20,
};

struct slot {
    uint8_t *bytes; /* NULL when the slot is free */
    size_t capacity;
    bool used; /* since the last trim */
};

/* A pool only saves time, so a thread that finds it busy does without, and none ever waits. */
struct pool {
    struct memo *memo;
    atomic_bool busy;
    size_t bytes;
    struct slot slots[POOL_SLOTS];
};

static bool try_enter(struct pool *pool) {
    return pool && !atomic_exchange(&pool->busy, true);
}

static void leave(struct pool *pool) {
    atomic_store(&pool->busy, false);
}

static struct slot empty_slot(struct pool *pool, struct slot *slot) {
    struct slot held = *slot;
    pool->bytes -= held.capacity;
    *slot = (struct slot){0};
    return held;
}

/* The smallest block that is large enough. Failing that the largest, which the new block will
 * replace: the two need not take up memory at once. */
static struct slot reuse(struct pool *pool, size_t capacity) {
    if (!try_enter(pool))
        return (struct slot){0};
    struct slot *best = pool->slots;
    for (struct slot *slot = pool->slots; slot < pool->slots + POOL_SLOTS; slot++)
        if (best->capacity < capacity
                ? slot->capacity > best->capacity
                : slot->capacity >= capacity && slot->capacity < best->capacity)
            best = slot;
    struct slot found = empty_slot(pool, best);
    leave(pool);
    return found;
}

/* Offers a block to the pool, which prefers large ones. Returns what it has no room for. */
static struct slot offer(struct pool *pool, struct slot block) {
    if (!try_enter(pool))
        return block;
    struct slot *smallest = pool->slots;
    for (struct slot *slot = pool->slots; slot < pool->slots + POOL_SLOTS; slot++)
        if (slot->capacity < smallest->capacity)
            smallest = slot;
    if (block.capacity > smallest->capacity &&
        pool->bytes - smallest->capacity + block.capacity <= POOL_BYTES) {
        struct slot displaced = empty_slot(pool, smallest);
        pool->bytes += block.capacity;
        *smallest = block;
        block = displaced;
    }
    leave(pool);
    return block;
}

bool buffer_take(struct buffer *buffer, struct pool *pool, size_t size) {
    *buffer = (struct buffer){0};
    if (size > SIZE_MAX / 2)
        return false;
    size_t capacity = size + 1;
    struct slot block = capacity >= LARGE ? reuse(pool, capacity) : (struct slot){0};
    if (block.capacity < capacity) {
        if (block.bytes)
            pages_free(block.bytes, block.capacity);
        block.bytes = capacity >= LARGE ? pages_take(capacity) : malloc(capacity);
        block.capacity = capacity;
    }
    if (!block.bytes)
        return false;
    block.bytes[size] = '\0';
    *buffer = (struct buffer){block.bytes, size, block.capacity, pool};
    return true;
}

bool buffer_take_zeros(struct buffer *buffer, size_t size) {
    if (!buffer_take(buffer, NULL, size))
        return false;
    if (buffer->capacity < LARGE)
        memset(buffer->bytes, 0, size);
    buffer_prefault(buffer);
    return true;
}

void buffer_release(struct buffer *buffer) {
    if (buffer->capacity >= LARGE) {
        struct slot spare =
            offer(buffer->pool, (struct slot){buffer->bytes, buffer->capacity, true});
        if (spare.bytes)
            pages_free(spare.bytes, spare.capacity);
    } else {
        free(buffer->bytes);
    }
    *buffer = (struct buffer){0};
}

void buffer_prefault_part(struct buffer *buffer, size_t start, size_t size) {
    if (buffer->capacity >= LARGE && start < buffer->size)
        pages_prefault(buffer->bytes + start,
                       size < buffer->size - start ? size : buffer->size - start);
}

void buffer_prefault(struct buffer *buffer) {
    buffer_prefault_part(buffer, 0, buffer->size);
}

struct pool *pool_new(void) {
    struct pool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->memo = memo_new();
    if (pool && pool->memo)
        return pool;
    free(pool);
    return NULL;
}

struct memo *pool_memo(struct pool *pool) {
    return pool->memo;
}

void pool_trim(struct pool *pool) {
    if (pool)
        memo_trim(pool->memo);
    if (!try_enter(pool))
        return;
    for (struct slot *slot = pool->slots; slot < pool->slots + POOL_SLOTS; slot++) {
        if (slot->bytes && !slot->used) {
            struct slot stale = empty_slot(pool, slot);
            pages_free(stale.bytes, stale.capacity);
        }
        slot->used = false;
    }
    leave(pool);
}

void pool_free(struct pool *pool) {
    pool_trim(pool);
    pool_trim(pool);
    if (pool)
        memo_free(pool->memo);
    free(pool);
}
