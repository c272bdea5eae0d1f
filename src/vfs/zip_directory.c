#include "vfs/zip_directory.h"

#include "base/list.h"
#include "vfs/zip_records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A comment, or a zip that is stored in this one, may hold others than the true one. */
    MOST_ENDINGS_TRIED = 16,
    UNIX_FOLDER = 004,
    UNIX_LINK = 012,
};

/* What the records at the end say of the directory. */
struct ending {
    uint64_t count, size, offset;
    uint64_t prefix; /* how many bytes, such as a program's, seem to come before the zip */
};

static bool has_signature(const uint8_t *record, const char *signature) {
    return memcmp(record, signature, SIGNATURE_SIZE) == 0;
}

/* The directory lies just before these records, which say where it lay without the prefix. */
static struct ending read_ending(const uint8_t *tail, size_t at, uint64_t tail_start) {
    const uint8_t *end = tail + at;
    struct ending ending = {little_endian(end + 10, 2), little_endian(end + 12, 4),
                            little_endian(end + 16, 4), 0};
    if (at >= END64_SIZE + LOCATOR_SIZE && has_signature(end - LOCATOR_SIZE, LOCATOR_SIGNATURE)) {
        uint64_t located = little_endian(end - LOCATOR_SIZE + 8, 8) - tail_start;
        at -= END64_SIZE + LOCATOR_SIZE;
        if (!has_signature(tail + at, END64_SIGNATURE) && located < at) /* it may be longer */
            at = located;
        end = tail + at;
        ending = (struct ending){little_endian(end + 32, 8), little_endian(end + 40, 8),
                                 little_endian(end + 48, 8), 0};
    }
    uint64_t expected = ending.offset + ending.size;
    ending.prefix = tail_start + at > expected ? tail_start + at - expected : 0;
    return ending;
}

static bool fail_damaged(struct error *error) {
    return fail(error, ERROR_INVALID, "the zip's directory is damaged");
}

static bool read_at(struct slice file, uint64_t offset, void *bytes, uint64_t size,
                    struct error *error) {
    file.position = offset;
    int64_t got = slice_read(&file, bytes, size);
    if (got < 0)
        return fail_with_errno(error, errno);
    return (uint64_t)got == size || fail(error, ERROR_INVALID, "the zip is cut off");
}

struct cursor zip_entry_extra(const struct zip_entry *entry, uint64_t kind) {
    const uint8_t *start = (const uint8_t *)entry->by_name.key + entry->by_name.length;
    for (struct cursor extras = {start, entry->extras_size, false}; !extras.ran_out;) {
        uint64_t own_kind = take_number(&extras, 2), size = take_number(&extras, 2);
        const uint8_t *field = take_bytes(&extras, size);
        if (field && own_kind == kind)
            return (struct cursor){field, size, false};
    }
    return (struct cursor){0};
}

static void widen(struct zip_entry *entry) {
    struct cursor field = zip_entry_extra(entry, ZIP64_EXTRA);
    uint64_t *numbers[] = {&entry->size, &entry->stored_size, &entry->offset};
    for (int i = 0; i < 3 && field.at; i++)
        if (*numbers[i] == UINT32_MAX)
            *numbers[i] = take_number(&field, 8);
}

static bool take_entry(struct cursor *records, struct zip_entry *entry) {
    const uint8_t *record = take_bytes(records, CENTRAL_SIZE);
    if (!record || !has_signature(record, CENTRAL_SIGNATURE))
        return false;
    size_t length = little_endian(record + 28, 2), extras_size = little_endian(record + 30, 2);
    if (!take_bytes(records, length + extras_size + little_endian(record + 32, 2)))
        return false;
    int unix_kind = record[5] == MADE_ON_UNIX >> 8 ? record[41] >> 4 : 0;
    *entry = (struct zip_entry){
        .by_name = {.key = (const char *)record + CENTRAL_SIZE, .length = length},
        .extras_size = (uint16_t)extras_size,
        .is_encrypted = record[8] & FLAG_ENCRYPTED,
        .is_special = unix_kind == UNIX_FOLDER || unix_kind == UNIX_LINK,
        .method = (uint16_t)little_endian(record + 10, 2),
        .crc = (uint32_t)little_endian(record + 16, 4),
        .stored_size = little_endian(record + 20, 4),
        .size = little_endian(record + 24, 4),
        .offset = little_endian(record + 42, 4),
    };
    widen(entry);
    return true;
}

