/* One manager's files: a stack of mounts in which the newest wins. Names are normalised and have
 * no suffix. Only the main thread calls in, except where a function says otherwise. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"

struct vfs;
struct source;
struct opening;
struct member;

/* Tells one state of a file from another. Zero stands for no file. */
struct stamp {
    uint64_t mount; /* the id of the mount that has it */
    uint64_t size, modified, identity;
};

/* A file that was found. It holds a reference to its source, so it outlives an unmount. */
struct file {
    struct source *source;
    char *name; /* as the mount spells it, which may differ in case from what was asked for */
    char *path; /* inside the source */
    struct stamp stamp;
    struct member *member; /* NULL unless it is in an archive */

    /* Another edit just now might leave its stamp as it is. But the watches would hear of that
     * edit, so a read need not wait for the stamp to age. */
    bool is_fresh_but_heard;
};

enum entry_kind {
    ENTRY_NONE,
    ENTRY_FILE,
    ENTRY_FOLDER
};

/* One thing in a folder. */
struct entry {
    const char *name; /* its last part, without a NUL at the end */
    size_t length;
    enum entry_kind kind;
    bool is_loop; /* a link has made this folder one of those that hold it */
};

/* Returns false if memory ran out. */
typedef bool (*entry_visitor)(void *context, const struct entry *);

/* NULL if memory ran out. */
struct vfs *vfs_new(void);
void vfs_free(struct vfs *vfs);

/* Mounting takes two steps, so that a caller can look inside first and back out unnoticed.
 * This one opens a folder or an archive and returns its id, or 0. Ids never repeat. */
uint64_t vfs_open(struct vfs *vfs, const char *path, const struct opening *opening,
                  struct error *error);

/* Puts an opened mount just below the mount `below`, or for 0 on top, showing its folder `root` as
 * the folder `at`. One that is attached already keeps its place in the stack. */
bool vfs_attach(struct vfs *vfs, uint64_t id, const char *at, const char *root, uint64_t below,
                struct error *error);

/* Gives an attached mount another such place. */
void vfs_move(struct vfs *vfs, uint64_t id, uint64_t below);

/* Fills in at most `most` ids of the attached mounts, from the bottom. Returns how many there are.
 */
size_t vfs_order(const struct vfs *vfs, uint64_t *ids, size_t most);

/* From now on, what is attached goes below this mount. */
void vfs_keep_on_top(struct vfs *vfs, uint64_t id);

/* The source of a mount, attached or not. NULL for an unknown id. */
const struct source *vfs_source(const struct vfs *vfs, uint64_t id);

/* The stamp that a mount's archive had on disk when it was opened. Zero for a folder. */
struct stamp vfs_archive_stamp(const struct vfs *vfs, uint64_t id);

/* Removes a mount, attached or not. Does nothing for an unknown id. */
void vfs_close(struct vfs *vfs, uint64_t id);

/* Visits what a folder holds in the mount `id`, or for 0 in every attached one, so that a name may
 * come more than once. A folder that is not there is empty. */
bool vfs_list(struct vfs *vfs, uint64_t id, const char *folder, entry_visitor visit, void *context,
              struct error *error);

/* Like vfs_find, in the mount `id`, or for 0 in every attached one. */
bool vfs_find_in(struct vfs *vfs, uint64_t id, const char *name, struct file *file,
                 struct error *error);

/* Fails with `not_found`, or with `invalid` if two files match that differ only in letter case. */
bool vfs_find(struct vfs *vfs, const char *name, struct file *file, struct error *error);

/* Reads the whole file, on any thread. Past `max_bytes` it fails with `limit`. */
bool file_read(const struct file *file, size_t max_bytes, struct pool *pool, struct buffer *bytes,
               struct error *error);

/* Reads the first `count` bytes, or all if there are fewer. A checksum is only verified by a read
 * that reaches the end. The start of an image that a pack has compiled may end at its pixels. */
bool file_read_start(const struct file *file, size_t count, size_t max_bytes, struct buffer *bytes,
                     struct error *error);

/* Adds a cache key, which two files share only if they have the same name and the same bytes. */
void file_spell_identity(struct text *out, const struct file *file);

/* Whether the bytes that were just read may be cached under that key. They may not if the file was
 * replaced between finding and reading, or might still change under the same stamp. Any thread. */
bool file_is_as_found(const struct file *file);

/* The same, for a result that is forgotten when a watch hears of a change to the file. */
bool file_has_same_stamp(const struct file *file);

/* Puts the file's name, and its archive's, in front of a failure's cause. Returns false. */
bool fail_in_file(const struct file *file, struct error *error);

/* Releases the file and zeroes it. Closing a zeroed file does nothing. */
void file_close(struct file *file);
