#include "types/image/inflater.h"

#include "types/image/huffman.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    HISTORY = 32 << 10, /* how far back a match reaches */
    STRIDE = 192 << 10, /* how much is inflated before the window slides; it stays in the cache */
    STEP = 16 << 10,    /* and how much at a time */
    OVERRUN = 512,      /* what the last symbols may write past their limit, with the padding */
    LITERAL_BITS = MOST_TABLE_BITS,
    DISTANCE_BITS = 9,
    LENGTH_CODE_BITS = 7,
    MOST_DISTANCES = 32,
};

/* The input. Its next bit is the lowest of `word`, which has `count` good ones. */
struct bits {
    const uint8_t *next;
    uint64_t word;
    unsigned count;
};

struct inflater {
    struct bits bits;
    const uint8_t *input_end;
    enum {
        BETWEEN_BLOCKS,
        IN_STORED_BLOCK,
        IN_CODED_BLOCK,
    } state;
    bool is_last_block;
    bool has_fixed_codes; /* some encoders write a block with those for every row */
    size_t stored_left;
    struct huffman literals, distances; /* the first has the lengths of matches too */

    struct buffer window;
    uint8_t *taken, *made; /* the ends of those parts of the window */
    uint32_t checksum;     /* of all that was made */
};

/* ---- Bits ---- */

/* Leaves at least 56 bits. */
static inline void refill(struct bits *bits) {
    uint64_t word;
    memcpy(&word, bits->next, sizeof word);
    bits->word |= word << bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56;
}

static inline unsigned peek(const struct bits *bits, unsigned count) {
    return (unsigned)(bits->word & (((uint64_t)1 << count) - 1));
}

static inline void drop(struct bits *bits, unsigned count) {
    bits->word >>= count;
    bits->count -= count;
}

/* Whether a refill could leave the padding. The bits in hand lie up to 8 bytes before `next`. */
static inline bool has_run_out(const struct bits *bits, const uint8_t *input_end) {
    return bits->next > input_end + sizeof bits->word;
}

/* For what is not hot. Past the end of the input it gives zeros. */
static unsigned take(struct inflater *inflater, unsigned count) {
    if (has_run_out(&inflater->bits, inflater->input_end))
        return 0;
    refill(&inflater->bits);
    unsigned value = peek(&inflater->bits, count);
    drop(&inflater->bits, count);
    return value;
}

/* Skips to a whole byte, and takes that many. NULL if they are not there. */
static const uint8_t *take_bytes(struct inflater *inflater, size_t count) {
    const uint8_t *at = inflater->bits.next - inflater->bits.count / 8;
    if (at > inflater->input_end || count > (size_t)(inflater->input_end - at))
        return NULL;
    inflater->bits = (struct bits){.next = at + count};
    return at;
}

/* Takes an entry's code and extra bits, and gives the value that they stand for. */
static inline unsigned take_value(struct bits *bits, uint32_t entry) {
    unsigned extra = peek(bits, entry & 63) >> (entry >> 8 & 15);
    drop(bits, entry & 63);
    return (entry >> 16) + extra;
}

/* ---- The start of a block ---- */

static uint32_t literal_meaning(unsigned symbol) {
    if (symbol <= 256)
        return huffman_meaning(symbol, 0, symbol < 256 ? ENTRY_LITERAL : ENTRY_END);
    if (symbol >= 285)
        return huffman_meaning(258, 0, symbol == 285 ? 0 : ENTRY_INVALID);
    unsigned step = symbol - 257, extra = step < 4 ? 0 : step / 4 - 1;
    return huffman_meaning(3 + (step < 4 ? step : (4 + step % 4) << extra), extra, 0);
}

static uint32_t distance_meaning(unsigned symbol) {
    if (symbol >= 30)
        return ENTRY_INVALID;
    unsigned extra = symbol < 2 ? 0 : symbol / 2 - 1;
    return huffman_meaning(1 + (symbol < 2 ? symbol : (2 + symbol % 2) << extra), extra, 0);
}

