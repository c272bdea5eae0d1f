/* Where in which block each file of a 7z lies. The archive's header says so, and PhysFS does not
 * pass it on. The records are those of 7zFormat.txt in the LZMA SDK, where a block is a "folder".
 */
#pragma once

#include "base/map.h"
#include "vfs/solid/block.h"

struct solid_file {
    struct map_entry by_name; /* which owns its key */
    size_t block;
    uint64_t offset, size;
    uint32_t crc;
    bool has_crc;
};

/* Zero is an empty one. Files without bytes are not in it. */
struct layout {
    struct text header; /* which the blocks point into */
    struct block *blocks;
    struct solid_file *files;
    size_t block_count, file_count;
    struct map by_name;
};

/* False if it is no 7z, or its header cannot be followed. Clear the layout in either case. */
bool layout_read(struct layout *layout, struct slice archive);
void layout_clear(struct layout *layout);

/* NULL if there is none. */
const struct solid_file *layout_find(const struct layout *layout, const char *name);
