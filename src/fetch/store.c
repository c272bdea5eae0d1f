#include "fetch/store.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 * 1024
};

bool store_init(struct store *store, const char *folder, const char *wanted,
                const atomic_bool *stop) {
    store->part = OS_NO_FILE;
    store->stop = stop;
    snprintf(store->wanted, sizeof store->wanted, "%s", wanted);
    errno = ENAMETOOLONG;
    return snprintf(store->folder, LONGEST_PATH, "%s", folder) < LONGEST_PATH &&
           snprintf(store->path, LONGEST_PATH, "%s/%s.pack", folder, wanted) < LONGEST_PATH &&
           snprintf(store->part_path, LONGEST_PATH, "%s/%s.part", folder, wanted) < LONGEST_PATH;
}

static void forget(struct store *store) {
    store->size = 0;
    crypto_hash_sha256_init(&store->hash);
}

static void note(struct store *store, const char *bytes, size_t count) {
    store->size += (int64_t)count;
    crypto_hash_sha256_update(&store->hash, (const unsigned char *)bytes, count);
}

static bool read_all(struct store *store, struct os_file file) {
    char chunk[CHUNK_BYTES];
    forget(store);
    while (!*store->stop) {
        int64_t count = os_read(file, (uint64_t)store->size, chunk, sizeof chunk);
        if (count <= 0)
            return count == 0;
        note(store, chunk, (size_t)count);
    }
    errno = ECANCELED;
    return false;
}

void store_spell_hash(const struct store *store, char hex[HASH_DIGITS + 1]) {
    crypto_hash_sha256_state state = store->hash;
    unsigned char hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_final(&state, hash);
    sodium_bin2hex(hex, HASH_DIGITS + 1, hash, sizeof hash);
}

bool store_has_wanted(const struct store *store) {
    char hex[HASH_DIGITS + 1];
    store_spell_hash(store, hex);
    return strcmp(hex, store->wanted) == 0;
}

bool store_is_finished(struct store *store) {
    struct os_file file;
    bool is_finished =
        os_open(store->path, &file) && read_all(store, file) && store_has_wanted(store);
    os_close(&file);
    return is_finished;
}

bool store_open_part(struct store *store) {
    os_make_folders(store->folder);
    if (!os_open_locked(store->part_path, &store->part))
        return false;
    if (store_is_finished(store)) { /* by whoever had the lock before */
        os_remove(store->part_path);
        errno = EBUSY;
    } else if (read_all(store, store->part)) {
        return true;
    }
    os_close(&store->part);
    return false;
}

bool store_add(struct store *store, const char *bytes, size_t count) {
    if (!os_append(store->part, bytes, count))
        return false;
    note(store, bytes, count);
    return true;
}

bool store_start_over(struct store *store) {
    if (!os_truncate(store->part, 0))
        return false;
    forget(store);
    return true;
}

bool store_finish(struct store *store) {
    if (!os_replace(store->part, store->part_path, store->path))
        return false;
    os_close(&store->part);
    return true;
}

void store_close(struct store *store) {
    struct os_info info;
    if (os_is_open(store->part) && os_inspect_open(store->part, &info) && info.size == 0)
        os_remove(store->part_path);
    os_close(&store->part);
}