static uint32_t plain_meaning(unsigned symbol) {
    return huffman_meaning(symbol, 0, 0);
}

static bool use_codes(struct inflater *inflater, const uint8_t *lengths, int literals,
                      int distances) {
    inflater->state = IN_CODED_BLOCK;
    return huffman_build(&inflater->literals, LITERAL_BITS, lengths, literals, literal_meaning) &&
           huffman_build(&inflater->distances, DISTANCE_BITS, lengths + literals, distances,
                         distance_meaning);
}

static bool begin_fixed_block(struct inflater *inflater) {
    if (inflater->has_fixed_codes) {
        inflater->state = IN_CODED_BLOCK;
        return true;
    }
    inflater->has_fixed_codes = true;
    uint8_t lengths[MOST_SYMBOLS + MOST_DISTANCES];
    for (int i = 0; i < MOST_SYMBOLS + MOST_DISTANCES; i++)
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < MOST_SYMBOLS ? 8 : 5;
    return use_codes(inflater, lengths, MOST_SYMBOLS, MOST_DISTANCES);
}

/* The lengths of a block's codes are themselves coded, with symbols that repeat one. */
static bool take_lengths(struct inflater *inflater, const struct huffman *code, uint8_t *lengths,
                         unsigned count) {
    for (unsigned i = 0, repeats; i < count; i += repeats) {
        take(inflater, 0);
        uint32_t entry = code->table[peek(&inflater->bits, LENGTH_CODE_BITS)];
        take(inflater, entry & 63);
        unsigned symbol = entry >> 16;
        repeats = symbol < 16    ? 1
                  : symbol == 16 ? 3 + take(inflater, 2)
                  : symbol == 17 ? 3 + take(inflater, 3)
                                 : 11 + take(inflater, 7);
        if (entry & ENTRY_LONG || repeats > count - i || (symbol == 16 && i == 0))
            return false;
        memset(lengths + i, symbol < 16 ? (int)symbol : symbol == 16 ? lengths[i - 1] : 0, repeats);
    }
    return true;
}

static bool begin_dynamic_block(struct inflater *inflater) {
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    unsigned literals = 257 + take(inflater, 5), distances = 1 + take(inflater, 5);
    unsigned listed = 4 + take(inflater, 4);
    uint8_t lengths[MOST_SYMBOLS + MOST_DISTANCES] = {0};
    for (unsigned i = 0; i < listed; i++)
        lengths[order[i]] = (uint8_t)take(inflater, 3);
    struct huffman *code = &inflater->literals; /* is free for now */
    inflater->has_fixed_codes = false;
    return literals <= 286 && distances <= 30 &&
           huffman_build(code, LENGTH_CODE_BITS, lengths, sizeof order, plain_meaning) &&
           take_lengths(inflater, code, lengths, literals + distances) &&
           use_codes(inflater, lengths, (int)literals, (int)distances);
}

static bool begin_stored_block(struct inflater *inflater) {
    const uint8_t *size = take_bytes(inflater, 4);
    if (!size)
        return false;
    inflater->state = IN_STORED_BLOCK;
    inflater->stored_left = size[0] | (size_t)size[1] << 8;
    return (size[0] ^ size[2]) == 255 && (size[1] ^ size[3]) == 255;
}

static bool begin_block(struct inflater *inflater) {
    inflater->is_last_block = take(inflater, 1);
    unsigned kind = take(inflater, 2);
    return kind == 0   ? begin_stored_block(inflater)
           : kind == 1 ? begin_fixed_block(inflater)
                       : kind == 2 && begin_dynamic_block(inflater);
}

/* ---- The content of a block ---- */

