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

static inline size_t home_of(uint32_t color, size_t mask) {
    return color * UINT64_C(0x9e3779b97f4a7c15) >> 46 & mask;
}

static inline uint32_t color_at(const uint8_t *rgba, size_t i) {
    uint32_t color;
    memcpy(&color, rgba + i * sizeof color, sizeof color);
    return color;
}

/* The slot that has the colour, or else the free one where it belongs. NULL if that is too far. */
static uint16_t *find_slot(const struct census *census, uint32_t color) {
    size_t mask = ((size_t)1 << census->slot_bits) - 1, home = home_of(color, mask);
    for (size_t i = 0; i < MOST_PROBES; i++) {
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
static int find_or_add(struct census *census, uint32_t color, size_t most) {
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

/* Indexes pixels one by one. Returns where it stopped. */
static size_t index_slowly(struct census *census, const uint8_t *rgba, size_t i, size_t end,
                           size_t most, uint8_t *low, uint8_t *high) {
    for (; i < end; i++) {
        int index = find_or_add(census, color_at(rgba, i), most);
        if (index < 0)
            break;
        low[i] = (uint8_t)index;
        if (high)
            high[i] = (uint8_t)(index >> 8);
    }
    return i;
}

static inline bool is_one_color(const uint8_t *run) {
    words first, second;
    memcpy(&first, run, sizeof first);
    memcpy(&second, run + sizeof first, sizeof second);
    halves differs = (halves)((first ^ first[0]) | (second ^ first[0]));
    return (differs[0] | differs[1]) == 0;
}

/* Indexes whole runs from pixel `i` on, and returns where it stopped: at a colour that is not in
 * its home slot, or at the end. The last run overlaps the one before. Inlined, so that each width
 * of index gets a loop of its own. */
__attribute__((always_inline)) static inline size_t index_quickly(const struct census *census,
                                                                  const uint8_t *rgba, size_t i,
                                                                  size_t count, uint8_t *low,
                                                                  uint8_t *high, bool is_wide) {
    const uint32_t *colors = census->colors;
    const uint16_t *slots = census->slots;
    size_t mask = ((size_t)1 << census->slot_bits) - 1;
    for (; i < count; i += RUN) {
        i = i < count - RUN ? i : count - RUN;
        if (is_one_color(rgba + i * sizeof *colors)) {
            unsigned index = slots[home_of(color_at(rgba, i), mask)];
            if (colors[index] != color_at(rgba, i))
                return i;
            memset(low + i, (int)(index & 255), RUN);
            if (is_wide)
                memset(high + i, (int)(index >> 8), RUN);
            continue;
        }
#pragma GCC unroll 8
        for (size_t j = 0; j < RUN; j++) {
            uint32_t color = color_at(rgba, i + j);
            unsigned index = slots[home_of(color, mask)];
            if (__builtin_expect(colors[index] != color, false))
                return i + j;
            low[i + j] = (uint8_t)index;
            if (is_wide)
                high[i + j] = (uint8_t)(index >> 8);
        }
    }
    return count;
}

size_t census_index(struct census *census, const uint8_t *rgba, size_t count, size_t most,
                    uint8_t *low, uint8_t *high) {
    size_t i = 0;
    while (count - i >= RUN) {
        size_t stop = high ? index_quickly(census, rgba, i, count, low, high, true)
                           : index_quickly(census, rgba, i, count, low, NULL, false);
        if (stop == count)
            return count;
        i = stop > i ? stop : i;
        if (index_slowly(census, rgba, i, i + 1, most, low, high) == i)
            return i;
        i++;
    }
    return index_slowly(census, rgba, i, count, most, low, high);
}

void census_clear(struct census *census) {
    buffer_release(&census->memory);
    *census = (struct census){0};
}
