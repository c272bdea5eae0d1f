/* Zips that are no pack. A member's stamp is its size and CRC, so that replacing the archive
 * changes the stamps of only those files that differ. */
#include "os/convert.h"
#include "vfs/archive.h"
#include "vfs/zip_unpack.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

struct zip_archive {
    struct archive archive;
    struct zip_directory directory;
};

static bool zip_archive_read(struct source *source, const char *path, const struct reading *reading,
                             struct error *error) {
    const struct zip_archive *zip = (struct zip_archive *)source;
    const struct zip_entry *entry =
        &zip->directory.entries[archive_member(&zip->archive, path)->number];
    if (entry->size > reading->max_bytes && reading->count > reading->max_bytes)
        return fail_over_limit(error, entry->size, reading->max_bytes);
    if (entry->is_encrypted)
        return fail(error, ERROR_DENIED, "the archive entry needs a password");
    if (!zip_method_is_known(entry->method))
        return fail(error, ERROR_INVALID,
                    "compression method %d is not supported; zip it again with Deflate",
                    entry->method);
    if (zip_entry_read(&zip->directory, entry, reading, error))
        return true;
    return error->code == ERROR_INVALID &&
           fail(error, ERROR_INVALID, "the archive entry is damaged (%s)", error_message(error));
}

static void destroy(struct zip_archive *zip) {
    zip_directory_clear(&zip->directory);
    archive_clear(&zip->archive);
    free(zip);
}

static void zip_archive_close(struct source *source) {
    struct zip_archive *zip = (struct zip_archive *)source;
    slice_close(&zip->directory.file);
    destroy(zip);
}

static const struct source_type zip_type = {
    .list = archive_list,
    .stamp = archive_stamp,
    .read = zip_archive_read,
    .close = zip_archive_close,
};

/* Some archivers write the name in a code page, and add it in UTF-8 with the CRC of the former. */
static struct cursor name_of(const struct zip_entry *entry) {
    struct cursor name = {(const uint8_t *)entry->by_name.key, entry->by_name.length, false};
    struct cursor other = zip_entry_extra(entry, UNICODE_PATH_EXTRA);
    bool is_current = take_number(&other, 1) == 1 &&
                      take_number(&other, 4) == libdeflate_crc32(0, name.at, name.left);
    return is_current && other.left > 0 && !other.ran_out ? other : name;
}

/* A name that is not UTF-8 is in the code page of DOS. False if memory ran out. */
static bool spell(struct cursor name, char *utf8) {
    size_t length = name.left;
    memcpy(utf8, name.at, length);
    bool ok = utf8_valid_length(name.at, length) == length ||
              convert_to_utf8("CP437", name.at, name.left, utf8, &length) || errno != ENOMEM;
    utf8[length] = '\0';
    return ok;
}

/* A link's bytes are the path that it points to, which nobody wants as data. */
static bool add_member(struct zip_archive *zip, size_t number) {
    const struct zip_entry *entry = &zip->directory.entries[number];
    struct cursor name = name_of(entry);
    if (entry->is_special || name.left == 0 || name.left > LONGEST_ARCHIVE_PATH ||
        strchr("/\\", name.at[name.left - 1]) || memchr(name.at, '\0', name.left))
        return true;
    char utf8[LONGEST_ARCHIVE_PATH * MOST_UTF8_PER_BYTE + 1];
    struct stamp stamp = {.size = entry->size, .identity = entry->crc};
    return spell(name, utf8) && archive_add(&zip->archive, utf8, stamp, number);
}

struct source *zip_archive_open(struct slice file, struct error *error) {
    struct zip_archive *zip = calloc(1, sizeof *zip);
    if (!zip) {
        fail_out_of_memory(error);
        return NULL;
    }
    zip->archive.source.type = &zip_type;
    bool ok = zip_directory_read(&zip->directory, file, error);
    for (size_t number = 0; ok && number < zip->directory.count; number++)
        ok = add_member(zip, number) || fail_out_of_memory(error);
    if (ok)
        return &zip->archive.source;
    destroy(zip);
    return NULL;
}
