#include "types/image/png_chunks.h"

#include "types/image/image_format.h"

#include <libdeflate.h>
#include <string.h>

enum {
    CHUNK_OVERHEAD = 12, /* length, type and checksum */
    DEPTH_AT = 24,
    BEST_DEFLATE_RATIO = 1032,
};

static bool is(const uint8_t *type, const char *name) {
    return memcmp(type, name, 4) == 0;
}

/* A few bytes must not make the decoder take a gigabyte. */
static bool could_hold_its_pixels(const struct buffer *file) {
    uint64_t pixels = (uint64_t)read_big_endian(file, 16, 4) * read_big_endian(file, 20, 4);
    return pixels / 8 / BEST_DEFLATE_RATIO * read_big_endian(file, DEPTH_AT, 1) <= file->size;
}

static bool changes_pixels(const uint8_t *type) {
    bool is_ancillary = type[0] & 0x20;
    return !is_ancillary || is(type, "tRNS");
}

static bool has_checksum_of(const char *type, const uint8_t *data, size_t length) {
    return libdeflate_crc32(libdeflate_crc32(0, type, 4), data, length) ==
           png_number(data + length);
}

/* Some editors wrote wrong checksums for colour profiles and the like, which does no harm. But such
 * a chunk might be the transparency, with its type damaged. */
static bool is_damaged(const uint8_t *type, size_t length) {
    return changes_pixels(type) ? !has_checksum_of((const char *)type, type + 4, length)
                                : has_checksum_of("tRNS", type + 4, length);
}

bool png_chunks_tidy(struct buffer *file, const char *name, struct error *error) {
    if (read_big_endian(file, 4, 4) != 0x0D0A1A0A)
        return fail(error, ERROR_INVALID,
                    "%s: the PNG's signature is damaged; were its line endings converted?", name);
    size_t kept = PNG_SIGNATURE_BYTES;
    bool ended = false;
    for (size_t at = kept; !ended;) {
        size_t length = read_big_endian(file, at, 4);
        if (file->size - at < CHUNK_OVERHEAD || length > file->size - at - CHUNK_OVERHEAD)
            return fail(error, ERROR_INVALID, "%s: the PNG is cut off", name);
        const uint8_t *type = file->bytes + at + 4;
        if (is_damaged(type, length))
            return fail(error, ERROR_INVALID,
                        "%s: the PNG is damaged: the chunk at byte %zu has a wrong checksum", name,
                        at);
        ended = is(type, "IEND");

        if (changes_pixels(type)) {
            if (kept != at)
                memmove(file->bytes + kept, file->bytes + at, CHUNK_OVERHEAD + length);
            kept += CHUNK_OVERHEAD + length;
        }
        at += CHUNK_OVERHEAD + length;
    }
    file->size = kept;
    return could_hold_its_pixels(file) ||
           fail(error, ERROR_INVALID, "%s: the PNG is damaged: too little data for its size", name);
}

struct png_chunk png_chunk_at(const struct buffer *file, size_t at) {
    const uint8_t *start = file->bytes + at;
    size_t size = png_number(start);
    return (struct png_chunk){start + 4, start + 8, size, at + CHUNK_OVERHEAD + size};
}

bool png_chunk_is(struct png_chunk chunk, const char *type) {
    return is(chunk.type, type);
}
