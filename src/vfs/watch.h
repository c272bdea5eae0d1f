/* Each reader watches the names that it tried. It is told when one of them comes to mean other
 * bytes, through a mount, an unmount or, while the disk is monitored, an edit. Main thread only. */
#pragma once

#include "base/list.h"
#include "vfs/vfs.h"

/* What a watched name stands for. Files and folders change by themselves, the rest only by
 * watch_announce. */
enum topic_kind {
    TOPIC_FILE,
    TOPIC_FOLDER,   /* which entries it has; see watch_add_folder */
    TOPIC_ID,       /* named without its "@" */
    TOPIC_TAG,      /* a script's handler for an XML element */
    TOPIC_PATCHES,  /* the patches of a file, by its folded name */
    TOPIC_RESOURCE, /* one that a script reloads, by its id */
    TOPIC_TYPE,     /* a type that was asked for, or the inference of one */
};

/* A later value outweighs an earlier one. */
enum change {
    CHANGE_NONE,
    CHANGE_EDITED,    /* on disk */
    CHANGE_REDEFINED, /* by a mount, an unmount or watch_announce */
};

/* The names that one reader tried, found or not. */
struct watch_set {
    struct link watches;
    /* Called at least once for each change. It must not call back into the file system. */
    void (*on_change)(struct watch_set *, enum change);
};

void watch_set_init(struct watch_set *set, void (*on_change)(struct watch_set *, enum change));
void watch_set_clear(struct watch_set *set);

/* For a file, `stamp` is what the reader saw; for other kinds only its `mount` counts, as whether
 * the name had a meaning. A set keeps each topic once. False if memory ran out. */
bool watch_add(struct vfs *vfs, struct watch_set *set, enum topic_kind kind, const char *name,
               struct stamp stamp);

/* Watches which entries a folder has now, so call it before the folder is listed. `prefix` is a
 * normalised name and a slash, or empty for the top. False if memory ran out. */
bool watch_add_folder(struct vfs *vfs, struct watch_set *set, const char *prefix);

/* Adds the names of `from`, whose stamps win. False if memory ran out. */
bool watch_merge(struct watch_set *set, const struct watch_set *from);

/* The same, as if the set's own reader had found those files. */
bool watch_take_over(struct watch_set *set, const struct watch_set *from);

/* Adds the set's names of one kind to `out`, each with its zero byte. Files that were not found are
 * left out. */
void watch_list(const struct watch_set *set, enum topic_kind kind, struct text *out);

/* Of the names that the reader tried itself, not counting merged ones: whether one that it found is
 * missing now, and whether any other has changed. */
bool watch_has_lost(const struct watch_set *set);
bool watch_has_changed(const struct watch_set *set);

/* Whether each of the set's files and folders can be read now, or is plainly not there. */
bool watch_can_read_all(const struct watch_set *set);

/* Looks at the set's files now, monitored or not, and reports a change. */
void watch_check(struct watch_set *set);

/* Reports a change to all who watch the topic. */
void watch_announce(struct vfs *vfs, enum topic_kind kind, const char *name);

/* Starts or stops monitoring the disk. Edits made while it was off are reported once it is on. */
void watch_monitor(struct vfs *vfs, bool on);

/* Reports the edits since the last call. With none, its cost does not grow with the watches. It
 * stops at `deadline`, a time of clock_seconds or INFINITY, but always makes some progress. Returns
 * whether it has looked at everything that it knows to be waiting. */
bool watch_poll(struct vfs *vfs, double deadline);
