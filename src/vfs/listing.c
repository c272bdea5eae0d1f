#include "vfs/listing.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

struct hashes {
    uint64_t *items;
    size_t count, capacity;
};

static bool add_hash(void *context, const struct entry *entry) {
    struct hashes *hashes = context;
    if (entry->name[0] == '.')
        return true;
    uint64_t *items =
        array_reserve(hashes->items, &hashes->capacity, hashes->count + 1, sizeof *items);
    if (!items)
        return false;
    uint64_t hash = entry->kind;
    for (size_t i = 0; i < entry->length; i++)
        hash = hash_mix(hash, (unsigned char)entry->name[i]);
    hashes->items = items;
    items[hashes->count++] = hash;
    return true;
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

bool listing_stamp(struct vfs *vfs, const char *topic, struct stamp *stamp) {
    const char *slash = strrchr(topic, '/');
    char *folder = string_copy(topic, slash ? (size_t)(slash - topic) : 0);
    struct hashes hashes = {0};
    struct error error = {0};
    bool ok = folder && vfs_list(vfs, 0, folder, add_hash, &hashes, &error);
    if (hashes.count > 0)
        qsort(hashes.items, hashes.count, sizeof *hashes.items, compare_hashes);
    *stamp = (struct stamp){0};
    for (size_t i = 0; i < hashes.count; i++)
        if (i == 0 || hashes.items[i] != hashes.items[i - 1]) /* several mounts may have a name */
            stamp->identity = hash_mix(stamp->identity, hashes.items[i]);
    error_clear(&error);
    free(hashes.items);
    free(folder);
    return ok;
}
