#include "types/image/census.h"

#include <string.h>

/* The compiler turns these into SSE2 or NEON, or else plain code. */
typedef uint32_t words __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

enum {
    FIRST_SLOT_BITS = 12,
    SLOTS_FOR_A_COLOR = 4,
    MOST_PROBES = 48,
    RUN = 2 * sizeof(words) / sizeof(uint32_t), /* pixels that are looked at together */
};

static inline uint32_t home_of(uint32_t color, int slot_bits) {
    return color * 0x9e3779b1U >> (32 - slot_bits);
}

/* The slot that has the colour, or else the free one where it belongs. NULL if that is too far. */
static uint16_t *find_slot(const struct census *census, uint32_t color) {
    uint32_t home = home_of(color, census->slot_bits), mask = (1U << census->slot_bits) - 1;
    for (uint32_t i = 0; i < MOST_PROBES; i++) {
        uint16_t *slot = &census->slots[(home + i) & mask];
        if (*slot == 0 || census->colors[*slot] == color)
            return slot;
    }
    return NULL;
}

static size_t room_for_colors(int slot_bits) {
    return ((size_t)1 << slot_bits) / SLOTS_FOR_A_COLOR;
}

static bool take_memory(struct census *census, int slot_bits, struct pool *scratch) {
    size_t color_bytes = room_for_colors(slot_bits) * sizeof *census->colors;
    size_t slot_bytes = sizeof *census->slots << slot_bits;
    *census = (struct census){.slot_bits = slot_bits};
    if (!buffer_take(&census->memory, scratch, color_bytes + slot_bytes))
        return false;
    census->colors = (uint32_t *)census->memory.bytes;
    census->slots = memset(census->memory.bytes + color_bytes, 0, slot_bytes);
    return true;
}

bool census_begin(struct census *census, const uint8_t *first, struct pool *scratch) {
    if (!take_memory(census, FIRST_SLOT_BITS, scratch))
        return false;
    memcpy(&census->colors[census->count++], first, sizeof *census->colors);
    return true;
}

static bool grow(struct census *census) {
    struct census larger;
    if (!take_memory(&larger, census->slot_bits + 2, census->memory.pool))
        return false;
    larger.count = census->count;
    memcpy(larger.colors, census->colors, census->count * sizeof *census->colors);
    for (size_t i = 1; i < larger.count; i++) {
        uint16_t *slot = find_slot(&larger, larger.colors[i]);
        if (!slot) {
            census_clear(&larger);
            return false;
        }
        *slot = (uint16_t)i;
    }
    census_clear(census);
    *census = larger;
    return true;
}

/* The colour's index, which is new if need be. -1 if it can have none. */
__attribute__((noinline)) static int find_or_add(struct census *census, uint32_t color,
                                                 size_t most) {
    uint16_t *slot = find_slot(census, color);
    if (slot && census->colors[*slot] == color)
        return *slot;
    if (census->count >= most)
        return -1;
    if (census->count == room_for_colors(census->slot_bits))
        slot = grow(census) ? find_slot(census, color) : NULL;
    if (!slot)
        return -1;
    *slot = (uint16_t)census->count;
    census->colors[census->count++] = color;
    return *slot;
}

/* A copy of what the hot loop needs, which the compiler can keep in registers. */
struct table {
    const uint32_t *colors;
    const uint16_t *slots;
    int slot_bits;
};

static inline struct table table_of(const struct census *census) {
    return (struct table){census->colors, census->slots, census->slot_bits};
}

__attribute__((always_inline)) static inline int
index_of(struct census *census, struct table *table, const uint8_t *pixel, size_t most) {
    uint32_t color;
    memcpy(&color, pixel, sizeof color);
    int index = table->slots[home_of(color, table->slot_bits)];
    if (__builtin_expect(table->colors[index] != color, false)) {
        index = find_or_add(census, color, most);
        *table = table_of(census);
    }
    return index;
}

static inline bool is_one_color(const uint8_t *run) {
    words first, second;
    memcpy(&first, run, sizeof first);
    memcpy(&second, run + sizeof first, sizeof second);
    halves differs = (halves)((first ^ first[0]) | (second ^ first[0]));
    return (differs[0] | differs[1]) == 0;
}

/* Inlined, so that each width of index gets a loop of its own. */
__attribute__((always_inline)) static inline size_t index_pixels(struct census *census,
                                                                 const uint8_t *rgba, size_t count,
                                                                 size_t most, uint8_t *low,
                                                                 uint8_t *high) {
    struct table table = table_of(census);
    for (size_t i = 0; i < count;) {
        if (count - i >= RUN && is_one_color(rgba + 4 * i)) {
            int index = index_of(census, &table, rgba + 4 * i, most);
            if (index < 0)
                return i;
            memset(low + i, index & 255, RUN);
            if (high)
                memset(high + i, index >> 8, RUN);
            i += RUN;
            continue;
        }
        for (size_t end = count - i < RUN ? count : i + RUN; i < end; i++) {
            int index = index_of(census, &table, rgba + 4 * i, most);
            if (index < 0)
                return i;
            low[i] = (uint8_t)index;
            if (high)
                high[i] = (uint8_t)(index >> 8);
        }
    }
    return count;
}

size_t census_index(struct census *census, const uint8_t *rgba, size_t count, size_t most,
                    uint8_t *low, uint8_t *high) {
    return high ? index_pixels(census, rgba, count, most, low, high)
                : index_pixels(census, rgba, count, most, low, NULL);
}

void census_clear(struct census *census) {
    buffer_release(&census->memory);
    *census = (struct census){0};
}
