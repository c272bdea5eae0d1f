/* A zip's directory, read directly. libzip takes longer to open a large zip than a pack may take to
 * yield a sprite, and does so again for each thread. It stays the reader of all other zips. */
#pragma once

#include "base/map.h"
#include "vfs/disk.h"

struct zip_entry {
    struct map_entry by_name;
    uint64_t offset; /* of its local header */
    uint64_t stored_size, size;
    uint32_t crc;
    uint16_t method;
    bool is_vouched_for; /* for the directory's user to set */
};

/* Zero is an empty one. Once read it never changes, so any thread may use it. */
struct zip_directory {
    struct slice file; /* without what comes before the zip */
    struct buffer records;
    struct zip_entry *entries;
    struct map names;
};

/* Fails with `invalid` if the file is no zip, or a damaged one. Clear it after a failure too. */
bool zip_directory_read(struct zip_directory *directory, struct slice file, struct error *error);
void zip_directory_clear(struct zip_directory *directory);

/* NULL if there is none. Of two with one name, the first. */
struct zip_entry *zip_directory_find(const struct zip_directory *directory, const char *name,
                                     size_t length);

/* Where an entry's bytes begin, in the directory's `file`. */
bool zip_directory_locate(const struct zip_directory *directory, const struct zip_entry *entry,
                          uint64_t *start, struct error *error);

/* An entry's bytes as they lie in the file, unchecked. The caller releases them, in any case. */
bool zip_directory_fetch(const struct zip_directory *directory, const struct zip_entry *entry,
                         struct pool *pool, struct buffer *stored, struct error *error);

/* How many bytes, such as a program's, come before the zip in this file. 0 if it cannot tell. */
uint64_t zip_prefix_size(struct slice file);
