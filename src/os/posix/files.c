#include "os/posix/native.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* macOS refuses to move more than this in one call. */
static size_t at_once(uint64_t count) {
    return count < INT_MAX ? (size_t)count : INT_MAX;
}

const char *os_describe(int number) {
    return strerror(number);
}

char *os_absolute_path(const char *path) {
    char working[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(working, sizeof working))
        return NULL;
    size_t size = strlen(working) + strlen(path) + sizeof "/";
    char *absolute = malloc(size);
    if (!absolute)
        return NULL;
    int length = snprintf(absolute, size, "%s%s%s", working, *working ? "/" : "", path);
    while (length > 1 && absolute[length - 1] == '/')
        absolute[--length] = '\0';
    return absolute;
}

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static struct os_info info_of(const struct stat *status) {
    return (struct os_info){
        .kind = S_ISREG(status->st_mode)   ? OS_FILE
                : S_ISDIR(status->st_mode) ? OS_FOLDER
                                           : OS_OTHER,
        .size = (uint64_t)status->st_size,
        .device = (uint64_t)status->st_dev,
        .number = status->st_ino,
        .written = nanoseconds(status->st_mtim),
        .changed = nanoseconds(status->st_ctim),
    };
}

bool inspect_at(int folder, const char *path, int flags, struct os_info *info) {
    struct stat status;
    if (fstatat(folder, path, &status, flags) != 0)
        return false;
    *info = info_of(&status);
    return true;
}

bool os_inspect(const char *path, struct os_info *info) {
    return inspect_at(AT_FDCWD, path, 0, info);
}

bool os_identify(const char *path, struct os_info *info) {
    return os_inspect(path, info);
}

bool os_inspect_open(struct os_file file, struct os_info *info) {
    struct stat status;
    if (fstat((int)file.handle, &status) != 0)
        return false;
    *info = info_of(&status);
    return true;
}

void os_make_folders(const char *path) {
    char way[PATH_MAX];
    if (snprintf(way, sizeof way, "%s/", path) >= PATH_MAX)
        return;
    for (char *slash = way; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(way, 0777);
        *slash = '/';
    }
}

bool open_at(int folder, const char *path, int flags, mode_t mode, struct os_file *file) {
    *file = (struct os_file){openat(folder, path, flags | O_CLOEXEC | O_NOCTTY, mode), NULL};
    return os_is_open(*file);
}

bool os_open(const char *path, struct os_file *file) {
    return open_at(AT_FDCWD, path, O_RDONLY | O_NONBLOCK, 0, file);
}

FILE *os_open_stream(const char *path) {
    return fopen(path, "rb");
}

bool os_let_go(struct os_file *file, const char *path) {
    (void)file, (void)path;
    return true;
}

bool os_open_temporary(struct os_file *file) {
    FILE *stream = tmpfile();
    *file = (struct os_file){stream ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : -1, NULL};
    if (stream)
        (void)fclose(stream);
    return os_is_open(*file);
}

/* Whoever had the lock before may have renamed or removed the file. */
static bool is_still_at(struct os_file file, const char *path) {
    struct os_info opened, named;
    return os_inspect_open(file, &opened) && os_inspect(path, &named) &&
           opened.number == named.number;
}

bool os_open_locked(const char *path, struct os_file *file) {
    if (!open_at(AT_FDCWD, path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW, 0666, file))
        return false;
    bool is_locked = flock((int)file->handle, LOCK_EX | LOCK_NB) == 0;
    if (is_locked && is_still_at(*file, path))
        return true;
    errno = is_locked || errno == EWOULDBLOCK ? EBUSY : errno;
    os_close(file);
    return false;
}

int64_t os_read(struct os_file file, uint64_t offset, void *bytes, uint64_t count) {
    uint64_t done = 0;
    while (done < count) {
        ssize_t got = pread((int)file.handle, (char *)bytes + done, at_once(count - done),
                            (off_t)(offset + done));
        if (got > 0)
            done += (uint64_t)got;
        else if (got == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    return (int64_t)done;
}

bool os_append(struct os_file file, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t written =
            write((int)file.handle, (const char *)bytes + done, at_once(count - done));
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool os_truncate(struct os_file file, uint64_t size) {
    return ftruncate((int)file.handle, (off_t)size) == 0 &&
           lseek((int)file.handle, 0, SEEK_END) >= 0;
}

bool open_folder_of(const char *path, int flags, mode_t mode, struct os_file *file) {
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX] = ".";
    if (slash)
        (void)snprintf(folder, sizeof folder, "%.*s/", (int)(slash - path), path);
    return open_at(AT_FDCWD, folder, flags, mode, file);
}

void flush_folder_of(const char *path) {
    struct os_file folder;
    if (open_folder_of(path, O_RDONLY | O_DIRECTORY, 0, &folder))
        fsync((int)folder.handle);
    os_close(&folder);
}

bool os_replace(struct os_file file, const char *from, const char *to) {
    if (fsync((int)file.handle) != 0 || rename(from, to) != 0)
        return false;
    flush_folder_of(to);
    return true;
}

void os_remove(const char *path) {
    unlink(path);
}

void os_close(struct os_file *file) {
    int number = errno;
    if (os_is_open(*file))
        close((int)file->handle);
    *file = OS_NO_FILE;
    errno = number;
}
