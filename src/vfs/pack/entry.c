#include "vfs/pack/entry.h"

#include "base/binary.h"
#include "vfs/zip_unpack.h"

#include <libdeflate.h>
#include <string.h>

enum {
    DEFLATE_LEVEL = 7,
    SEAL_SIZE = sizeof SEAL - 1,
    METHOD_AT = SEAL_SIZE + NONCE_BYTES,
    SIZE_AT = METHOD_AT + 1,
    DATA_AT = SIZE_AT + 8,
    SEALING_SIZE = DATA_AT + TAG_BYTES,
};

/* Leaves `stored_size` 0 if Deflate would save nothing. */
static bool deflate_into(uint8_t *to, const void *content, size_t size, size_t *stored_size) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor)
        return false;
    *stored_size = libdeflate_deflate_compress(compressor, content, size, to, size - 1);
    libdeflate_free_compressor(compressor);
    return true;
}

static void seal(struct stored_entry *entry, const struct key *key) {
    uint8_t *bytes = entry->bytes.bytes;
    memcpy(bytes, SEAL, SEAL_SIZE);
    bytes[METHOD_AT] = (uint8_t)entry->method;
    for (int i = 0; i < DATA_AT - SIZE_AT; i++)
        bytes[SIZE_AT + i] = (uint8_t)(entry->size >> 8 * i);
    entry->size = entry->bytes.size += SEALING_SIZE;
    entry->method = METHOD_STORE;
    box_close(bytes + SEAL_SIZE, entry->size - SEAL_SIZE, key, entry->name.chars,
              entry->name.length);
}

bool pack_entry_encode(struct stored_entry *entry, const void *content, size_t size,
                       bool try_deflate, const struct key *key, struct error *error) {
    if (entry->name.failed || !buffer_take(&entry->bytes, NULL, size + SEALING_SIZE))
        return fail_out_of_memory(error);
    uint8_t *data = entry->bytes.bytes + (key->is_given ? DATA_AT : 0);
    size_t deflated = 0;
    if (try_deflate && size > 1 && !deflate_into(data, content, size, &deflated))
        return fail_out_of_memory(error);
    if (!deflated)
        memcpy(data, content, size);
    entry->size = size;
    entry->method = deflated ? METHOD_DEFLATE : METHOD_STORE;
    entry->bytes.size = deflated ? deflated : size;
    if (key->is_given)
        seal(entry, key);
    entry->crc = libdeflate_crc32(0, key->is_given ? entry->bytes.bytes : content, entry->size);
    return true;
}

static bool blame_pack(struct error *error) {
    return error->code == ERROR_INVALID && fail_damaged_entry(error, error_message(error));
}

/* The content as far as the zip is concerned. */
static bool read_checked(const struct zip_directory *directory, const struct zip_entry *entry,
                         struct reading reading, struct error *error) {
    reading.count = SIZE_MAX;
    return zip_entry_read(directory, entry, &reading, error) || blame_pack(error);
}

static bool unseal(struct buffer *sealed, const struct zip_entry *entry, const struct key *key,
                   const struct reading *reading, struct error *error) {
    uint8_t *bytes = sealed->bytes;
    if (sealed->size < SEALING_SIZE || memcmp(bytes, SEAL, SEAL_SIZE) != 0)
        return fail_damaged_entry(error, "it is not encrypted as the rest is");
    if (!box_open(bytes + SEAL_SIZE, sealed->size - SEAL_SIZE, key, entry->by_name.key,
                  entry->by_name.length))
        return fail(error, ERROR_DENIED, "the key does not fit");
    struct slice stored = {
        .memory = *sealed, .start = DATA_AT, .size = sealed->size - SEALING_SIZE};
    struct payload payload = {stored, little_endian(bytes + SIZE_AT, 8), bytes[METHOD_AT]};
    struct reading whole = {SIZE_MAX, reading->max_bytes, reading->pool, reading->bytes};
    return payload_unpack(payload, &whole, error) || blame_pack(error);
}

bool pack_entry_read(const struct zip_directory *directory, const struct zip_entry *entry,
                     const struct key *key, const struct reading *reading, struct error *error) {
    if (!key->is_given)
        return read_checked(directory, entry, *reading, error);
    struct buffer sealed = {0};
    struct reading outer = {SIZE_MAX, reading->max_bytes, reading->pool, &sealed};
    if (entry->size - SEALING_SIZE <= outer.max_bytes || entry->size < SEALING_SIZE)
        outer.max_bytes = entry->size;
    bool ok =
        read_checked(directory, entry, outer, error) && unseal(&sealed, entry, key, reading, error);
    buffer_release(&sealed);
    return ok;
}
