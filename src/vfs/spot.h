/* What the index knows of each mount: a tree of spots, one for each path that it has met there.
 *
 * A folder is listed when a search first needs its entries. That listing is checked against the
 * folder's stamp at every use, unless the notifier keeps it up to date. Then the spot is
 * "complete", and a search can rule the mount out without asking the disk. */
#pragma once

#include "vfs/index.h"

struct spot {
    struct map_entry by_path; /* in its mount's `spots` */
    struct index *index;
    struct mount *mount;
    struct node *node;
    struct spot *parent; /* NULL for the mount's top */
    struct link children, in_parent, in_node, in_incomplete;
    struct listener listener;
    uint64_t listed_as; /* the digest of the folder's stamp when it was listed */
    bool is_listed;     /* its children are its entries, while it has that stamp or is complete */
    bool is_heard;      /* the notifier tells of changes to it, to its entries and to those above */
    bool is_complete;
    char path[]; /* as the source spells it */
};

/* Makes the top spot of a mount, for its `root` at its `at`. NULL if memory ran out. */
struct spot *spot_new_top(struct index *index, struct mount *mount);

/* Finds or makes the spot for one entry of a folder. NULL if memory ran out. */
struct spot *spot_make(struct spot *folder, const char *name, size_t length);

/* Frees those below it too. */
void spot_free(struct spot *spot);

/* Drops the spots below it. */
void spot_unlist(struct spot *spot);

/* Does that, and stops listening. */
void spot_forget(struct spot *spot);

/* Has the spot heard, if the index listens and the system allows it. Returns `is_heard`. */
bool spot_listen(struct spot *spot);

/* Brings the spot's children up to date. What is no folder has none. */
bool spot_list(struct spot *spot, struct error *error);

/* The news_handler for every spot's listener. */
void spot_hear(struct listener *listener, const char *name, enum news news);
