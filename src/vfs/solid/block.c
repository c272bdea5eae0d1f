#include "vfs/solid/block.h"

#include "base/array.h"
#include "base/library.h"

#include <lzma.h>
#include <stdlib.h>

#define LZMA_FUNCTIONS(X) X(lzma_code) X(lzma_end) X(lzma_properties_decode) X(lzma_raw_decoder)

DECLARE_LIBRARY(liblzma, LZMA_FUNCTIONS);
DEFINE_LIBRARY(liblzma, LZMA_FUNCTIONS, "liblzma", NULL);

enum {
    PIECE_BYTES = 64 << 10
};

static const struct method {
    uint64_t number;
    lzma_vli filter;
    bool has_dictionary;
} methods[] = {
    {0x030101, LZMA_FILTER_LZMA1, true},
    {0x21, LZMA_FILTER_LZMA2, true},
    {0x03, LZMA_FILTER_DELTA, false}, /* which 7-Zip chooses for WAV files */
    {0x03030103, LZMA_FILTER_X86, false},
};

/* The caller frees the filter's options. */
static bool make_filter(lzma_filter *filter, const struct coder *coder, uint64_t block_size) {
    const struct method *method = methods;
    while (method->number != coder->method)
        if (++method == methods + COUNT_OF(methods))
            return false;
    filter->id = method->filter;
    if (liblzma.lzma_properties_decode(filter, NULL, coder->properties.at,
                                       coder->properties.left) != LZMA_OK)
        return false;
    lzma_options_lzma *options = filter->options;
    if (method->has_dictionary && options->dict_size > block_size)
        options->dict_size = (uint32_t)block_size;
    return true;
}

static bool start(lzma_stream *stream, const struct block *block) {
    lzma_filter filters[MOST_CODERS + 1] = {0};
    size_t count = block->coder_count;
    filters[count].id = LZMA_VLI_UNKNOWN;
    bool ok = count > 0;
    for (size_t i = 0; ok && i < count; i++) /* liblzma lists them in the order of encoding */
        ok = make_filter(&filters[count - 1 - i], &block->coders[i], block->size);
    ok = ok && liblzma.lzma_raw_decoder(stream, filters) == LZMA_OK;
    for (size_t i = 0; i < count; i++)
        free(filters[i].options);
    return ok;
}

/* LZMA need not mark its end, so this stops at the size. liblzma fails once it is stuck. */
static bool run(lzma_stream *stream, struct slice packed, uint64_t size, uint8_t *pieces,
                block_writer write, void *context) {
    uint8_t *input = pieces, *output = pieces + PIECE_BYTES;
    lzma_ret status = LZMA_OK;
    while (status == LZMA_OK && stream->total_out < size) {
        if (stream->avail_in == 0) {
            int64_t got = slice_read(&packed, input, PIECE_BYTES);
            if (got < 0)
                return false;
            stream->next_in = input;
            stream->avail_in = (size_t)got;
        }
        uint64_t left = size - stream->total_out;
        stream->next_out = output;
        stream->avail_out = left < PIECE_BYTES ? (size_t)left : PIECE_BYTES;
        status = liblzma.lzma_code(stream, LZMA_RUN);
        if (!write(context, output, (size_t)(stream->next_out - output)))
            return false;
    }
    return stream->total_out == size;
}

bool block_unpack(const struct block *block, struct slice archive, block_writer write,
                  void *context) {
    if (block->packed_start > archive.size ||
        block->packed_size > archive.size - block->packed_start)
        return false;
    struct slice packed = archive;
    packed.position = block->packed_start;
    packed.size = block->packed_start + block->packed_size;

    struct error error = {0};
    bool is_loaded = library_load(&liblzma_library, &error);
    error_clear(&error);
    if (!is_loaded)
        return false;
    lzma_stream stream = LZMA_STREAM_INIT;
    uint8_t *pieces = malloc(2 * PIECE_BYTES);
    bool ok = pieces && start(&stream, block) &&
              run(&stream, packed, block->size, pieces, write, context);
    liblzma.lzma_end(&stream);
    free(pieces);
    return ok;
}
