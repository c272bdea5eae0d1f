#include "vfs/solid/solid.h"

#include "os/thread.h"
#include "vfs/solid/layout.h"

#include <libdeflate.h>
#include <stdlib.h>

/* A small archive can claim to hold terabytes, and must not fill the disk. */
#define LARGEST_SPOOL ((uint64_t)4 << 30)

/* Where a block is in the spool. */
struct spooled {
    enum {
        UNTRIED,
        UNPACKED,
        REFUSED
    } state;
    uint64_t start;
};

struct solid {
    struct slice archive;
    struct layout layout;

    /* Under the lock. What is in the spool never changes, so reading it needs none. */
    struct lock lock;
    struct os_file spool;
    uint64_t spool_size;
    struct spooled blocks[];
};

struct solid *solid_open(struct slice archive) {
    struct layout layout = {0};
    struct solid *solid = NULL;
    if (layout_read(&layout, archive))
        solid = calloc(1, sizeof *solid + layout.block_count * sizeof *solid->blocks);
    if (solid)
        *solid = (struct solid){
            .archive = archive, .layout = layout, .lock = {LOCK_INITIAL}, .spool = OS_NO_FILE};
    else
        layout_clear(&layout);
    return solid;
}

void solid_close(struct solid *solid) {
    if (!solid)
        return;
    os_close(&solid->spool);
    layout_clear(&solid->layout);
    free(solid);
}

static bool add_to_spool(void *spool, const uint8_t *bytes, size_t count) {
    return os_append(*(struct os_file *)spool, bytes, count);
}

static struct spooled unpack(struct solid *solid, const struct block *block) {
    uint64_t start = solid->spool_size;
    if (!(os_is_open(solid->spool) || os_open_temporary(&solid->spool)) ||
        block->size > LARGEST_SPOOL - start || !os_truncate(solid->spool, start) ||
        !block_unpack(block, solid->archive, add_to_spool, &solid->spool))
        return (struct spooled){.state = REFUSED};
    solid->spool_size += block->size;
    return (struct spooled){UNPACKED, start};
}

static bool find_in_spool(struct solid *solid, size_t block, struct slice *slice) {
    struct spooled *spooled = &solid->blocks[block];
    lock_take(&solid->lock);
    if (spooled->state == UNTRIED)
        *spooled = unpack(solid, &solid->layout.blocks[block]);
    bool is_there = spooled->state == UNPACKED;
    if (is_there)
        *slice = (struct slice){.file = solid->spool,
                                .start = spooled->start,
                                .size = solid->layout.blocks[block].size};
    lock_release(&solid->lock);
    return is_there;
}

bool solid_read(struct solid *solid, const char *path, uint64_t size, const struct buffer *bytes) {
    const struct solid_file *file = solid ? layout_find(&solid->layout, path) : NULL;
    struct slice block;
    if (!file || file->size != size || !find_in_spool(solid, file->block, &block))
        return false;
    block.position = file->offset;
    return slice_read(&block, bytes->bytes, bytes->size) == (int64_t)bytes->size &&
           (bytes->size < size || !file->has_crc ||
            libdeflate_crc32(0, bytes->bytes, bytes->size) == file->crc);
}
