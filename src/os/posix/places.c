/* The functions of files.h that take a place. */
#include "os/posix/native.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* A place in the form that the *at system calls take. */
struct way {
    struct os_file parent; /* not open if `rest` is the whole path */
    const char *rest;
    char chars[PATH_MAX];
};

static int start_of(const struct way *way) {
    return os_is_open(way->parent) ? (int)way->parent.handle : AT_FDCWD;
}

/* Opens each folder on the way by itself, since O_NOFOLLOW guards only the last part of a path. */
static bool descend_without_links(struct way *way, const char *folder, char *name) {
    bool ok = open_at(AT_FDCWD, folder, O_RDONLY | O_DIRECTORY, 0, &way->parent);
    for (char *slash; ok && (slash = strchr(name, '/')); name = slash + 1) {
        *slash = '\0';
        struct os_file above = way->parent;
        ok = open_at((int)above.handle, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0, &way->parent);
        os_close(&above);
    }
    way->rest = *name ? name : ".";
    return ok;
}

/* The caller closes the way's parent. */
static bool reach(struct way *way, const struct os_place *place) {
    way->parent = OS_NO_FILE;
    way->rest = way->chars;
    if (snprintf(way->chars, PATH_MAX, "%s/%s", place->folder, place->name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    char *name = way->chars + strlen(place->folder) + 1;
    return !place->is_contained || descend_without_links(way, place->folder, name);
}

bool os_inspect_in(const struct os_place *place, struct os_info *info) {
    struct way way;
    int flags = place->is_contained ? AT_SYMLINK_NOFOLLOW : 0;
    bool ok = reach(&way, place) && inspect_at(start_of(&way), way.rest, flags, info);
    os_close(&way.parent);
    return ok;
}

static bool open_in(const struct os_place *place, int flags, struct os_file *file) {
    struct way way;
    flags |= O_RDONLY | (place->is_contained ? O_NOFOLLOW : 0);
    *file = OS_NO_FILE;
    bool ok = reach(&way, place) && open_at(start_of(&way), way.rest, flags, 0, file);
    os_close(&way.parent);
    return ok;
}

bool os_open_in(const struct os_place *place, struct os_file *file) {
    return open_in(place, O_NONBLOCK, file);
}

bool os_list(const struct os_place *place, os_visitor visit, void *context) {
    struct os_file folder;
    DIR *listing = open_in(place, O_DIRECTORY, &folder) ? fdopendir((int)folder.handle) : NULL;
    if (!listing) {
        os_close(&folder);
        return false;
    }
    const struct dirent *item;
    do {
        errno = 0;
        item = readdir(listing);
    } while (item && (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0 ||
                      visit(context, item->d_name, item->d_type == DT_REG)));
    int cause = item ? 0 : errno;
    closedir(listing);
    errno = cause;
    return cause == 0;
}
