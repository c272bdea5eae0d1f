/* Watching which entries a folder has.
 *
 * Such a topic is filed under a name inside the folder that no file can have. So the index listens
 * to the folder just as it does for a file that is missing, and tells of every entry under that
 * name too. */
#pragma once

#include "vfs/vfs.h"

#define ANY_ENTRY "|"

/* Sets `stamp` to one that stands for the names in a folder, but for hidden ones. `topic` is the
 * folder's name, with a slash unless it is the top, and ANY_ENTRY. False if there is no telling. */
bool listing_stamp(struct vfs *vfs, const char *topic, struct stamp *stamp);
