/* A zip's directory, for packs and for all other zips. */
#pragma once

#include "base/binary.h"
#include "base/map.h"
#include "vfs/disk.h"

struct zip_entry {
    struct map_entry by_name;
    uint64_t offset; /* of its local header */
    uint64_t stored_size, size;
    uint32_t crc;
    uint16_t method;
    uint16_t extras_size; /* those fields follow the name */
    bool is_encrypted;
    bool is_special;     /* a link or a folder, by its Unix mode */
    bool is_vouched_for; /* for the directory's user to set */
};

/* Zero is an empty one. Once read it never changes, so any thread may use it. */
struct zip_directory {
    struct slice file; /* without what comes before the zip */
    struct buffer records;
    struct zip_entry *entries;
    size_t count;
    struct map names;
};

/* Fails with `not_found` if nothing in the file looks like the end of a zip, and with `invalid` if
 * the directory is damaged. Clear it after a failure too. */
bool zip_directory_read(struct zip_directory *directory, struct slice file, struct error *error);
void zip_directory_clear(struct zip_directory *directory);

/* NULL if there is none. Of two with one name, the first. */
struct zip_entry *zip_directory_find(const struct zip_directory *directory, const char *name,
                                     size_t length);

/* Where an entry's bytes begin, in the directory's `file`. */
bool zip_directory_locate(const struct zip_directory *directory, const struct zip_entry *entry,
                          uint64_t *start, struct error *error);

/* One of an entry's extra fields. Its `at` is NULL if there is none of that kind. */
struct cursor zip_entry_extra(const struct zip_entry *entry, uint64_t kind);
