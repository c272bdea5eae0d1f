#include "vfs/disk.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MILLISECOND UINT64_C(1000000) /* times here are in nanoseconds */
#define SECOND (1000 * MILLISECOND)
#define LONGEST_TICK (20 * MILLISECOND)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

int64_t slice_read(struct slice *slice, void *bytes, uint64_t count) {
    uint64_t left = slice->position < slice->size ? slice->size - slice->position : 0;
    uint64_t wanted = count < left ? count : left;
    uint64_t done = 0;
    if (slice->memory.bytes && wanted > 0) {
        memcpy(bytes, slice->memory.bytes + slice->start + slice->position, wanted);
        done = wanted;
    }
    while (done < wanted) {
        ssize_t got = pread(slice->descriptor, (char *)bytes + done, wanted - done,
                            (off_t)(slice->start + slice->position + done));
        if (got > 0)
            done += (uint64_t)got;
        else if (got == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    slice->position += done;
    return (int64_t)done;
}

void slice_close(struct slice *slice) {
    if (slice->memory.bytes)
        buffer_release(&slice->memory);
    else
        close(slice->descriptor);
}

int disk_open(int folder, const char *path, int flags, struct stat *info, struct error *error) {
    int descriptor = openat(folder, path, flags | O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, info) != 0)
        fail_with_errno(error, errno);
    else if (!S_ISREG(info->st_mode))
        fail(error, ERROR_INVALID, "not a regular file");
    else
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t time_on(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return nanoseconds(time);
}

struct stamp disk_stamp(const struct stat *info) {
    uint64_t inode = hash_mix(hash_mix(0, (uint64_t)info->st_dev), info->st_ino);
    return (struct stamp){
        .size = (uint64_t)info->st_size,
        .modified = nanoseconds(info->st_ctim),
        .identity = S_ISDIR(info->st_mode) ? inode : hash_mix(inode, nanoseconds(info->st_mtim)),
    };
}

bool stamps_equal(struct stamp a, struct stamp b) {
    return a.mount == b.mount && a.size == b.size && a.modified == b.modified &&
           a.identity == b.identity;
}

uint64_t stamp_digest(struct stamp stamp) {
    return hash_mix(hash_mix(hash_mix(hash_mix(0, stamp.mount), stamp.size), stamp.modified),
                    stamp.identity);
}

/* No change from now on gets an earlier time than this. */
static uint64_t file_clock(void) {
#ifdef CLOCK_REALTIME_COARSE
    return time_on(CLOCK_REALTIME_COARSE);
#else
    return time_on(CLOCK_REALTIME) - MILLISECOND;
#endif
}

static bool is_in_this_tick(struct stamp stamp) {
    return stamp.modified - file_clock() < LONGEST_TICK; /* an older one wraps around */
}

bool disk_stamp_is_fresh(struct stamp stamp) {
    bool counts_seconds = stamp.modified % SECOND == 0;
    return is_in_this_tick(stamp) || (counts_seconds && file_clock() - stamp.modified < 2 * SECOND);
}

void disk_let_stamp_age(struct stamp stamp) {
    while (is_in_this_tick(stamp))
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND / 4}, NULL);
}

bool fail_with_errno(struct error *error, int number) {
    if (number == ENOMEM)
        return fail_out_of_memory(error);
    if (number == ENOENT || number == ENOTDIR)
        return fail(error, ERROR_NOT_FOUND, "no such file or folder");
    return fail(error, ERROR_IO, "%s", strerror(number));
}
