/* Files and folders, by their paths.
 *
 * On Windows a path may have a drive letter or a share, either kind of slash, and any length. One
 * that names a device, such as `NUL`, or a stream, such as `a.txt:b`, fails with EINVAL. Nothing
 * here keeps another program from saving, replacing or deleting a file, but for os_open_locked. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum os_kind {
    OS_OTHER, /* a pipe, a device, or a link that may not be followed */
    OS_FILE,
    OS_FOLDER,
};

struct os_info {
    enum os_kind kind;
    uint64_t size;
    uint64_t device, number; /* as a rule, another file in its place has others */

    /* In nanoseconds since 1970. A program can set `written`, and only on Windows `changed`. */
    uint64_t written, changed;
};

/* A path below a folder. It comes from data, so what the system would take for anything but a file
 * of that very name counts as missing. */
struct os_place {
    const char *folder;
    const char *name;  /* has `/` between parts, none of which is `..`; "" is the folder itself */
    bool is_contained; /* no link below the folder is followed */
};

/* An open file. Copies of this struct may be used side by side, and one of them is closed. */
struct os_file {
    intptr_t handle;
    struct os_bookmark *bookmark; /* see os_let_go */
};

#define OS_NO_FILE ((struct os_file){-1, NULL})

static inline bool os_is_open(struct os_file file) {
    return file.handle != -1 || file.bookmark;
}

/* The words for an errno. */
const char *os_describe(int number);

/* Both return a string for the caller to free, with `/` between parts, or NULL. The first only
 * makes the path independent of the working folder. The second follows every link. */
char *os_absolute_path(const char *path);
char *os_real_path(const char *path);

bool os_inspect(const char *path, struct os_info *info);
bool os_inspect_in(const struct os_place *place, struct os_info *info);
bool os_inspect_open(struct os_file file, struct os_info *info);

/* Like os_inspect, but `device` and `number` are sure to tell the file from every other. */
bool os_identify(const char *path, struct os_info *info);

/* Visits the names in a folder, without `.` and `..`. Where `is_file` is false, only os_inspect_in
 * can tell what the name is. The listing stops, and succeeds, once a visit returns false. */
typedef bool (*os_visitor)(void *context, const char *name, bool is_file);
bool os_list(const struct os_place *place, os_visitor visit, void *context);

/* Makes a folder and those above it. What goes wrong shows when a file is made there. */
void os_make_folders(const char *path);

/* These open for reading, and never block on a pipe. */
bool os_open(const char *path, struct os_file *file);
bool os_open_in(const struct os_place *place, struct os_file *file);

/* For reading from start to end what may be a pipe. NULL on failure. */
FILE *os_open_stream(const char *path);

/* For a file that stays open for long. On Windows nobody can replace an open file, so there it is
 * closed, and opened again for each use. That fails with ESTALE once its path leads elsewhere. */
bool os_let_go(struct os_file *file, const char *path);

/* These open for reading and appending. The first makes a file that goes when it is closed. The
 * second makes the file if need be, and fails with EBUSY while somebody else has it this way. */
bool os_open_temporary(struct os_file *file);
bool os_open_locked(const char *path, struct os_file *file);

/* Returns how many bytes it read, fewer than `count` only at the end, or -1. */
int64_t os_read(struct os_file file, uint64_t offset, void *bytes, uint64_t count);
bool os_append(struct os_file file, const void *bytes, size_t count);
bool os_truncate(struct os_file file, uint64_t size);

/* Flushes the open file at `from` to the disk, and puts it in the place of `to` in one step. */
bool os_replace(struct os_file file, const char *from, const char *to);
void os_remove(const char *path);

/* Leaves errno as it is. Accepts OS_NO_FILE, which is what the file becomes. */
void os_close(struct os_file *file);

#ifdef _WIN32
#include <errno.h>
#ifndef ESTALE
#define ESTALE 1000
#endif
#endif
