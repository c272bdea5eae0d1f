/* A file that takes its place whole or not at all: it is written beside its target, and only then
 * given its name. Where the system allows, it has no name until then, so that a killed process
 * leaves nothing behind. */
#pragma once

#include "os/files.h"

enum draft_kind {
    DRAFT_DURABLE, /* is flushed to the disk first, so that it outlasts a power cut */
    DRAFT_SECRET,  /* likewise; is for its owner alone, and fails with EEXIST rather than replace */
    DRAFT_QUICK,   /* is not flushed. On POSIX its target may be a pipe or a device */
};

/* Zero is none. */
struct draft {
    enum draft_kind kind;
    struct os_file file; /* for os_append */
    char *target;        /* where the path leads, if it is a link */
    char *name;          /* meanwhile, if it has one */
    bool is_target;      /* `file` is that pipe or device itself */
};

/* Fails with EISDIR if something other than a regular file is in the way. */
bool draft_open(struct draft *draft, const char *path, enum draft_kind kind);
bool draft_commit(struct draft *draft);

/* Ends any draft, also one that failed to open, and discards one that was not committed. */
void draft_close(struct draft *draft);

/* For the two sides. Tries names until `claim` does not fail with EEXIST. */
bool draft_find_name(struct draft *draft, bool (*claim)(struct draft *));
