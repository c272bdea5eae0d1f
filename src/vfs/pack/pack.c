/* A zip has no checksum for its directory, so the pack's index says which entries there are and
 * what their checksums must be. An entry that it does not vouch for is never read. */
#include "vfs/pack/pack.h"

#include "base/binary.h"
#include "vfs/archive.h"
#include "vfs/pack/entry.h"
#include "vfs/pack/manifest.h"
#include "vfs/zip_records.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHEETS PACK_FOLDER PART_SHEET "/"

enum {
    LONGEST_PART_NAME = LONGEST_ARCHIVE_PATH + 128
};

/* A member's `number`. */
enum {
    KEPT,
    RESTORED,
    ALIAS,
};

struct pack {
    struct archive archive;
    struct archive removed;
    struct zip_directory directory;
    struct opening opening;
    struct digest base; /* only its `hex`, which is empty unless this is a patch */
};

static const struct zip_entry *find(const struct pack *pack, const char *name) {
    const struct zip_entry *entry = zip_directory_find(&pack->directory, name, strlen(name));
    return entry && entry->is_vouched_for ? entry : NULL;
}

static bool read_entry(const struct pack *pack, const struct zip_entry *entry,
                       const struct reading *reading, struct error *error) {
    if (!entry)
        return fail_damaged_entry(error, "it is missing, or is not the one that was packed");
    if (pack_entry_read(&pack->directory, entry, &pack->opening.key, reading, error))
        return true;
    return error->code == ERROR_DENIED && fail_damaged_entry(error, "it has been altered");
}

void pack_name_part(struct text *out, const char *path, const char *part) {
    text_add(out, PACK_FOLDER "%s/%s", part, path);
}

static const struct zip_entry *find_part(const struct pack *pack, const char *path,
                                         const char *part) {
    char name[LONGEST_PART_NAME];
    (void)snprintf(name, sizeof name, PACK_FOLDER "%s/%s", part, path);
    return find(pack, name);
}

bool pack_has_part(const struct source *source, const char *path, const char *part) {
    return source_is_pack(source) && find_part((const struct pack *)source, path, part);
}

/* A part may be larger than limits.file_bytes, if its bytes are really there. */
bool pack_read_part(const struct source *source, const char *path, const char *part,
                    struct pool *pool, struct buffer *bytes, struct error *error) {
    const struct pack *pack = (const struct pack *)source;
    const struct zip_entry *entry = find_part(pack, path, part);
    size_t most = pack->opening.limits->file_bytes;
    if (entry && entry->stored_size > most)
        most = entry->stored_size;
    return read_entry(pack, entry, &(struct reading){SIZE_MAX, most, pool, bytes}, error);
}

/* The index lists neither itself nor the manifest. */
bool pack_read_own(const struct source *source, const char *name, struct buffer *bytes,
                   struct error *error) {
    const struct pack *pack = (const struct pack *)source;
    const struct zip_entry *entry =
        strcmp(name, PACK_MANIFEST) == 0 || strcmp(name, PACK_INDEX) == 0
            ? zip_directory_find(&pack->directory, name, strlen(name))
            : find(pack, name);
    return read_entry(pack, entry, &(struct reading){SIZE_MAX, LARGEST_LISTING, NULL, bytes},
                      error) ||
           fail(error, error->code, "%s: %s", name, error_message(error));
}

static bool pack_read(struct source *source, const char *path, const struct reading *reading,
                      struct error *error) {
    const struct pack *pack = (const struct pack *)source;
    if (archive_member(&pack->archive, path)->number == RESTORED
            ? !pack->opening.restore(source, path, pack->opening.limits, reading, error)
            : !read_entry(pack, find(pack, path), reading, error))
        return false;
    struct buffer *bytes = reading->bytes;
    if (bytes->size > reading->count) {
        bytes->size = reading->count;
        bytes->bytes[bytes->size] = '\0';
    }
    return true;
}

/* An alias is only listed. A search goes on to the file that differs from it in case. */
static bool pack_stamp(struct source *source, const char *path, struct status *status,
                       struct error *error) {
    (void)error;
    const struct member *member = archive_member((struct archive *)source, path);
    bool is_alias = member && member->status.kind == ENTRY_FILE && member->number == ALIAS;
    *status = member && !is_alias ? member->status : (struct status){0};
    return true;
}

