/* What the mount stack (vfs.c) and the watches (watch.c) know of each other. */
#pragma once

#include "vfs/mount.h"

struct watcher;

struct vfs {
    struct link attached; /* mounts, oldest first */
    struct link opened;   /* mounts that are not attached yet */
    uint64_t last_id;
    struct watcher *watcher;
};

/* Gives a new mount its id. For NULL it returns 0, and puts the label in front of the error. */
uint64_t vfs_add(struct vfs *vfs, const char *label, struct mount *mount, struct error *error);

/* The stamp that vfs_find would give, or zero where it would fail for want of one file. False if
 * there is no telling. */
bool vfs_stamp(struct vfs *vfs, const char *name, const struct tracer *tracer, struct stamp *stamp);

struct watcher *watcher_new(struct vfs *vfs);
void watcher_free(struct watcher *watcher);

/* Reports what has changed now that `mount` has joined or left the stack. */
void watcher_remap(struct watcher *watcher, struct mount *mount);
