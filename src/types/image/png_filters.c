#include "types/image/png_filters.h"

#include <string.h>

/* Without the optimiser, GCC would warn of branches that a constant `step` never takes. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#else
#define ALWAYS_INLINE static inline
#endif

enum filter {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
};

/* The compiler turns these into SSE2 or NEON, or else plain code. */
typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));
typedef int16_t channels __attribute__((vector_size(16))); /* one pixel, with room for sums */

enum {
    RUN_BYTES = 2 * sizeof(bytes),
};

static bytes load(const uint8_t *from) {
    bytes value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Every other byte goes to the first half of the vector, and the rest to the second. */
ALWAYS_INLINE channels widen(const uint8_t *pixel, size_t step) {
    if (step <= sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, pixel, step == 3 ? sizeof word : step);
        return (channels)(words){word, step > 1 ? word >> 8 : 0} & 255;
    }
    uint64_t half;
    memcpy(&half, pixel, sizeof half);
    return (channels)(halves){half, half >> 8} & 255;
}

ALWAYS_INLINE void narrow(uint8_t *to, channels pixel, size_t step) {
    if (step <= sizeof(uint32_t)) {
        uint32_t word = ((words)pixel)[0] | (step > 1 ? ((words)pixel)[1] << 8 : 0);
        memcpy(to, &word, step);
    } else {
        uint64_t half = ((halves)pixel)[0] | ((halves)pixel)[1] << 8;
        memcpy(to, &half, step);
    }
}

/* Widens four pixels as `widen` does one, two to each vector. */
static inline void split(channels pairs[2], bytes pixels) {
    words even = (words)((channels)pixels & 255), odd = (words)(((channels)pixels >> 8) & 255);
    pairs[0] = (channels)(words){even[0], odd[0], even[1], odd[1]};
    pairs[1] = (channels)(words){even[2], odd[2], even[3], odd[3]};
}

static inline channels second_half(channels pair) {
    return (channels)(halves){((halves)pair)[1], ((halves)pair)[1]};
}

/* Each channel wraps at 256. */
static inline channels add(channels a, channels b) {
    return (channels)((bytes)a + (bytes)b);
}

static channels lesser(channels a, channels b) {
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++)
        a[i] = (int16_t)(a[i] < b[i] ? a[i] : b[i]);
    return a;
}

static channels greater(channels a, channels b) {
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++)
        a[i] = (int16_t)(a[i] > b[i] ? a[i] : b[i]);
    return a;
}

/* Of the three, the nearest to left + above - corner. That is the corner only if it lies in the
 * middle third between the others; else it is the one of them that is further from the corner.
 * A comparison gives a mask. */
static inline channels paeth(channels left, channels above, channels corner) {
    channels low = lesser(left, above), high = greater(left, above);
    channels pivot = 3 * corner - above - left;
    return greater(greater(low, corner & (pivot < high)), high & (pivot <= low));
}

/* Undoes Paeth for four pixels of four bytes. They are widened and narrowed together, two to a
 * vector, and only the first half of `left` and `corner` counts. */
ALWAYS_INLINE void undo_paeth_of_four(uint8_t *to, const uint8_t *from, const uint8_t *previous,
                                      channels *left, channels *corner) {
    channels added[2], above[2];
    words done[2];
    split(added, load(from));
    split(above, load(previous));
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        channels first = add(added[i], paeth(*left, above[i], *corner));
        *corner = second_half(above[i]);
        *left = add(second_half(added[i]), paeth(first, *corner, above[i]));
        done[i] =
            (words){((words)first)[0], ((words)*left)[0], ((words)first)[1], ((words)*left)[1]};
    }
    halves even = {((halves)done[0])[0], ((halves)done[1])[0]};
    halves odd = {((halves)done[0])[1], ((halves)done[1])[1]};
    even |= odd << 8;
    memcpy(to, &even, sizeof even);
}

/* Undoes Sub for pixels of four bytes, as a running sum in each vector. */
static void undo_sub_of_four(uint8_t *to, const uint8_t *from, size_t size) {
    words left = {0};
    size_t i = 0;
    for (; i + sizeof left <= size; i += sizeof left) {
        bytes sum = load(from + i);
        sum += (bytes)((halves)sum << 32);
        sum += (bytes)(((words){0} + ((words)sum)[1]) & (words){0, 0, ~0U, ~0U});
        words done = (words)(sum + (bytes)left);
        memcpy(to + i, &done, sizeof done);
        left = (words){0} + done[3];
    }
    for (; i < size; i++)
        to[i] = from[i] + (i < 4 ? 0 : to[i - 4]);
}

