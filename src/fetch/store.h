/* One file's place in a download cache, whose layout docs/downloads.md describes. The finished file
 * only ever appears by a rename, so it is whole whenever the process dies. */
#pragma once

#include "os/files.h"

#include <sodium.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    HASH_DIGITS = 2 * crypto_hash_sha256_BYTES,
    LONGEST_PATH = 4096,
};

struct store {
    char folder[LONGEST_PATH], path[LONGEST_PATH], part_path[LONGEST_PATH];
    char wanted[HASH_DIGITS + 1];
    const atomic_bool *stop; /* ends the hashing of a file early */
    struct os_file part;     /* locked while it is open */

    /* Of what has been read or added. */
    int64_t size;
    crypto_hash_sha256_state hash;
};

/* Those that return false have set errno, unless they are a question. */

bool store_init(struct store *store, const char *folder, const char *wanted,
                const atomic_bool *stop);

/* Whether the finished file is there, and has the wanted hash. Not while the part is open. */
bool store_is_finished(struct store *store);

/* Makes the folder and the part if need be, and reads what the part has. Fails with EBUSY
 * while another download has it, or has just finished. */
bool store_open_part(struct store *store);

bool store_add(struct store *store, const char *bytes, size_t count);
bool store_start_over(struct store *store);

void store_spell_hash(const struct store *store, char hex[HASH_DIGITS + 1]);
bool store_has_wanted(const struct store *store);

/* Makes the part the finished file, and closes it. */
bool store_finish(struct store *store);

/* Leaves the part for a later download, unless it is empty. */
void store_close(struct store *store);
