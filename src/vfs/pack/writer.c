#include "vfs/pack/writer.h"

#include "base/binary.h"

#include <string.h>
#include <utf8proc.h>

static void add_record(struct pack_writer *pack, int kind, uint32_t crc, uint64_t fingerprint,
                       const char *name) {
    text_add_number(&pack->index, (uint64_t)kind, 1);
    text_add_number(&pack->index, crc, 4);
    text_add_number(&pack->index, fingerprint, 8);
    text_add_bytes(&pack->index, name, strlen(name) + 1);
}

static bool add_own(struct pack_writer *pack, const char *name, const char *content, size_t size,
                    struct error *error) {
    struct stored_entry entry = {0};
    text_add(&entry.name, "%s", name);
    bool ok = pack_entry_encode(&entry, content, size, true, &pack->key, error) &&
              pack_writer_add(pack, &entry, &(struct digest){0}, error);
    stored_entry_clear(&entry);
    return ok;
}

bool pack_writer_open(struct pack_writer *pack, const char *path, const struct key *key,
                      struct error *error) {
    pack->key = *key;
    struct stored_entry marker = {.name = {.chars = PACK_MARKER, .length = strlen(PACK_MARKER)}};
    return output_open(&pack->zip.output, path, DRAFT_DURABLE, error) &&
           zip_writer_add(&pack->zip, &marker, error);
}

bool pack_check_name(const char *name, struct error *error) {
    if (strcmp(name, PACK_MANIFEST) == 0 || strncmp(name, PACK_FOLDER, strlen(PACK_FOLDER)) == 0)
        return fail(error, ERROR_INVALID, "%s: a pack needs this name for itself; rename the file",
                    name);
    return utf8proc_decompose((const utf8proc_uint8_t *)name, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0 ||
           fail(error, ERROR_INVALID, "%s: the names in a pack must be UTF-8; rename the file",
                name);
}

bool pack_writer_add(struct pack_writer *pack, const struct stored_entry *entry,
                     const struct digest *source, struct error *error) {
    add_record(pack, RECORD_ENTRY, entry->crc, little_endian(source->bytes, 8), entry->name.chars);
    return zip_writer_add(&pack->zip, entry, error);
}

void pack_writer_note(struct pack_writer *pack, int kind, const char *name) {
    add_record(pack, kind, 0, 0, name);
}

bool pack_writer_finish(struct pack_writer *pack, const char *ids, const char *manifest,
                        struct error *error) {
    return add_own(pack, PACK_IDS, ids, strlen(ids), error) &&
           (!pack->index.failed || fail_out_of_memory(error)) &&
           add_own(pack, PACK_INDEX, pack->index.chars, pack->index.length, error) &&
           add_own(pack, PACK_MANIFEST, manifest, strlen(manifest), error) &&
           zip_writer_finish(&pack->zip, error);
}

void pack_writer_close(struct pack_writer *pack) {
    zip_writer_close(&pack->zip);
    text_clear(&pack->index);
}
