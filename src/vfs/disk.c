#include "vfs/disk.h"

#include "base/hash.h"
#include "os/clock.h"

#include <errno.h>
#include <string.h>

#define MILLISECOND UINT64_C(1000000) /* times here are in nanoseconds */
#define SECOND (1000 * MILLISECOND)
#define LONGEST_TICK (40 * MILLISECOND)

int64_t slice_read(struct slice *slice, void *bytes, uint64_t count) {
    uint64_t left = slice->position < slice->size ? slice->size - slice->position : 0;
    uint64_t wanted = count < left ? count : left, offset = slice->start + slice->position;
    int64_t got = (int64_t)wanted;
    if (wanted > 0 && slice->memory.bytes)
        memcpy(bytes, slice->memory.bytes + offset, wanted);
    else if (wanted > 0)
        got = os_read(slice->file, offset, bytes, wanted);
    slice->position += got > 0 ? (uint64_t)got : 0;
    return got;
}

void slice_close(struct slice *slice) {
    if (slice->memory.bytes)
        buffer_release(&slice->memory);
    else
        os_close(&slice->file);
}

/* Closes the file unless it is a regular one. */
static bool measure(struct slice *slice, struct error *error) {
    struct os_info info;
    if (!os_is_open(slice->file) || !os_inspect_open(slice->file, &info)) {
        fail_with_errno(error, errno);
    } else if (info.kind != OS_FILE) {
        fail(error, ERROR_INVALID, "not a regular file");
    } else {
        slice->size = info.size;
        return true;
    }
    os_close(&slice->file);
    return false;
}

bool slice_open_in(struct slice *slice, const struct os_place *place, struct error *error) {
    *slice = (struct slice){0};
    os_open_in(place, &slice->file);
    return measure(slice, error);
}

bool slice_open(struct slice *slice, const char *path, struct error *error) {
    *slice = (struct slice){0};
    os_open(path, &slice->file);
    if (!measure(slice, error))
        return false;
    if (os_let_go(&slice->file, path))
        return true;
    os_close(&slice->file);
    return fail_with_errno(error, errno);
}

struct stamp disk_stamp(const struct os_info *info) {
    uint64_t file = hash_mix(hash_mix(0, info->device), info->number);
    return (struct stamp){
        .size = info->size,
        .modified = info->changed,
        .identity = info->kind == OS_FOLDER ? file : hash_mix(file, info->written),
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

static bool is_in_this_tick(struct stamp stamp) {
    return stamp.modified - clock_of_files() < LONGEST_TICK; /* an older one wraps around */
}

bool disk_stamp_is_fresh(struct stamp stamp) {
    bool counts_seconds = stamp.modified % SECOND == 0;
    return is_in_this_tick(stamp) ||
           (counts_seconds && clock_of_files() - stamp.modified < 2 * SECOND);
}

void disk_let_stamp_age(struct stamp stamp) {
    while (is_in_this_tick(stamp))
        clock_nap(0.00025);
}

bool fail_with_errno(struct error *error, int number) {
    if (number == ENOMEM)
        return fail_out_of_memory(error);
    if (number == ENOENT || number == ENOTDIR)
        return fail(error, ERROR_NOT_FOUND, "no such file or folder");
    return fail(error, ERROR_IO, "%s", os_describe(number));
}
