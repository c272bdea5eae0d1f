/* A mount is a source of files, and the folder among a manager's names in which they show. */
#pragma once

#include "base/list.h"
#include "vfs/archive.h"

struct mount {
    struct link in_stack;
    uint64_t id;
    char *label;     /* the path as the game gave it */
    char *at, *root; /* the folder `root` of the source shows as `at` */
    struct opening opening;
    struct source *source;
    struct stamp opened; /* of an archive's file, when it was last opened or found unfit */
    bool is_unsure;      /* whether that file can be opened is still to be found out */
    bool stays_on_top;   /* of those that are attached later */

    /* These belong to the index. */
    struct spot *top;
    struct map spots; /* by path */
    uint64_t answers; /* the last question whose name it may have */
    bool is_on_share;
};

struct mount *mount_new(const char *path, const char *label, const struct opening *opening,
                        struct error *error);

/* A mount of an inner source. Takes over the reference, after a failure too. */
struct mount *mount_over(struct source *source, const char *label, struct error *error);
void mount_free(struct mount *mount);

/* Fails with `not_found` if the source has no folder `root`, unless it is a patch, which may have
 * nothing to add there. */
bool mount_place(struct mount *mount, const char *at, const char *root, struct error *error);

/* Takes up an archive that was replaced. One that is gone or half written leaves the old in use. */
bool mount_refresh(struct mount *mount, struct error *error);

/* Adds the source's path for a manager's name that lies below the mount point. Returns the part of
 * `name` that follows the mount point. */
const char *mount_translate(const struct mount *mount, const char *name, struct text *path);

/* Adds the manager's name for a path that a search found. */
void mount_spell(const struct mount *mount, const char *path, struct text *name);

/* Looks a manager's name up, exactly, in a tree of the source's paths, which may be NULL. False if
 * memory ran out. */
bool mount_find_member(const struct mount *mount, const struct archive *tree, const char *name,
                       const struct member **member);

/* Whether `folder` is the mount point or lies below it, in exact case. */
bool mount_holds(const struct mount *mount, const char *folder);

bool mount_list(struct mount *mount, const char *folder, entry_visitor visit, void *context,
                struct error *error);