static bool copy_stored(struct inflater *inflater, const uint8_t *limit) {
    size_t room = (size_t)(limit - inflater->made);
    size_t count = inflater->stored_left < room ? inflater->stored_left : room;
    const uint8_t *bytes = take_bytes(inflater, count);
    if (!bytes)
        return false;
    memcpy(inflater->made, bytes, count);
    inflater->made += count;
    inflater->stored_left -= count;
    if (inflater->stored_left == 0)
        inflater->state = BETWEEN_BLOCKS;
    return true;
}

/* Copies in wide steps, and so writes up to 31 bytes too many. In an image, the short distances
 * that matter repeat one byte or one pixel. */
static inline void copy_match(uint8_t *to, size_t distance, size_t length) {
    typedef uint32_t words __attribute__((vector_size(16)));
    const uint8_t *from = to - distance, *end = to + length;
    words run;
    if (distance >= sizeof run) {
        do {
            memcpy(to, from, sizeof run);
            memcpy(to + sizeof run, from + sizeof run, sizeof run);
            to += 2 * sizeof run, from += 2 * sizeof run;
        } while (to < end);
    } else if (distance == 1 || distance == 4) {
        uint32_t word;
        memcpy(&word, from, sizeof word);
        run = (words){0} + (distance == 1 ? *from * 0x01010101U : word);
        do {
            memcpy(to, &run, sizeof run);
            memcpy(to + sizeof run, &run, sizeof run);
            to += 2 * sizeof run;
        } while (to < end);
    } else {
        memcpy(&run, from, sizeof run);
        do {
            memcpy(to, &run, sizeof run);
            to += distance;
        } while (to < end);
    }
}

static inline uint32_t look_up(const struct huffman *code, const struct bits *bits, int width) {
    return code->table[peek(bits, (unsigned)width)];
}

/* Returns the next entry. */
static inline uint32_t put_literal(uint8_t **to, struct bits *bits, const struct huffman *literals,
                                   uint32_t entry) {
    *(*to)++ = (uint8_t)(entry >> 16);
    drop(bits, entry & 63);
    return look_up(literals, bits, LITERAL_BITS);
}

/* Works on copies of the state, which the compiler can keep in registers. A refill lasts for three
 * literals from the table, or for one match. The next entry is looked up before a match is copied,
 * so that the processor can do both at once. */
static bool decode_symbols(struct inflater *inflater, const uint8_t *limit) {
    const struct huffman *literals = &inflater->literals, *distances = &inflater->distances;
    const uint8_t *start = inflater->window.bytes, *input_end = inflater->input_end;
    struct bits bits = inflater->bits;
    uint8_t *to = inflater->made;
    if (has_run_out(&bits, input_end))
        return false;
    refill(&bits);
    uint32_t entry = look_up(literals, &bits, LITERAL_BITS);
    while (to < limit && !has_run_out(&bits, input_end)) {
        if (entry & ENTRY_LITERAL) {
            entry = put_literal(&to, &bits, literals, entry);
            if (entry & ENTRY_LITERAL) {
                entry = put_literal(&to, &bits, literals, entry);
                if (entry & ENTRY_LITERAL)
                    entry = put_literal(&to, &bits, literals, entry);
            }
            refill(&bits);
            if (entry & ENTRY_LITERAL)
                continue;
        }
        if (entry & (ENTRY_LONG | ENTRY_END | ENTRY_INVALID)) {
            if (entry & ENTRY_INVALID)
                return false;
            if (entry & ENTRY_LONG) {
                entry = huffman_search(literals, bits.word);
                continue;
            }
            drop(&bits, entry & 63);
            inflater->state = BETWEEN_BLOCKS;
            break;
        }
        size_t length = take_value(&bits, entry);
        entry = look_up(distances, &bits, DISTANCE_BITS);
        if (entry & (ENTRY_LONG | ENTRY_INVALID)) {
            entry = huffman_search(distances, bits.word);
            if (entry & ENTRY_INVALID)
                return false;
        }
        size_t distance = take_value(&bits, entry);
        if (distance > (size_t)(to - start))
            return false;
        refill(&bits);
        entry = look_up(literals, &bits, LITERAL_BITS);
        copy_match(to, distance, length);
        to += length;
    }
    inflater->bits = bits;
    inflater->made = to;
    return true;
}

