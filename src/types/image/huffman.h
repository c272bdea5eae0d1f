/* Tables that decode the Huffman codes of Deflate (RFC 1951). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LONGEST_CODE = 15,
    MOST_SYMBOLS = 288,
    MOST_TABLE_BITS = 11,
};

/* An entry says what the next bits of the input mean:
 *
 *   bits 0-7    how many bits to take: the code, and the extra bits that follow it
 *   bits 8-11   how many of those are the code
 *   bits 12-15  these flags
 *   bits 16-31  the value, to which the extra bits are added */
enum {
    ENTRY_LITERAL = 1 << 12,
    ENTRY_END = 1 << 13,     /* of the block */
    ENTRY_LONG = 1 << 14,    /* the code is longer than the table's index: use huffman_search */
    ENTRY_INVALID = 1 << 15, /* no symbol has this code, or the symbol must not be used */
};

/* What a symbol means, without its code. */
static inline uint32_t huffman_meaning(unsigned value, unsigned extra_bits, unsigned flags) {
    return value << 16 | flags | extra_bits;
}

struct huffman {
    uint32_t table[1 << MOST_TABLE_BITS]; /* by the next bits of the input */
    uint32_t entries[MOST_SYMBOLS];       /* in the order of their codes */
    uint16_t counts[LONGEST_CODE + 1];    /* of the codes of each length */
};

/* Fills the first `1 << table_bits` places of the table from the length of each symbol's code.
 * False if those lengths make no code that Deflate allows. */
bool huffman_build(struct huffman *code, int table_bits, const uint8_t *lengths, int count,
                   uint32_t (*meaning_of)(unsigned symbol));

/* The entry for the code that `bits` begin with, whatever its length. */
uint32_t huffman_search(const struct huffman *code, uint64_t bits);