/* For a step of 1, 2 or 4. */
ALWAYS_INLINE bytes repeat(channels pixel, size_t step) {
    uint32_t word = 0;
    narrow((uint8_t *)&word, pixel, step);
    return (bytes)((words){0} + word * (step == 1 ? 0x01010101U : step == 2 ? 0x00010001U : 1U));
}

/* Whether a run only repeats the pixel on its left, as nearly all of a sprite sheet does. It does
 * if it adds nothing to its guesses, and the run above it is all `flat_above`. */
ALWAYS_INLINE bool is_flat(enum filter filter, const uint8_t *from, const uint8_t *above,
                           bytes flat_above) {
    bytes differs = load(from) | load(from + sizeof differs);
    if (filter != FILTER_SUB)
        differs |= (load(above) ^ flat_above) | (load(above + sizeof differs) ^ flat_above);
    return (((halves)differs)[0] | ((halves)differs)[1]) == 0;
}

/* For the filters in which a pixel depends on the one before. Each call has a constant filter and
 * step, and so becomes a loop of its own. */
ALWAYS_INLINE void undo_chained(enum filter filter, uint8_t *to, const uint8_t *from,
                                const uint8_t *previous, size_t size, size_t step) {
    bool has_runs = step == 1 || step == 2 || step == 4;
    channels left = {0}, corner = {0};
    for (size_t i = 0; i < size;) {
        if (has_runs) {
            bytes same = repeat(left, step);
            bytes flat_above = filter == FILTER_PAETH ? repeat(corner, step) : same;
            for (; i + RUN_BYTES <= size && is_flat(filter, from + i, previous + i, flat_above);
                 i += RUN_BYTES) {
                memcpy(to + i, &same, sizeof same);
                memcpy(to + i + sizeof same, &same, sizeof same);
            }
        }
        size_t end = has_runs && i + RUN_BYTES < size ? i + RUN_BYTES : size;
        for (; filter == FILTER_PAETH && step == 4 && i + sizeof(bytes) <= end; i += sizeof(bytes))
            undo_paeth_of_four(to + i, from + i, previous + i, &left, &corner);
        for (; i < end; i += step) {
            channels above = widen(previous + i, step);
            channels guess = filter == FILTER_SUB       ? left
                             : filter == FILTER_AVERAGE ? (left + above) >> 1
                                                        : paeth(left, above, corner);
            left = add(widen(from + i, step), guess);
            corner = above;
            narrow(to + i, left, step);
        }
    }
}

ALWAYS_INLINE void undo_with_step(enum filter filter, uint8_t *to, const uint8_t *from,
                                  const uint8_t *previous, size_t size, size_t step) {
    if (filter == FILTER_SUB)
        undo_chained(FILTER_SUB, to, from, previous, size, step);
    else if (filter == FILTER_AVERAGE)
        undo_chained(FILTER_AVERAGE, to, from, previous, size, step);
    else
        undo_chained(FILTER_PAETH, to, from, previous, size, step);
}

static void undo_up(uint8_t *to, const uint8_t *from, const uint8_t *previous, size_t size) {
    size_t i = 0;
    for (; i + sizeof(bytes) <= size; i += sizeof(bytes)) {
        bytes sum = load(from + i) + load(previous + i);
        memcpy(to + i, &sum, sizeof sum);
    }
    for (; i < size; i++)
        to[i] = from[i] + previous[i];
}

bool png_filters_undo(uint8_t *to, const uint8_t *from, const uint8_t *previous, size_t size,
                      size_t step) {
    int filter = *from++;
    if (filter > FILTER_PAETH)
        return false;
    if (filter == FILTER_NONE)
        memcpy(to, from, size);
    else if (filter == FILTER_UP)
        undo_up(to, from, previous, size);
    else if (filter == FILTER_SUB && step == 4)
        undo_sub_of_four(to, from, size);
    else if (step == 1)
        undo_with_step(filter, to, from, previous, size, 1);
    else if (step == 2)
        undo_with_step(filter, to, from, previous, size, 2);
    else if (step == 3)
        undo_with_step(filter, to, from, previous, size, 3);
    else if (step == 4)
        undo_with_step(filter, to, from, previous, size, 4);
    else if (step == 6)
        undo_with_step(filter, to, from, previous, size, 6);
    else
        undo_with_step(filter, to, from, previous, size, 8);
    return true;
}
