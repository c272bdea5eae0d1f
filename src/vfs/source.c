#include "vfs/source.h"

#include "vfs/archive.h"
#include "vfs/disk.h"
#include "vfs/folder.h"
#include "vfs/name.h"
#include "vfs/pack/pack.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LFS_POINTER = 1024
};

/* PhysFS checks no CRC, so it never gets a file that it would take for a zip. */
static struct source *open_zip_or_other(struct slice file, struct error *error) {
    uint8_t head[LONGEST_LFS_POINTER + 1];
    struct slice start = file;
    int64_t size = slice_read(&start, head, sizeof head);
    if (size < 0) {
        fail_with_errno(error, errno);
        return NULL;
    }
    struct source *source = zip_archive_open(file, error);
    bool has_no_ending = !source && error->code == ERROR_NOT_FOUND;
    if (source || !(has_no_ending || error->code == ERROR_INVALID))
        return source;
    if (!has_no_ending || (size >= 4 && memcmp(head, "PK\3\4", 4) == 0)) {
        fail(error, ERROR_INVALID, "the zip is damaged or cut off (%s)", error_message(error));
        return NULL;
    }
    error_clear(error);
    source = physfs_archive_open(file, error);
    if (error->code == ERROR_INVALID && refuse_lfs_pointer(head, (size_t)size, error))
        fail(error, ERROR_INVALID, "not an archive in a known format, or a damaged one");
    return source;
}

/* Takes over the slice, after a failure too. */
static struct source *open_slice(struct slice file, const struct opening *opening,
                                 struct error *error) {
    struct source *source = NULL;
    if (file.size == 0)
        fail(error, ERROR_INVALID, "the file is empty");
    else
        source = pack_open(file, opening, error);
    if (!source && !error->code)
        source = open_zip_or_other(file, error);
    if (!source)
        slice_close(&file);
    return source;
}

static struct source *open_archive(const char *location, const struct opening *opening,
                                   struct error *error) {
    struct slice file;
    return slice_open(&file, location, error) ? open_slice(file, opening, error) : NULL;
}

/* Gives a source that was just opened its first reference, and its location. Accepts NULL. */
static struct source *locate(struct source *source, const char *location, struct error *error) {
    if (!source)
        return NULL;
    atomic_init(&source->references, 1);
    source->location = string_copy(location, strlen(location));
    if (source->location)
        return source;
    source_release(source);
    fail_out_of_memory(error);
    return NULL;
}

struct source *source_open(const char *location, const struct opening *opening,
                           struct error *error) {
    struct os_info info;
    if (!os_inspect(location, &info)) {
        fail_with_errno(error, errno);
        return NULL;
    }
    struct source *source = info.kind == OS_FOLDER ? folder_open(opening->contained, error)
                                                   : open_archive(location, opening, error);
    return locate(source, location, error);
}

struct source *source_open_inner(const char *label, struct slice slice,
                                 const struct opening *opening, struct error *error) {
    struct source *source = open_slice(slice, opening, error);
    if (source)
        source->is_inner = true;
    return locate(source, label, error);
}

struct source *source_retain(struct source *source) {
    atomic_fetch_add(&source->references, 1);
    return source;
}

void source_release(struct source *source) {
    if (source && atomic_fetch_sub(&source->references, 1) == 1) {
        free(source->location);
        source->type->close(source);
    }
}

void source_locate(const struct source *source, const char *path, struct text *out) {
    text_add_bytes(out, source->location, strlen(source->location));
    name_append(out, path, source->type->is_live ? strlen(path) : 0);
}

bool fail_over_limit(struct error *error, uint64_t size, size_t max_bytes) {
    return fail(error, ERROR_LIMIT, "its %" PRIu64 " bytes are over limits.file_bytes (%zu)", size,
                max_bytes);
}

bool reading_begin(const struct reading *reading, uint64_t size, struct error *error) {
    size_t wanted = size < reading->count ? (size_t)size : reading->count;
    if (wanted > reading->max_bytes)
        return fail_over_limit(error, size, reading->max_bytes);
    return buffer_take(reading->bytes, reading->pool, wanted) || fail_out_of_memory(error);
}

bool refuse_lfs_pointer(const uint8_t *bytes, size_t size, struct error *error) {
    static const char start[] = "version https://git-lfs.github.com/spec/";
    if (size < sizeof start || size > LONGEST_LFS_POINTER ||
        memcmp(bytes, start, sizeof start - 1) != 0)
        return true;
    return fail(error, ERROR_INVALID, "a Git LFS pointer, not the file itself; run `git lfs pull`");
}
