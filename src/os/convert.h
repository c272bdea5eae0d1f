/* Text in other encodings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_UTF8_PER_BYTE = 3
};

/* `utf8` has room for MOST_UTF8_PER_BYTE times `size` bytes, and `length` becomes how many it got.
 * Fails with EINVAL if the encoding is unknown, and with EILSEQ where the bytes are not in it. */
bool convert_to_utf8(const char *encoding, const void *bytes, size_t size, char *utf8,
                     size_t *length);
