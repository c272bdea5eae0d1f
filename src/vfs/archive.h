/* What all archives share: a tree of members under clean names. It is built when the archive is
 * opened and its shape never changes, so any thread may search it. */
#pragma once

#include "base/map.h"
#include "vfs/disk.h"
#include "vfs/source.h"

enum {
    LONGEST_ARCHIVE_PATH = 4096
};

struct member {
    struct map_entry by_path;
    struct member *child, *sibling;
    struct status status;
    uint64_t number;      /* of a file: its place in the archive */
    atomic_uint unserved; /* how many of the readers that found it have failed, or are not done */
};

/* The first member of an archive's own struct. Zero is an empty one. */
struct archive {
    struct source source;
    struct map members;
    struct member top;
};

/* Adds a file under the normal form of `name`; of two with one name, the later stays. Leaves out a
 * name that climbs out of the archive, and what macOS adds to one. False if memory ran out. */
bool archive_add(struct archive *archive, const char *name, struct stamp stamp, uint64_t number);

/* NULL if there is none. */
const struct member *archive_member(const struct archive *archive, const char *path);

/* Readies an archive to take the place of `old`. If that was overwritten in place, its unserved
 * readers got other bytes or will get them. So their files' stamps change, and they try again. */
void archive_succeed(struct archive *archive, const struct archive *old);

void archive_clear(struct archive *archive);

/* For an archive's source_type. */
bool archive_list(struct source *source, const char *folder, entry_visitor visit, void *context,
                  struct error *error);
bool archive_stamp(struct source *source, const char *path, struct status *status,
                   struct error *error);

/* The kinds of archive. Each takes over the slice if it succeeds. The first fails as
 * zip_directory_read does, and the second with `invalid` if the file is not of its kind. */
struct source *zip_archive_open(struct slice file, struct error *error);
struct source *physfs_archive_open(struct slice file, struct error *error);
