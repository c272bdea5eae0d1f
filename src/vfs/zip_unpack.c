#include "vfs/zip_unpack.h"

#include <bzlib.h>
#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <limits.h>
#include <zlib.h>

enum {
    PIECE_BYTES = 16 << 10
};

static bool fail_wrong_size(struct error *error, uint64_t size) {
    return fail(error, ERROR_INVALID,
                "it does not unpack to the %" PRIu64 " bytes that it declares", size);
}

static bool read_all(struct slice from, const struct buffer *to, struct error *error) {
    int64_t got = slice_read(&from, to->bytes, to->size);
    if (got < 0)
        return fail_with_errno(error, errno);
    return (uint64_t)got == to->size || fail(error, ERROR_INVALID, "it is cut off");
}

/* libdeflate is twice as fast as zlib, but cannot stop early or take its input in pieces. */
static bool inflate_at_once(struct payload payload, const struct reading *reading,
                            struct error *error) {
    struct buffer stored = {0};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = inflater && buffer_take(&stored, reading->pool, payload.stored.size)
                  ? read_all(payload.stored, &stored, error)
                  : fail_out_of_memory(error);
    if (ok && libdeflate_deflate_decompress(inflater, stored.bytes, stored.size,
                                            reading->bytes->bytes, payload.size, NULL))
        ok = fail_wrong_size(error, payload.size);
    buffer_release(&stored);
    libdeflate_free_decompressor(inflater);
    return ok;
}

/* The state of one of the two libraries. Zero is a stream that has not begun. */
struct stream {
    bool is_bzip2;
    z_stream zlib;
    bz_stream bzip2;
};

enum step {
    STEP_MORE,
    STEP_STUCK, /* at the end, or at damage */
    STEP_OUT_OF_MEMORY,
};

/* Unpacks from `in` to `out`, and advances both. */
static enum step advance(struct stream *stream, struct cursor *in, struct cursor *out) {
    unsigned room = out->left < UINT_MAX ? (unsigned)out->left : UINT_MAX;
    size_t had = in->left + out->left;
    bool goes_on, ran_out;
    if (stream->is_bzip2) {
        bz_stream *bzip2 = &stream->bzip2;
        bzip2->next_in = (char *)in->at, bzip2->avail_in = (unsigned)in->left;
        bzip2->next_out = (char *)out->at, bzip2->avail_out = room;
        int status = BZ2_bzDecompress(bzip2);
        take_bytes(in, in->left - bzip2->avail_in);
        take_bytes(out, room - bzip2->avail_out);
        goes_on = status == BZ_OK, ran_out = status == BZ_MEM_ERROR;
    } else {
        z_stream *zlib = &stream->zlib;
        zlib->next_in = (Bytef *)in->at, zlib->avail_in = (unsigned)in->left;
        zlib->next_out = (Bytef *)out->at, zlib->avail_out = room;
        int status = inflate(zlib, Z_NO_FLUSH);
        take_bytes(in, in->left - zlib->avail_in);
        take_bytes(out, room - zlib->avail_out);
        goes_on = status == Z_OK, ran_out = status == Z_MEM_ERROR;
    }
    if (ran_out)
        return STEP_OUT_OF_MEMORY;
    return goes_on && in->left + out->left < had ? STEP_MORE : STEP_STUCK;
}

static bool pour(struct stream *stream, struct payload payload, const struct buffer *bytes,
                 struct error *error) {
    uint8_t piece[PIECE_BYTES];
    struct cursor in = {0}, out = {bytes->bytes, bytes->size, false};
    enum step step = STEP_MORE;
    while (step == STEP_MORE && out.left > 0) {
        if (in.left == 0) {
            int64_t got = slice_read(&payload.stored, piece, sizeof piece);
            if (got < 0)
                return fail_with_errno(error, errno);
            in = (struct cursor){piece, (size_t)got, false};
        }
        step = advance(stream, &in, &out);
    }
    if (step == STEP_OUT_OF_MEMORY)
        return fail_out_of_memory(error);
    return out.left == 0 || fail_wrong_size(error, payload.size);
}

/* Stops once `bytes` is full. */
static bool unpack_in_pieces(struct payload payload, const struct buffer *bytes,
                             struct error *error) {
    struct stream stream = {.is_bzip2 = payload.method == METHOD_BZIP2};
    if (stream.is_bzip2 ? BZ2_bzDecompressInit(&stream.bzip2, 0, 0) != BZ_OK
                        : inflateInit2(&stream.zlib, -MAX_WBITS) != Z_OK)
        return fail_out_of_memory(error);
    bool ok = pour(&stream, payload, bytes, error);
    if (stream.is_bzip2)
        BZ2_bzDecompressEnd(&stream.bzip2);
    else
        inflateEnd(&stream.zlib);
    return ok;
}

static bool is_possible(struct payload payload) {
    if (payload.method == METHOD_STORE)
        return payload.size == payload.stored.size;
    if (payload.method == METHOD_DEFLATE)
        return payload.size / BEST_DEFLATE_RATIO <= payload.stored.size;
    return zip_method_is_known(payload.method);
}

/* What could not be unpacked is refused before memory is taken. */
bool payload_unpack(struct payload payload, const struct reading *reading, struct error *error) {
    if (!is_possible(payload))
        return fail(error, ERROR_INVALID, "its size or its method is impossible");
    if (!reading_begin(reading, payload.size, error))
        return false;
    if (payload.method == METHOD_STORE)
        return read_all(payload.stored, reading->bytes, error);
    bool is_whole = reading->bytes->size == payload.size;
    if (payload.method == METHOD_DEFLATE && is_whole && payload.stored.size > 0 &&
        payload.stored.size <= reading->max_bytes)
        return inflate_at_once(payload, reading, error);
    return unpack_in_pieces(payload, reading->bytes, error);
}

bool zip_entry_read(const struct zip_directory *directory, const struct zip_entry *entry,
                    const struct reading *reading, struct error *error) {
    struct payload payload = {directory->file, entry->size, entry->method};
    uint64_t start = 0;
    if (!zip_directory_locate(directory, entry, &start, error))
        return false;
    if (start > payload.stored.size || entry->stored_size > payload.stored.size - start)
        return fail(error, ERROR_INVALID, "it is cut off");
    payload.stored.start += start;
    payload.stored.size = entry->stored_size;
    const struct buffer *bytes = reading->bytes;
    return payload_unpack(payload, reading, error) &&
           (bytes->size < entry->size ||
            libdeflate_crc32(0, bytes->bytes, bytes->size) == entry->crc ||
            fail(error, ERROR_INVALID, "its CRC is wrong"));
}
