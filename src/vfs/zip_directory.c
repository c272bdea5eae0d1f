#include "vfs/zip_directory.h"

#include "base/binary.h"
#include "base/list.h"
#include "vfs/zip_records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What the records at the end say of the directory. */
struct ending {
    uint64_t count, size, offset;
    uint64_t prefix;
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
        at -= END64_SIZE + LOCATOR_SIZE;
        end = tail + at;
        ending = (struct ending){little_endian(end + 32, 8), little_endian(end + 40, 8),
                                 little_endian(end + 48, 8), 0};
    }
    uint64_t expected = ending.offset + ending.size;
    ending.prefix = tail_start + at > expected ? tail_start + at - expected : 0;
    return ending;
}

static bool fail_damaged(struct error *error) {
    return fail(error, ERROR_INVALID, "the zip's directory is damaged or missing");
}

static bool find_ending(struct slice file, struct ending *ending, struct error *error) {
    uint8_t tail[END64_SIZE + LOCATOR_SIZE + END_SIZE + LONGEST_COMMENT];
    uint64_t tail_start = file.size > sizeof tail ? file.size - sizeof tail : 0;
    file.position = tail_start;
    int64_t size = slice_read(&file, tail, sizeof tail);
    if (size < 0)
        return fail_with_errno(error, errno);
    for (int64_t at = size - END_SIZE; at >= 0; at--) {
        if (has_signature(tail + at, END_SIGNATURE)) {
            *ending = read_ending(tail, (size_t)at, tail_start);
            return true;
        }
    }
    return fail_damaged(error);
}

uint64_t zip_prefix_size(struct slice file) {
    struct ending ending = {0};
    struct error error = {0};
    find_ending(file, &ending, &error);
    error_clear(&error);
    return ending.prefix;
}

static bool read_at(struct slice file, uint64_t offset, void *bytes, uint64_t size,
                    struct error *error) {
    file.position = offset;
    int64_t got = slice_read(&file, bytes, size);
    if (got < 0)
        return fail_with_errno(error, errno);
    return (uint64_t)got == size || fail(error, ERROR_INVALID, "the zip is cut off");
}

static bool fetch(struct slice file, uint64_t offset, uint64_t size, struct pool *pool,
                  struct buffer *bytes, struct error *error) {
    if (offset > file.size || size > file.size - offset)
        return fail_damaged(error);
    if (!buffer_take(bytes, pool, size))
        return fail_out_of_memory(error);
    return read_at(file, offset, bytes->bytes, size, error);
}

static void widen(struct zip_entry *entry, struct cursor extras) {
    while (extras.left > 0 && !extras.ran_out) {
        uint64_t kind = take_number(&extras, 2), size = take_number(&extras, 2);
        struct cursor field = {.at = take_bytes(&extras, size), .left = size};
        uint64_t *numbers[] = {&entry->size, &entry->stored_size, &entry->offset};
        for (int i = 0; i < 3 && field.at && kind == ZIP64_EXTRA; i++)
            if (*numbers[i] == UINT32_MAX)
                *numbers[i] = take_number(&field, 8);
    }
}

static bool add_entry(struct zip_directory *directory, struct zip_entry *entry,
                      struct cursor *records, struct error *error) {
    const uint8_t *record = take_bytes(records, CENTRAL_SIZE);
    if (!record || !has_signature(record, CENTRAL_SIGNATURE))
        return fail_damaged(error);
    size_t length = little_endian(record + 28, 2), extras_size = little_endian(record + 30, 2);
    const char *name = (const char *)take_bytes(records, length);
    const uint8_t *extras = take_bytes(records, extras_size);
    if (!take_bytes(records, little_endian(record + 32, 2)))
        return fail_damaged(error);
    *entry = (struct zip_entry){
        .method = (uint16_t)little_endian(record + 10, 2),
        .crc = (uint32_t)little_endian(record + 16, 4),
        .stored_size = little_endian(record + 20, 4),
        .size = little_endian(record + 24, 4),
        .offset = little_endian(record + 42, 4),
    };
    widen(entry, (struct cursor){.at = extras, .left = extras_size});
    return map_find(&directory->names, name, length) ||
           map_add(&directory->names, &entry->by_name, name, length) || fail_out_of_memory(error);
}

bool zip_directory_read(struct zip_directory *directory, struct slice file, struct error *error) {
    struct ending ending = {0};
    if (!find_ending(file, &ending, error))
        return false;
    file.start += ending.prefix;
    file.size -= ending.prefix;
    directory->file = file;
    if (ending.count > ending.size / CENTRAL_SIZE)
        return fail_damaged(error);
    if (!fetch(file, ending.offset, ending.size, NULL, &directory->records, error))
        return false;
    directory->entries = calloc(ending.count + 1, sizeof *directory->entries);
    if (!directory->entries)
        return fail_out_of_memory(error);
    struct cursor records = {.at = directory->records.bytes, .left = directory->records.size};
    for (uint64_t i = 0; i < ending.count; i++)
        if (!add_entry(directory, &directory->entries[i], &records, error))
            return false;
    return records.left == 0 || fail_damaged(error);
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

bool zip_directory_fetch(const struct zip_directory *directory, const struct zip_entry *entry,
                         struct pool *pool, struct buffer *stored, struct error *error) {
    uint64_t start = 0;
    return zip_directory_locate(directory, entry, &start, error) &&
           fetch(directory->file, start, entry->stored_size, pool, stored, error);
}
