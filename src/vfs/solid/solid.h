/* A fast path for solid 7z archives, of which PhysFS unpacks a whole block for every file. It
 * serves other 7z archives too, since PhysFS 3.0.2 never frees a file that it has unpacked from
 * one.
 *
 * This unpacks a block once, into a temporary file, so that files can be read in any order from an
 * archive of any size. It reports no errors: what it cannot read is left to PhysFS, which does. */
#pragma once

#include "vfs/disk.h"

struct solid;

/* NULL unless it is a 7z. The slice stays the caller's, and must outlast the result. */
struct solid *solid_open(struct slice archive);

/* Accepts NULL. */
void solid_close(struct solid *solid);

/* Fills `bytes` with the start of a file of that `size`, on any thread. `solid` may be NULL. */
bool solid_read(struct solid *solid, const char *path, uint64_t size, const struct buffer *bytes);
