#include "types/image/huffman.h"

#include <string.h>

/* The codes must use up every pattern of bits, unless there is only one, or none. */
static bool is_allowed(const uint16_t *counts) {
    int unused = 1, total = 0;
    for (int length = 1; length <= LONGEST_CODE; length++) {
        unused = 2 * unused - counts[length];
        total += counts[length];
    }
    return unused == 0 || (total <= 1 && total == counts[1]);
}

static void sort_by_code(struct huffman *code, const uint8_t *lengths, int count,
                         uint32_t (*meaning_of)(unsigned symbol)) {
    int places[LONGEST_CODE + 1] = {0};
    for (int length = 1; length < LONGEST_CODE; length++)
        places[length + 1] = places[length] + code->counts[length];
    for (int symbol = 0; symbol < count; symbol++) {
        unsigned length = lengths[symbol];
        if (length)
            code->entries[places[length]++] = meaning_of((unsigned)symbol) + (length << 8) + length;
    }
}

/* The input has a code's first bit lowest, so this counts upwards from the other end. */
static unsigned next_code(unsigned code, int length) {
    unsigned zeros = code ^ ((1U << length) - 1);
    unsigned highest = zeros ? 1U << (31 - __builtin_clz(zeros)) : 0;
    return (code & (highest - 1)) | highest;
}

bool huffman_build(struct huffman *code, int table_bits, const uint8_t *lengths, int count,
                   uint32_t (*meaning_of)(unsigned symbol)) {
    memset(code->counts, 0, sizeof code->counts);
    for (int symbol = 0; symbol < count; symbol++)
        code->counts[lengths[symbol]]++;
    if (!is_allowed(code->counts))
        return false;
    sort_by_code(code, lengths, count, meaning_of);

    /* The table for one more bit is the table so far twice over, with the codes of that length. */
    const uint32_t *entry = code->entries;
    unsigned pattern = 0;
    code->table[0] = ENTRY_LONG;
    for (int length = 1; length <= table_bits; length++) {
        size_t half = (size_t)1 << (length - 1);
        memcpy(code->table + half, code->table, half * sizeof *code->table);
        for (int i = 0; i < code->counts[length]; i++, pattern = next_code(pattern, length))
            code->table[pattern] = *entry++;
    }
    return true;
}

uint32_t huffman_search(const struct huffman *code, uint64_t bits) {
    const uint32_t *entries = code->entries;
    unsigned place = 0; /* among the codes of this length, and the longer ones' beginnings */
    for (int length = 1; length <= LONGEST_CODE; length++, bits >>= 1) {
        place = 2 * place + (unsigned)(bits & 1);
        if (place < code->counts[length])
            return entries[place];
        place -= code->counts[length];
        entries += code->counts[length];
    }
    return ENTRY_INVALID;
}
