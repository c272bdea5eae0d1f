/* From a zip's entry to its content, for packs and for all other zips. Any thread may call in.
 * Damage fails with `invalid` and its bare cause, and the caller says what was damaged. */
#pragma once

#include "vfs/source.h"
#include "vfs/zip_directory.h"
#include "vfs/zip_records.h"

/* Content that may be compressed. */
struct payload {
    struct slice stored;
    uint64_t size;
    int method;
};

static inline bool zip_method_is_known(int method) {
    return method == METHOD_STORE || method == METHOD_DEFLATE || method == METHOD_BZIP2;
}

bool payload_unpack(struct payload payload, const struct reading *reading, struct error *error);

/* The same for an entry. If the reading reaches its end, it is checked against its CRC. */
bool zip_entry_read(const struct zip_directory *directory, const struct zip_entry *entry,
                    const struct reading *reading, struct error *error);