/* There may be more entries than the ending counts, since some archivers let that number wrap. */
static bool read_entries(struct zip_directory *directory, struct slice file, struct ending ending,
                         struct error *error) {
    zip_directory_clear(directory);
    error_clear(error);
    file.start += ending.prefix;
    file.size -= ending.prefix;
    directory->file = file;
    if (ending.offset > file.size || ending.size > file.size - ending.offset)
        return fail_damaged(error);
    directory->entries = calloc(ending.size / CENTRAL_SIZE + 1, sizeof *directory->entries);
    if (!directory->entries || !buffer_take(&directory->records, NULL, ending.size))
        return fail_out_of_memory(error);
    if (!read_at(file, ending.offset, directory->records.bytes, ending.size, error))
        return false;
    struct cursor records = {.at = directory->records.bytes, .left = directory->records.size};
    for (struct zip_entry *entry = directory->entries; take_entry(&records, entry); entry++) {
        struct map_entry *name = &entry->by_name;
        if (!map_find(&directory->names, name->key, name->length) &&
            !map_add(&directory->names, name, name->key, name->length))
            return fail_out_of_memory(error);
        directory->count++;
    }
    return directory->count >= ending.count || fail_damaged(error);
}

/* A comment may hold another zip, so a zip that begins with the file is looked for first. Only the
 * last ending may be that of a zip behind a prefix: an earlier one would belong to a zip that is
 * stored in a damaged one. */
bool zip_directory_read(struct zip_directory *directory, struct slice file, struct error *error) {
    uint8_t tail[END64_SIZE + LOCATOR_SIZE + END_SIZE + LONGEST_COMMENT];
    uint64_t tail_start = file.size > sizeof tail ? file.size - sizeof tail : 0;
    int64_t size = (int64_t)(file.size - tail_start);
    if (!read_at(file, tail_start, tail, (uint64_t)size, error))
        return false;
    int tried = 0;
    struct ending last = {0};
    for (int64_t at = size - END_SIZE; at >= 0 && tried < MOST_ENDINGS_TRIED; at--) {
        if (!has_signature(tail + at, END_SIGNATURE))
            continue;
        struct ending ending = read_ending(tail, (size_t)at, tail_start);
        if (tried++ == 0)
            last = ending;
        if (ending.count == 0 && ending.size == 0)
            continue;
        ending.prefix = 0;
        if (read_entries(directory, file, ending, error))
            return true;
        if (error->code != ERROR_INVALID)
            return false;
    }
    return tried > 0 ? read_entries(directory, file, last, error)
                     : fail(error, ERROR_NOT_FOUND, "the zip's directory is missing");
}

void zip_directory_clear(struct zip_directory *directory) {
    map_clear(&directory->names, NULL);
    free(directory->entries);
    buffer_release(&directory->records);
    *directory = (struct zip_directory){0};
}

struct zip_entry *zip_directory_find(const struct zip_directory *directory, const char *name,
                                     size_t length) {
    struct map_entry *entry = map_find(&directory->names, name, length);
    return entry ? CONTAINER_OF(entry, struct zip_entry, by_name) : NULL;
}

bool zip_directory_locate(const struct zip_directory *directory, const struct zip_entry *entry,
                          uint64_t *start, struct error *error) {
    uint8_t local[LOCAL_SIZE];
    if (!read_at(directory->file, entry->offset, local, sizeof local, error))
        return false;
    *start =
        entry->offset + LOCAL_SIZE + little_endian(local + 26, 2) + little_endian(local + 28, 2);
    return true;
}
