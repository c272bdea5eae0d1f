/* Zips, through libzip. A member's stamp is its size and CRC, so that replacing the archive changes
 * the stamps of only those files that differ. */
#include "base/array.h"
#include "vfs/archive.h"
#include "vfs/zip_directory.h"
#include "vfs/zip_reader.h"
#include "vfs/zip_records.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IDLE_READERS = 32
};

struct zip_archive {
    struct archive archive;
    struct slice file;

    /* A reader serves one thread, so there are as many as have ever read at once. */
    pthread_mutex_t lock;
    zip_t *idle[MOST_IDLE_READERS];
    size_t idle_count;
};

static zip_t *take_reader(struct zip_archive *zip, struct error *error) {
    pthread_mutex_lock(&zip->lock);
    zip_t *reader = zip->idle_count > 0 ? zip->idle[--zip->idle_count] : NULL;
    pthread_mutex_unlock(&zip->lock);
    return reader ? reader : zip_reader_open(zip->file, error);
}

static void return_reader(struct zip_archive *zip, zip_t *reader) {
    pthread_mutex_lock(&zip->lock);
    bool has_room = zip->idle_count < COUNT_OF(zip->idle);
    if (has_room)
        zip->idle[zip->idle_count++] = reader;
    pthread_mutex_unlock(&zip->lock);
    if (!has_room)
        libzip.zip_discard(reader);
}

static struct stamp stamp_of(const zip_stat_t *info) {
    return (struct stamp){.size = info->size, .identity = info->crc};
}

static bool fail_damaged(struct error *error, zip_error_t *cause) {
    fail_with_zip_error(error, cause);
    if (error->code == ERROR_INVALID)
        fail(error, ERROR_INVALID, "the archive entry is damaged (%s)", error_message(error));
    return false;
}

static bool fail_wrong_size(struct error *error, uint64_t size) {
    return fail(error, ERROR_INVALID,
                "the archive entry is damaged (it does not hold the %" PRIu64 " bytes it declares)",
                size);
}

/* Refuses, before memory is taken, what could not be unpacked. */
static bool check_entry(const struct zip_archive *zip, const zip_stat_t *info,
                        struct error *error) {
    if (info->encryption_method != ZIP_EM_NONE)
        return fail(error, ERROR_DENIED, "the archive entry needs a password");
    if (!libzip.zip_compression_method_supported(info->comp_method, 0))
        return fail(error, ERROR_INVALID,
                    "compression method %d is not supported; zip it again with Deflate",
                    info->comp_method);
    bool is_possible =
        info->comp_size <= zip->file.size &&
        (info->comp_method != ZIP_CM_STORE || info->size == info->comp_size) &&
        (info->comp_method != ZIP_CM_DEFLATE || info->size / BEST_DEFLATE_RATIO <= info->comp_size);
    return is_possible || fail_wrong_size(error, info->size);
}

static bool unpack(zip_file_t *entry, uint64_t size, struct buffer *bytes, struct error *error) {
    zip_int64_t got = libzip.zip_fread(entry, bytes->bytes, bytes->size);
    /* libzip compares the CRC only once a read finds the end. */
    uint8_t beyond;
    zip_int64_t extra = got >= 0 && bytes->size == size ? libzip.zip_fread(entry, &beyond, 1) : 0;
    if (got < 0 || extra < 0)
        return fail_damaged(error, libzip.zip_file_get_error(entry));
    return ((size_t)got == bytes->size && extra == 0) || fail_wrong_size(error, size);
}

static bool read_member(const struct zip_archive *zip, zip_t *reader, const struct member *member,
                        const struct reading *reading, struct error *error) {
    zip_stat_t info;
    if (libzip.zip_stat_index(reader, member->number, 0, &info) != 0 ||
        info.size != member->status.stamp.size || info.crc != member->status.stamp.identity)
        return fail(error, ERROR_IO, "the archive was overwritten while it was in use");
    bool is_over_limit = info.size > reading->max_bytes && reading->count > reading->max_bytes;
    if ((!is_over_limit && !check_entry(zip, &info, error)) ||
        !reading_begin(reading, info.size, error))
        return false;
    zip_file_t *entry = libzip.zip_fopen_index(reader, member->number, 0);
    if (!entry)
        return fail_damaged(error, libzip.zip_get_error(reader));
    bool ok = unpack(entry, info.size, reading->bytes, error);
    libzip.zip_fclose(entry);
    return ok;
}

static bool zip_archive_read(struct source *source, const char *path, const struct reading *reading,
                             struct error *error) {
    struct zip_archive *zip = (struct zip_archive *)source;
    zip_t *reader = take_reader(zip, error);
    if (!reader)
        return false;
    bool ok = read_member(zip, reader, archive_member(&zip->archive, path), reading, error);
    return_reader(zip, reader);
    return ok;
}

static void destroy(struct zip_archive *zip) {
    while (zip->idle_count > 0)
        libzip.zip_discard(zip->idle[--zip->idle_count]);
    pthread_mutex_destroy(&zip->lock);
    archive_clear(&zip->archive);
    free(zip);
}

static void zip_archive_close(struct source *source) {
    struct zip_archive *zip = (struct zip_archive *)source;
    slice_close(&zip->file);
    destroy(zip);
}

static const struct source_type zip_type = {
    .list = archive_list,
    .stamp = archive_stamp,
    .read = zip_archive_read,
    .close = zip_archive_close,
};

/* A link's bytes are the path that it points to, which nobody wants as data. */
static bool is_file(zip_t *reader, const zip_stat_t *info) {
    size_t length = strlen(info->name);
    if (length == 0 || info->name[length - 1] == '/' || info->name[length - 1] == '\\')
        return false;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    libzip.zip_file_get_external_attributes(reader, info->index, 0, &system, &attributes);
    mode_t mode = system == ZIP_OPSYS_UNIX ? (mode_t)(attributes >> 16) : 0;
    return !S_ISLNK(mode) && !S_ISDIR(mode);
}

static bool add_members(struct zip_archive *zip, zip_t *reader, struct error *error) {
    zip_int64_t count = libzip.zip_get_num_entries(reader, 0);
    for (zip_int64_t number = 0; number < count; number++) {
        zip_stat_t info;
        if (libzip.zip_stat_index(reader, (zip_uint64_t)number, 0, &info) != 0)
            return fail_with_zip_error(error, libzip.zip_get_error(reader));
        if (is_file(reader, &info) &&
            !archive_add(&zip->archive, info.name, stamp_of(&info), info.index))
            return fail_out_of_memory(error);
    }
    return true;
}

struct source *zip_archive_open(struct slice file, struct error *error) {
    zip_t *reader = zip_reader_open(file, error);
    uint64_t prefix = !reader && error->code == ERROR_INVALID ? zip_prefix_size(file) : 0;
    if (prefix > 0) {
        error_clear(error);
        file.start += prefix;
        file.size -= prefix;
        reader = zip_reader_open(file, error);
    }
    if (!reader)
        return NULL;
    struct zip_archive *zip = calloc(1, sizeof *zip);
    if (!zip || pthread_mutex_init(&zip->lock, NULL) != 0) {
        free(zip);
        libzip.zip_discard(reader);
        fail_out_of_memory(error);
        return NULL;
    }
    zip->archive.source.type = &zip_type;
    zip->file = file;
    zip->idle[zip->idle_count++] = reader;
    if (add_members(zip, reader, error))
        return &zip->archive.source;
    destroy(zip);
    return NULL;
}
