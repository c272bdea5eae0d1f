/* A source, placed among a manager's names. */
#pragma once

#include "base/list.h"
#include "vfs/archive.h"
#include "vfs/index.h"

struct mount {
    struct link in_stack;
    uint64_t id;
    char *label;     /* the path as the game gave it */
    char *at, *root; /* the folder `root` of the source shows as `at` */
    struct opening opening;
    struct source *source;
    struct stamp opened; /* of an archive's file, when it was last opened or found unfit */
    struct index index;
    bool stays_on_top; /* of those that are attached later */
};

struct mount *mount_new(const char *path, const char *label, const struct opening *opening,
                        struct error *error);

/* A mount of a source that is in memory. Takes over the reference, after a failure too. */
struct mount *mount_over(struct source *source, const char *label, struct error *error);
void mount_free(struct mount *mount);

/* Fails with `not_found` if the source has no folder `root`, unless it is a patch, which may have
 * nothing to add there. */
bool mount_place(struct mount *mount, const char *at, const char *root, struct error *error);

/* index_search, for a manager's name. */
bool mount_search(struct mount *mount, const char *name, const struct tracer *tracer,
                  struct match *match, struct error *error);

/* Adds the manager's name for a path that a search found. */
void mount_spell(const struct mount *mount, const char *path, struct text *name);

/* Looks a manager's name up, exactly, in a tree of the source's paths, which may be NULL. False if
 * memory ran out. */
bool mount_find_member(const struct mount *mount, const struct archive *tree, const char *name,
                       const struct member **member);

bool mount_list(struct mount *mount, const char *folder, entry_visitor visit, void *context,
                struct error *error);
