/* Archives that are no file on disk: bytes from a script, or a file inside another archive. */
#pragma once

#include "vfs/source.h"

/* Like vfs_open, for an archive of `size` bytes, which it copies. */
uint64_t vfs_open_bytes(struct vfs *vfs, const char *label, const void *bytes, size_t size,
                        const struct opening *opening, struct error *error);

/* Like vfs_open, for an archive that was found in the mounts. One in a folder, or uncompressed in
 * a zip on disk, is read in place. Any other is read into memory. */
uint64_t vfs_open_nested(struct vfs *vfs, const char *label, const struct file *file,
                         const struct opening *opening, struct error *error);
