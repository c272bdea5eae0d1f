#include "types/image/stock.h"

#include <string.h>

void stock_begin(struct stock *stock, size_t capacity, struct pool *scratch) {
    *stock = (struct stock){.capacity = capacity, .scratch = scratch};
    indexer_begin(&stock->indexer, capacity, (const uint8_t[PIXEL_BYTES]){0}, scratch, scratch);
}

static bool turn_to_rgba(struct stock *stock, struct error *error) {
    if (!buffer_take(&stock->rgba, stock->scratch, stock->capacity * PIXEL_BYTES))
        return fail_out_of_memory(error);
    indexer_expand(&stock->indexer, stock->rgba.bytes);
    indexer_clear(&stock->indexer);
    return true;
}

bool stock_add(struct stock *stock, const struct pixels *from, struct rectangle area,
               struct error *error) {
    size_t count = (size_t)area.w;
    for (int y = area.y; y < area.y + area.h; y++, stock->length += count) {
        const uint8_t *row = pixels_at(from, area.x, y);
        if (!stock->rgba.bytes && indexer_add(&stock->indexer, row, count))
            continue;
        if (!stock->rgba.bytes && !turn_to_rgba(stock, error))
            return false;
        memcpy(stock->rgba.bytes + stock->length * PIXEL_BYTES, row, count * PIXEL_BYTES);
    }
    return true;
}

bool stock_make_bitmap(const struct stock *stock, struct bitmap *bitmap, int width, int height,
                       struct error *error) {
    if (!bitmap_begin(bitmap, width, height, error))
        return false;
    const struct indexer *indexer = &stock->indexer;
    struct samples *samples = bitmap->samples;
    size_t count = bitmap_count(bitmap);
    bool is_compact = indexer->low.bytes != NULL;
    if (!buffer_take_zeros(&samples->low, is_compact ? count : count * PIXEL_BYTES) ||
        (indexer->high.bytes && !buffer_take_zeros(&samples->high, count)))
        return fail_out_of_memory(error);
    return !is_compact || indexer_copy_palette(indexer, &bitmap->palette, error);
}

static void copy_rows(struct buffer *to, int width, struct rectangle area, const uint8_t *from,
                      size_t bytes) {
    size_t size = (size_t)area.w * bytes;
    for (int y = area.y; y < area.y + area.h; y++, from += size)
        memcpy(to->bytes + ((size_t)y * (size_t)width + (size_t)area.x) * bytes, from, size);
}

void stock_place(const struct stock *stock, size_t start, struct bitmap *bitmap,
                 struct rectangle area) {
    struct samples *to = bitmap->samples;
    if (stock->rgba.bytes)
        copy_rows(&to->low, bitmap->width, area, stock->rgba.bytes + start * PIXEL_BYTES,
                  PIXEL_BYTES);
    else
        copy_rows(&to->low, bitmap->width, area, stock->indexer.low.bytes + start, 1);
    if (to->high.bytes)
        copy_rows(&to->high, bitmap->width, area, stock->indexer.high.bytes + start, 1);
}

void stock_clear(struct stock *stock) {
    indexer_clear(&stock->indexer);
    buffer_release(&stock->rgba);
    *stock = (struct stock){0};
}
