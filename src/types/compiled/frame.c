#include "types/compiled/frame.h"

#include "vfs/pack/entry.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    ZSTD_LEVEL = 9,
    LONG_MATCH = 7, /* unpacking costs most for each match, so fewer and longer ones are quicker */
};

static size_t compress(struct buffer *frame, const void *bytes, size_t size, bool for_speed) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, for_speed ? LONG_MATCH : 0);
    size_t written = ZSTD_compress2(context, frame->bytes, frame->size, bytes, size);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(written) ? 0 : written;
}

void frame_add(struct text *out, const void *bytes, size_t size, bool for_speed) {
    struct buffer frame = {0};
    size_t written = buffer_take(&frame, NULL, ZSTD_compressBound(size))
                         ? compress(&frame, bytes, size, for_speed)
                         : 0;
    if (written == 0)
        out->failed = true;
    else
        text_add_bytes(out, (const char *)frame.bytes, written);
    buffer_release(&frame);
}

bool frame_take(struct cursor *from, struct pool *pool, size_t size, struct buffer *bytes,
                struct error *error) {
    size_t length = ZSTD_findFrameCompressedSize(from->at, from->left);
    const uint8_t *frame = ZSTD_isError(length) ? NULL : take_bytes(from, length);
    if (!frame || ZSTD_getFrameContentSize(frame, length) != size)
        return fail_damaged_entry(error, "a zstd frame is missing, or of the wrong size");
    if (!buffer_take(bytes, pool, size))
        return fail_out_of_memory(error);
    if (!pool)
        buffer_prefault(bytes);
    size_t got = ZSTD_decompress(bytes->bytes, size, frame, length);
    if (ZSTD_getErrorCode(got) == ZSTD_error_memory_allocation)
        return fail_out_of_memory(error);
    return got == size || fail_damaged_entry(error, "a zstd frame does not unpack");
}
