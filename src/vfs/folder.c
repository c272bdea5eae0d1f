/* Folders, through POSIX calls. PhysFS follows links only by a setting for the whole process,
 * refuses `:` in names, and gives times in whole seconds, too coarse to notice a quick edit. */
#include "vfs/folder.h"

#include "vfs/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct folder {
    struct source source;
    bool contained;
};

/* A path in the form that the *at system calls take. */
struct place {
    int parent;
    const char *rest;
    char chars[PATH_MAX];
};

static bool is_contained(const struct source *source) {
    return ((const struct folder *)source)->contained;
}

static bool means_absent(int number) {
    return number == ENOENT || number == ENOTDIR || number == ELOOP || number == ENAMETOOLONG ||
           number == EACCES;
}

static void leave(const struct place *place) {
    int number = errno;
    if (place->parent >= 0)
        close(place->parent);
    errno = number;
}

/* Opens each folder on the way by itself, since O_NOFOLLOW guards only the last part of a path. */
static bool descend_without_links(struct place *place, const char *location, char *path) {
    place->parent = open(location, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (char *slash; place->parent >= 0 && (slash = strchr(path, '/')); path = slash + 1) {
        *slash = '\0';
        int child = openat(place->parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        leave(place);
        place->parent = child;
    }
    place->rest = *path ? path : ".";
    return place->parent >= 0;
}

/* Sets errno on failure. The caller must call `leave`, after a failure too. */
static bool reach(struct place *place, const struct source *source, const char *path) {
    place->parent = AT_FDCWD;
    place->rest = place->chars;
    if (snprintf(place->chars, PATH_MAX, "%s/%s", source->location, path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    char *inside = place->chars + strlen(source->location) + 1;
    return !is_contained(source) || descend_without_links(place, source->location, inside);
}

/* Pipes, devices and links that may not be followed count as absent. */
static bool status_at(const struct source *source, int parent, const char *path,
                      struct status *status, struct error *error) {
    struct stat info;
    if (fstatat(parent, path, &info, is_contained(source) ? AT_SYMLINK_NOFOLLOW : 0) != 0)
        return means_absent(errno) || fail_with_errno(error, errno);
    if (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
        *status =
            (struct status){S_ISDIR(info.st_mode) ? ENTRY_FOLDER : ENTRY_FILE, disk_stamp(&info)};
    return true;
}

static bool folder_stamp(struct source *source, const char *path, struct status *status,
                         struct error *error) {
    *status = (struct status){0};
    struct place place;
    bool ok = reach(&place, source, path)
                  ? status_at(source, place.parent, place.rest, status, error)
                  : means_absent(errno) || fail_with_errno(error, errno);
    leave(&place);
    return ok;
}

static DIR *open_listing(const struct source *source, const char *path) {
    struct place place;
    int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_contained(source) ? O_NOFOLLOW : 0);
    int descriptor = reach(&place, source, path) ? openat(place.parent, place.rest, flags) : -1;
    leave(&place);
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!listing)
        leave(&(struct place){.parent = descriptor});
    return listing;
}

static bool can_be_named(const char *part) {
    return strcmp(part, ".") != 0 && strcmp(part, "..") != 0 && !strpbrk(part, "\\|");
}

/* Whether the folder with this stamp is `path`, or one of those above it in the source. */
static bool is_on_the_way(const struct source *source, const char *path, struct stamp folder) {
    char full[PATH_MAX];
    (void)snprintf(full, sizeof full, "%s/%s/", source->location, path);
    for (char *slash; (slash = strrchr(full + strlen(source->location), '/'));) {
        *slash = '\0';
        struct stat info;
        if (stat(full, &info) == 0 && disk_stamp(&info).identity == folder.identity)
            return true;
    }
    return false;
}

/* Without `with_kinds` it visits every name, and asks nothing about any. */
static bool list(struct source *source, const char *path, bool with_kinds, entry_visitor visit,
                 void *context, struct error *error) {
    DIR *listing = open_listing(source, path);
    if (!listing)
        return means_absent(errno) || fail_with_errno(error, errno);
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        if (!item) {
            ok = errno == 0 || fail_with_errno(error, errno);
            break;
        }
        if (!can_be_named(item->d_name))
            continue;
        struct status status = {.kind =
                                    with_kinds && item->d_type == DT_REG ? ENTRY_FILE : ENTRY_NONE};
        if (with_kinds && status.kind == ENTRY_NONE)
            ok = status_at(source, dirfd(listing), item->d_name, &status, error);
        struct entry entry = {item->d_name, strlen(item->d_name), status.kind,
                              status.kind == ENTRY_FOLDER &&
                                  is_on_the_way(source, path, status.stamp)};
        if ((entry.kind != ENTRY_NONE || !with_kinds) && !visit(context, &entry))
            ok = fail_out_of_memory(error);
    }
    closedir(listing);
    return ok;
}

static bool folder_list(struct source *source, const char *path, entry_visitor visit, void *context,
                        struct error *error) {
    return list(source, path, true, visit, context, error);
}

bool folder_list_names(struct source *source, const char *path, entry_visitor visit, void *context,
                       struct error *error) {
    return list(source, path, false, visit, context, error);
}

static bool read_open_file(struct slice file, const struct reading *reading, struct error *error) {
    if (!reading_begin(reading, file.size, error))
        return false;
    int64_t got = slice_read(&file, reading->bytes->bytes, reading->bytes->size);
    if (got < 0)
        return fail_with_errno(error, errno);
    return (size_t)got == reading->bytes->size ||
           fail(error, ERROR_IO, "the file shrank while it was being read");
}

static bool folder_read(struct source *source, const char *path, const struct reading *reading,
                        struct error *error) {
    struct place place;
    if (!reach(&place, source, path))
        return fail_with_errno(error, errno);
    struct stat info;
    int flags = is_contained(source) ? O_NOFOLLOW : 0;
    int descriptor = disk_open(place.parent, place.rest, flags, &info, error);
    leave(&place);
    if (descriptor < 0)
        return false;
    struct slice file = {.descriptor = descriptor, .size = (uint64_t)info.st_size};
    bool ok = read_open_file(file, reading, error);
    close(descriptor);
    return ok;
}

static void folder_close(struct source *source) {
    free(source);
}

static const struct source_type folder_type = {
    .list = folder_list,
    .stamp = folder_stamp,
    .read = folder_read,
    .close = folder_close,
    .is_live = true,
};

struct source *folder_open(bool contained, struct error *error) {
    struct folder *folder = malloc(sizeof *folder);
    if (!folder) {
        fail_out_of_memory(error);
        return NULL;
    }
    *folder = (struct folder){.source.type = &folder_type, .contained = contained};
    return &folder->source;
}