/* ---- The stream ---- */

static bool has_ended(const struct inflater *inflater) {
    return inflater->is_last_block && inflater->state == BETWEEN_BLOCKS;
}

/* Inflates until the window is filled up to `limit` or a little further, or the stream ends. */
static bool make(struct inflater *inflater, const uint8_t *limit) {
    const uint8_t *first = inflater->made;
    bool ok = true;
    while (ok && inflater->made < limit && !has_ended(inflater))
        ok = inflater->state == BETWEEN_BLOCKS    ? begin_block(inflater)
             : inflater->state == IN_STORED_BLOCK ? copy_stored(inflater, limit)
                                                  : decode_symbols(inflater, limit);
    inflater->checksum =
        libdeflate_adler32(inflater->checksum, first, (size_t)(inflater->made - first));
    return ok;
}

/* Drops what has been taken, but for the history. */
static void slide(struct inflater *inflater) {
    size_t taken = (size_t)(inflater->taken - inflater->window.bytes);
    size_t dropped = taken > HISTORY ? taken - HISTORY : 0;
    inflater->taken -= dropped;
    inflater->made -= dropped;
    memmove(inflater->window.bytes, inflater->window.bytes + dropped,
            (size_t)(inflater->made - inflater->window.bytes));
}

const uint8_t *inflater_take(struct inflater *inflater, size_t count) {
    if ((size_t)(inflater->made - inflater->taken) < count) {
        const uint8_t *end = inflater->window.bytes + inflater->window.size - OVERRUN;
        if (end - inflater->taken < (ptrdiff_t)count)
            slide(inflater);
        ptrdiff_t room = end - inflater->taken, wanted = (ptrdiff_t)count + STEP;
        if (!make(inflater, inflater->taken + (wanted < room ? wanted : room)) ||
            (size_t)(inflater->made - inflater->taken) < count)
            return NULL;
    }
    inflater->taken += count;
    return inflater->taken - count;
}

bool inflater_finish(struct inflater *inflater) {
    if (inflater_take(inflater, 1) || !has_ended(inflater))
        return false;
    const uint8_t *sum = take_bytes(inflater, 4);
    return sum && ((uint32_t)sum[0] << 24 | (uint32_t)sum[1] << 16 | (uint32_t)sum[2] << 8 |
                   sum[3]) == inflater->checksum;
}

/* Deflate, with a window of at most 32 KiB, and no dictionary. */
static bool has_zlib_header(const uint8_t *stream, size_t size) {
    return size >= 2 && (stream[0] & 0x8f) == 8 && !(stream[1] & 0x20) &&
           (stream[0] << 8 | stream[1]) % 31 == 0;
}

struct inflater *inflater_new(const uint8_t *stream, size_t size, size_t total, size_t most,
                              struct pool *pool) {
    size_t room = HISTORY + STRIDE + most;
    struct inflater *inflater = has_zlib_header(stream, size) ? malloc(sizeof *inflater) : NULL;
    if (!inflater ||
        !buffer_take(&inflater->window, pool, (total < room ? total + 1 : room) + OVERRUN)) {
        free(inflater);
        return NULL;
    }
    inflater->bits = (struct bits){.next = stream + 2};
    inflater->input_end = stream + size;
    inflater->state = BETWEEN_BLOCKS;
    inflater->is_last_block = inflater->has_fixed_codes = false;
    inflater->taken = inflater->made = inflater->window.bytes;
    inflater->checksum = 1;
    return inflater;
}

void inflater_free(struct inflater *inflater) {
    if (inflater)
        buffer_release(&inflater->window);
    free(inflater);
}
