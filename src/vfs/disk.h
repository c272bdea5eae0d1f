/* What the sources share of the operating system's files. Any thread may call in. */
#pragma once

#include "os/files.h"
#include "vfs/vfs.h"

/* A stretch of an open file, or of memory, with a position of its own, so that copies read side by
 * side. */
struct slice {
    struct os_file file;  /* unused for memory */
    struct buffer memory; /* zero for a file */
    uint64_t start, size, position;
};

/* Returns how many bytes it read, fewer than `count` only at the end, or -1 with errno set. */
int64_t slice_read(struct slice *slice, void *bytes, uint64_t count);

/* Closes the file or frees the memory, for every copy of the slice. */
void slice_close(struct slice *slice);

/* A slice of all of a regular file. The first is for one read, and the second for a mount. */
bool slice_open_in(struct slice *slice, const struct os_place *place, struct error *error);
bool slice_open(struct slice *slice, const char *path, struct error *error);

/* Its `modified` is the time of the last change of any kind, which a program cannot set back. */
struct stamp disk_stamp(const struct os_info *info);

bool stamps_equal(struct stamp a, struct stamp b);
uint64_t stamp_digest(struct stamp stamp);

/* File times advance in ticks. True if another change now might leave this stamp as it is. */
bool disk_stamp_is_fresh(struct stamp stamp);

/* Waits out the tick of a fresh stamp, unless the file system's ticks last seconds. */
void disk_let_stamp_age(struct stamp stamp);

/* Fails with the code and the words for an errno. */
bool fail_with_errno(struct error *error, int number);
