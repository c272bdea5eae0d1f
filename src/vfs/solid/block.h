/* A block of a 7z: the bytes of many files, compressed as one stream. */
#pragma once

#include "base/binary.h"
#include "vfs/disk.h"

enum {
    MOST_CODERS = 2 /* LZMA or LZMA2, and perhaps a filter */
};

struct coder {
    uint64_t method;          /* as 7-Zip numbers them */
    struct cursor properties; /* in the archive's header */
};

struct block {
    uint64_t packed_start, packed_size; /* in the archive */
    uint64_t size;
    struct coder coders[MOST_CODERS]; /* in the order in which they decode */
    size_t coder_count;               /* 0 if it has more, or they form no simple chain */
    uint64_t file_count;
    bool has_crc;
};

typedef bool (*block_writer)(void *context, const uint8_t *bytes, size_t count);

/* Hands the block's bytes to `write`, piece by piece. It needs memory only for the dictionary.
 * False if liblzma lacks the block's methods, or anything fails. */
bool block_unpack(const struct block *block, struct slice archive, block_writer write,
                  void *context);
