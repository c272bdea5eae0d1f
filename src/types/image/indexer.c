#include "types/image/indexer.h"

#include <string.h>

enum {
    /* An image may have this many colours, and one more for so many of all its pixels, and for so
     * many of those that have been seen. */
    BASE_COLORS = 1024,
    PIXELS_FOR_A_COLOR = 64,
    SEEN_FOR_A_COLOR = 16,

    PREFAULTED_PIXELS = 256 << 10,
};

void indexer_begin(struct indexer *indexer, size_t capacity, const uint8_t *first,
                   struct pool *pool, struct pool *scratch) {
    /* The first pages are left to fault, since most images that fail do so there. */
    *indexer = (struct indexer){
        .free_colors = BASE_COLORS + capacity / PIXELS_FOR_A_COLOR,
        .prefaulted = pool ? capacity : PREFAULTED_PIXELS / 4,
    };
    if (!census_begin(&indexer->census, first, scratch) ||
        !buffer_take(&indexer->low, pool, capacity))
        indexer_clear(indexer);
}

static size_t allowed_colors(const struct indexer *indexer, size_t seen) {
    size_t most = indexer->free_colors + seen / SEEN_FOR_A_COLOR;
    return most < MOST_COLORS ? most : MOST_COLORS;
}

static void prefault_up_to(struct indexer *indexer, size_t length) {
    for (; indexer->prefaulted < length; indexer->prefaulted += PREFAULTED_PIXELS) {
        buffer_prefault_part(&indexer->low, indexer->prefaulted, PREFAULTED_PIXELS);
        buffer_prefault_part(&indexer->high, indexer->prefaulted, PREFAULTED_PIXELS);
    }
}

bool indexer_add(struct indexer *indexer, const uint8_t *rgba, size_t count) {
    struct buffer *low = &indexer->low, *high = &indexer->high;
    size_t at = indexer->length, end = at + count;
    if (!low->bytes)
        return false;
    prefault_up_to(indexer, end);
    if (!high->bytes) {
        at +=
            census_index(&indexer->census, rgba, count, MOST_NARROW_COLORS, low->bytes + at, NULL);
        if (at < end && !buffer_take(high, low->pool, low->size))
            return false;
        if (at < end)
            memset(high->bytes, 0, at);
    }
    if (at < end)
        at += census_index(&indexer->census, rgba + (at - indexer->length) * PIXEL_BYTES, end - at,
                           allowed_colors(indexer, end), low->bytes + at, high->bytes + at);
    if (at == end)
        indexer->length = end;
    return at == end;
}

void indexer_expand(const struct indexer *indexer, uint8_t *to) {
    indices_expand(to, indexer->low.bytes, indexer->high.bytes, indexer->length,
                   (const uint8_t *)indexer->census.colors);
}

bool indexer_copy_palette(const struct indexer *indexer, struct pixels *palette,
                          struct error *error) {
    return pixels_of_row(palette, (const uint8_t *)indexer->census.colors,
                         (int)indexer->census.count, error);
}

bool indexer_finish(struct indexer *indexer, struct bitmap *bitmap, int width, int height,
                    struct error *error) {
    if (!bitmap_begin(bitmap, width, height, error))
        return false;
    bitmap->samples->low = indexer->low;
    bitmap->samples->high = indexer->high;
    indexer->low = indexer->high = (struct buffer){0};
    return indexer_copy_palette(indexer, &bitmap->palette, error);
}

void indexer_clear(struct indexer *indexer) {
    census_clear(&indexer->census);
    buffer_release(&indexer->low);
    buffer_release(&indexer->high);
    *indexer = (struct indexer){0};
}