static void destroy(struct pack *pack) {
    archive_clear(&pack->archive);
    archive_clear(&pack->removed);
    zip_directory_clear(&pack->directory);
    free(pack);
}

static void pack_close(struct source *source) {
    struct pack *pack = (struct pack *)source;
    slice_close(&pack->directory.file);
    destroy(pack);
}

static const struct source_type pack_type = {
    .list = archive_list,
    .stamp = pack_stamp,
    .read = pack_read,
    .close = pack_close,
};

bool source_is_pack(const struct source *source) {
    return source->type == &pack_type;
}

const char *source_patch_base(const struct source *source) {
    const struct pack *pack = (const struct pack *)source;
    return source_is_pack(source) && *pack->base.hex ? pack->base.hex : NULL;
}

static bool has_prefix(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool add_entry(struct pack *pack, const char *name, uint32_t crc, uint64_t fingerprint) {
    struct zip_entry *entry = zip_directory_find(&pack->directory, name, strlen(name));
    if (entry && entry->crc == crc)
        entry->is_vouched_for = true;
    struct stamp stamp = {.identity = fingerprint};
    if (!has_prefix(name, PACK_FOLDER))
        return archive_add(&pack->archive, name, stamp, KEPT);
    return !has_prefix(name, SHEETS) || archive_member(&pack->archive, name + strlen(SHEETS)) ||
           archive_add(&pack->archive, name + strlen(SHEETS), stamp, RESTORED);
}

static bool add_records(struct pack *pack, struct cursor index, struct error *error) {
    while (index.left > 0) {
        uint64_t kind = take_number(&index, 1), crc = take_number(&index, 4);
        uint64_t fingerprint = take_number(&index, 8);
        const char *name = (const char *)index.at;
        if (!take_bytes(&index, strnlen(name, index.left) + 1))
            return fail(error, ERROR_INVALID, "the pack's index is cut off");
        if ((kind == RECORD_ENTRY && !add_entry(pack, name, (uint32_t)crc, fingerprint)) ||
            (kind == RECORD_REMOVED && !archive_add(&pack->removed, name, (struct stamp){0}, 0)) ||
            (kind == RECORD_ALIAS && !archive_add(&pack->archive, name, (struct stamp){0}, ALIAS)))
            return fail_out_of_memory(error);
    }
    return true;
}

static bool read_index(struct pack *pack, struct error *error) {
    struct buffer index = {0};
    bool ok = pack_read_own(&pack->archive.source, PACK_INDEX, &index, error) &&
              add_records(pack, (struct cursor){.at = index.bytes, .left = index.size}, error);
    buffer_release(&index);
    return ok;
}

/* A file that starts as a pack must not pass for some other archive because it is damaged. */
static void refuse_if_marked(struct slice file, struct error *error) {
    uint8_t start[LOCAL_SIZE + sizeof PACK_MARKER - 1] = {0};
    if (slice_read(&file, start, sizeof start) < 0)
        fail_with_errno(error, errno);
    else if (memcmp(start + LOCAL_SIZE, PACK_MARKER, sizeof PACK_MARKER - 1) == 0)
        fail(error, ERROR_INVALID, "the pack is damaged or cut off");
}

static bool is_pack(struct zip_directory *directory, struct slice file, struct error *error) {
    if (zip_directory_read(directory, file, error)) {
        if (zip_directory_find(directory, PACK_MARKER, strlen(PACK_MARKER)) ||
            zip_directory_find(directory, PACK_INDEX, strlen(PACK_INDEX)))
            return true;
        manifest_refuse_later(directory, error);
    } else if (error->code == ERROR_INVALID || error->code == ERROR_NOT_FOUND) {
        error_clear(error);
    }
    if (!error->code)
        refuse_if_marked(file, error);
    return false;
}

struct source *pack_open(struct slice file, const struct opening *opening, struct error *error) {
    struct pack *pack = calloc(1, sizeof *pack);
    if (!pack) {
        fail_out_of_memory(error);
        return NULL;
    }
    pack->opening = *opening;
    if (!is_pack(&pack->directory, file, error) ||
        !manifest_admit(&pack->directory, &pack->opening.key, &pack->base, error) ||
        !read_index(pack, error)) {
        destroy(pack);
        return NULL;
    }
    pack->archive.source.type = &pack_type;
    pack->archive.source.removed = pack->removed.members.count > 0 ? &pack->removed : NULL;
    return &pack->archive.source;
}
