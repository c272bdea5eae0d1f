#include "types/document/codec.h"

#include "base/binary.h"

#include <libdeflate.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#define SPACE " \n\r\t"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum {
    HEAVY_BYTES = 128 * 1024,
    FIRST_GUESS = 1024 * 1024, /* of what compressed data holds */
    GROWTH = 4,
    QUOTED_BYTES = 24,
    RECENT_NUMBERS = 4096,
};

const char *const codec_names[] = {"base64", "csv", "zlib", "gzip", "zstd", "distinct", NULL};

struct codec_job {
    struct job job;
    enum codec codec;
    size_t max_bytes;
    struct pool *pool;
    struct buffer input, output;
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool take_output(struct codec_job *work, size_t size) {
    buffer_release(&work->output);
    return buffer_take(&work->output, work->pool, smaller(size, work->max_bytes)) ||
           fail_out_of_memory(&work->job.error);
}

static bool fail_too_long(struct codec_job *work) {
    return fail(&work->job.error, ERROR_LIMIT, "the %s data is past its limit of %zu bytes",
                codec_names[work->codec], work->max_bytes);
}

/* Quotes the input from `at`, as far as it is plain and belongs to one value. */
static bool fail_at(struct codec_job *work, const uint8_t *at, const char *expected) {
    size_t line = 1;
    for (const uint8_t *before = work->input.bytes; before < at; before++)
        line += *before == '\n';
    int length = 0;
    while (length < QUOTED_BYTES && at[length] > ' ' && at[length] <= '~' &&
           (length == 0 || at[length] != ','))
        length++;
    if (length == 0)
        return fail(&work->job.error, ERROR_INVALID,
                    "line %zu of the %s data has the byte 0x%02x in place of %s", line,
                    codec_names[work->codec], *at, expected);
    return fail(&work->job.error, ERROR_INVALID,
                "line %zu of the %s data has '%.*s' in place of %s", line, codec_names[work->codec],
                length, (const char *)at, expected);
}

/* These stop at the NUL that follows every buffer. */
static const uint8_t *skip_space(const uint8_t *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

static bool is_digit(uint8_t c) {
    return c >= '0' && c <= '9';
}

/* libsodium refuses spare bits that are not zero, which other decoders let pass. One more digit
 * turns those into a spare byte. */
static bool decode_base64(struct codec_job *work) {
    char *text = (char *)work->input.bytes;
    size_t length = strspn(text, BASE64_DIGITS SPACE), digits = 0;
    const char *end = text + length + strspn(text + length, "=" SPACE);
    if (end < text + work->input.size)
        return fail_at(work, (const uint8_t *)end, "base64 digits");
    for (size_t i = 0; i < length; i++)
        digits += text[i] > ' ';
    if (digits % 4 == 1)
        return fail(&work->job.error, ERROR_INVALID, "the base64 data is cut off");
    size_t size = digits * 3 / 4;
    if (size > work->max_bytes)
        return fail_too_long(work);
    if (digits % 4 > 0)
        text[length++] = 'A';
    if (!take_output(work, size)) /* the spare byte takes the place of its NUL */
        return false;
    (void)sodium_base642bin(work->output.bytes, size + 1, text, length, SPACE, NULL, NULL,
                            sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
    work->output.bytes[size] = '\0';
    return true;
}

static bool decode_csv(struct codec_job *work) {
    /* A number and its separator take two bytes at least. */
    if (!take_output(work, (work->input.size / 2 + 1) * 4))
        return false;
    const uint8_t *at = skip_space(work->input.bytes), *end = work->input.bytes + work->input.size;
    uint8_t *out = work->output.bytes, *out_end = out + work->output.size;
    while (at < end) {
        const uint8_t *start = at;
        uint64_t number = 0;
        while (is_digit(*at) && number <= UINT32_MAX)
            number = number * 10 + (*at++ - '0');
        const uint8_t *after = skip_space(at);
        bool is_ended = *after == ',' || after == end || memchr(at, '\n', (size_t)(after - at));
        if (at == start || number > UINT32_MAX || !is_ended)
            return fail_at(work, start, "a whole number from 0 to 4294967295 and a comma");
        if (out_end - out < 4)
            return fail_too_long(work);
        for (int shift = 0; shift < 32; shift += 8)
            *out++ = (uint8_t)(number >> shift);
        at = *after == ',' ? skip_space(after + 1) : after;
    }
    work->output.size = (size_t)(out - work->output.bytes);
    return true;
}

static int compare_numbers(const void *a, const void *b) {
    uint64_t first = little_endian(a, 4), second = little_endian(b, 4);
    return (first > second) - (first < second);
}

/* Drops most repeats in one pass, so that little is left to sort. Returns how many stay. */
static size_t thin_out(uint32_t *numbers, size_t count) {
    uint32_t recent[RECENT_NUMBERS];
    for (uint32_t slot = 0; slot < RECENT_NUMBERS; slot++)
        recent[slot] = slot + 1; /* which belongs in another slot */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (recent[numbers[i] % RECENT_NUMBERS] != numbers[i])
            numbers[kept++] = recent[numbers[i] % RECENT_NUMBERS] = numbers[i];
    return kept;
}

static bool keep_distinct(struct codec_job *work) {
    if (work->input.size % 4 != 0)
        return fail(&work->job.error, ERROR_INVALID, "%zu bytes are no list of 4-byte numbers",
                    work->input.size);
    uint32_t *numbers = (uint32_t *)work->input.bytes;
    size_t count = thin_out(numbers, work->input.size / 4), kept = 0;
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || numbers[i] != numbers[kept - 1])
            numbers[kept++] = numbers[i];
    if (kept * 4 > work->max_bytes)
        return fail_too_long(work);
    if (!take_output(work, kept * 4))
        return false;
    memcpy(work->output.bytes, numbers, kept * 4);
    return true;
}

enum outcome {
    DECOMPRESSED,
    NEEDS_ROOM,
    DAMAGED,
    OUT_OF_MEMORY
};

static enum outcome run_zstd(const struct buffer *input, struct buffer *output) {
    size_t size = ZSTD_decompress(output->bytes, output->size, input->bytes, input->size);
    switch (ZSTD_getErrorCode(size)) {
    case ZSTD_error_no_error:
        output->size = size;
        return DECOMPRESSED;
    case ZSTD_error_dstSize_tooSmall:
        return NEEDS_ROOM;
    case ZSTD_error_memory_allocation:
        return OUT_OF_MEMORY;
    default:
        return DAMAGED;
    }
}

/* A gzip file is a series of members. Like gzip itself, this passes over anything else that follows
 * one, such as padding. */
static bool starts_gzip_member(const struct buffer *input, size_t at) {
    return at < input->size && input->bytes[at] == 0x1f &&
           (at + 1 == input->size || input->bytes[at + 1] == 0x8b);
}

static enum outcome run_inflate(const struct buffer *input, struct buffer *output, bool is_gzip) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return OUT_OF_MEMORY;
    size_t read = 0, size = 0;
    enum libdeflate_result result;
    do {
        size_t taken = 0, made = 0;
        result = (is_gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex)(
            inflater, input->bytes + read, input->size - read, output->bytes + size,
            output->size - size, &taken, &made);
        read += taken;
        size += made;
    } while (result == LIBDEFLATE_SUCCESS && is_gzip && starts_gzip_member(input, read));
    libdeflate_free_decompressor(inflater);
    if (result != LIBDEFLATE_SUCCESS)
        return result == LIBDEFLATE_INSUFFICIENT_SPACE ? NEEDS_ROOM : DAMAGED;
    output->size = size;
    return DECOMPRESSED;
}

/* Starts over with more room until it fits, so no size that the data claims is ever believed. */
static bool decompress(struct codec_job *work) {
    for (size_t room = FIRST_GUESS; take_output(work, room); room *= GROWTH) {
        enum outcome outcome = work->codec == CODEC_ZSTD ? run_zstd(&work->input, &work->output)
                                                         : run_inflate(&work->input, &work->output,
                                                                       work->codec == CODEC_GZIP);
        if (outcome == DECOMPRESSED)
            return true;
        if (outcome == OUT_OF_MEMORY)
            return fail_out_of_memory(&work->job.error);
        if (outcome == DAMAGED)
            return fail(&work->job.error, ERROR_INVALID, "the %s data is damaged or cut off",
                        codec_names[work->codec]);
        if (room >= work->max_bytes)
            return fail_too_long(work);
    }
    return false;
}

static void run(struct job *job) {
    struct codec_job *work = (struct codec_job *)job;
    if (work->codec == CODEC_BASE64)
        decode_base64(work);
    else if (work->codec == CODEC_CSV)
        decode_csv(work);
    else if (work->codec == CODEC_DISTINCT)
        keep_distinct(work);
    else
        decompress(work);
    buffer_release(&work->input);
    job->bytes = work->output.capacity;
}

static void destroy(struct job *job) {
    struct codec_job *work = (struct codec_job *)job;
    buffer_release(&work->input);
    buffer_release(&work->output);
    free(work);
}

bool codec_is_heavy(enum codec codec, size_t size, size_t max_bytes) {
    bool is_compressed = codec == CODEC_ZLIB || codec == CODEC_GZIP || codec == CODEC_ZSTD;
    return (is_compressed ? max_bytes : size) > HEAVY_BYTES;
}

struct job *codec_job(enum codec codec, const void *bytes, size_t size, size_t max_bytes,
                      struct pool *pool) {
    struct codec_job *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    *work = (struct codec_job){
        .job = {.run = run, .destroy = destroy},
        .codec = codec,
        .max_bytes = max_bytes,
        .pool = pool,
    };
    if (!buffer_take(&work->input, pool, size)) {
        free(work);
        return NULL;
    }
    memcpy(work->input.bytes, bytes, size);
    return &work->job;
}

const struct buffer *codec_output(const struct job *job) {
    return job->run == run ? &((const struct codec_job *)job)->output : NULL;
}
