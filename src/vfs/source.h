/* Where a mount's files come from: a folder or an archive. Paths are normalised, and "" is the top.
 * `read` and the reference count serve any thread, several at once; the rest is the main thread's.
 */
#pragma once

#include "vfs/crypto.h"
#include "vfs/disk.h"
#include "vfs/vfs.h"

#include <stdatomic.h>

struct archive;

struct status {
    enum entry_kind kind;
    struct stamp stamp; /* without its `mount` */
};

/* A request for a file's bytes. */
struct reading {
    size_t count; /* how many at most; SIZE_MAX for all */
    size_t max_bytes;
    struct pool *pool;
    struct buffer *bytes; /* the caller releases it, after a failure too */
};

/* How to open a source. */
struct opening {
    bool contained; /* a folder's symbolic links are not followed */
    struct key key; /* for a pack, if it is encrypted */
    const struct limits *limits;

    /* Rebuilds a file that a pack holds only in compiled form, on any thread. */
    bool (*restore)(const struct source *, const char *path, const struct limits *,
                    const struct reading *, struct error *);
};

/* The message of a failure gives only its cause. The caller adds the file's name. */
struct source_type {
    bool (*list)(struct source *, const char *folder, entry_visitor, void *context, struct error *);
    bool (*stamp)(struct source *, const char *path, struct status *, struct error *);
    bool (*read)(struct source *, const char *path, const struct reading *, struct error *);
    void (*close)(struct source *);
    bool is_live; /* its paths are files on disk, which may change at any time */
};

/* The first member of a source's own struct. */
struct source {
    const struct source_type *type;
    atomic_size_t references;
    char *location;                /* an absolute path; a mere label if it is inner */
    bool is_inner;                 /* it is no file on disk, but lies in memory or inside one */
    const struct archive *removed; /* the files that a patch takes from the packs below; or NULL */
};

/* Opens whatever is at `location`, with one reference. NULL on failure. */
struct source *source_open(const char *location, const struct opening *opening,
                           struct error *error);

/* Likewise, an inner archive. Takes over the slice, after a failure too. */
struct source *source_open_inner(const char *label, struct slice slice,
                                 const struct opening *opening, struct error *error);
struct source *source_retain(struct source *source);

/* Accepts NULL. */
void source_release(struct source *source);

/* Adds the absolute path of the file on disk that holds `path`: itself, or the archive. */
void source_locate(const struct source *source, const char *path, struct text *out);

/* Fails with `limit`, for a file of that size. */
bool fail_over_limit(struct error *error, uint64_t size, size_t max_bytes);

/* Takes the buffer for a file of `size` bytes, if the limit allows. */
bool reading_begin(const struct reading *reading, uint64_t size, struct error *error);

/* Fails if these are the bytes that Git LFS leaves in place of a file that it has not fetched. */
bool refuse_lfs_pointer(const uint8_t *bytes, size_t size, struct error *error);
