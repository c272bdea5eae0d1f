/* What a mount needs of the manifest: that there is one, its format, its lock and its base. */
#pragma once

#include "vfs/crypto.h"
#include "vfs/zip_directory.h"

enum {
    LARGEST_LISTING = 1 << 30 /* of the manifest or the index; the limits are for a game's files */
};

/* Fails with `invalid` unless the pack is of a format that this reads, and with `denied` unless
 * `key` opens it. Zeroes the key if the pack needs none. Of a patch, it sets `base->hex`. */
bool manifest_admit(const struct zip_directory *directory, struct key *key, struct digest *base,
                    struct error *error);

/* For a zip that bears no other sign of a pack: fails if its manifest gives a later format. */
bool manifest_refuse_later(const struct zip_directory *directory, struct error *error);
