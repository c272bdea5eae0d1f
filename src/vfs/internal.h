/* What the mount stack (vfs.c) and the watches (watch.c) know of each other. */
#pragma once

#include "vfs/index.h"

struct watcher;

struct vfs {
    struct link attached; /* mounts, oldest first */
    struct link opened;   /* mounts that are not attached yet */
    uint64_t last_id;
    struct index index;
    struct watcher *watcher;
};

/* Gives a new mount its id. For NULL it returns 0, and puts the label in front of the error. */
uint64_t vfs_add(struct vfs *vfs, const char *label, struct mount *mount, struct error *error);

/* Searches the attached mounts from the top, and stops at the first that has a match. It goes by
 * the news that the index has taken in so far. The caller clears `match`, after a failure too. */
bool vfs_search(struct vfs *vfs, const char *name, struct match *match, struct error *error);

struct watcher *watcher_new(struct vfs *vfs);
void watcher_free(struct watcher *watcher);

/* Reports what has changed now that `mount` has joined the stack, moved or left it. */
void watcher_remap(struct watcher *watcher, struct mount *mount, bool was_attached);
