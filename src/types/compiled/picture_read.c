#include "types/compiled/frame.h"
#include "types/compiled/picture.h"
#include "vfs/pack/entry.h"

#include <string.h>

enum {
    LANES = 16 /* a loop of a fixed length like this becomes vector code */
};

static size_t highest_narrow_index(const uint8_t *low, size_t count) {
    uint8_t highest[LANES] = {0}, of_all = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            highest[lane] = low[i + lane] > highest[lane] ? low[i + lane] : highest[lane];
    for (size_t lane = 0; lane < LANES; lane++)
        of_all = highest[lane] > of_all ? highest[lane] : of_all;
    for (; i < count; i++)
        of_all = low[i] > of_all ? low[i] : of_all;
    return of_all;
}

/* Only an index with the last colour's high byte needs its low byte looked at, and those are few.
 */
static bool fit_palette(const struct samples *indices, size_t color_count) {
    const uint8_t *low = indices->low.bytes, *high = indices->high.bytes;
    size_t count = indices->low.size, last = color_count - 1;
    if (!high)
        return last == 255 || highest_narrow_index(low, count) <= last;
    for (size_t at = 0, size; at < count; at += size) {
        size = count - at < 256 ? count - at : 256;
        if (highest_narrow_index(high + at, size) >= last >> 8)
            for (size_t i = at; i < at + size; i++)
                if ((low[i] | (size_t)high[i] << 8) > last)
                    return false;
    }
    return true;
}

static bool take_plain_palette(struct cursor *from, size_t count, struct pixels *palette,
                               struct error *error) {
    const uint8_t *colors = take_bytes(from, count * PIXEL_BYTES);
    return colors ? pixels_of_row(palette, colors, (int)count, error)
                  : fail_damaged_entry(error, "a palette is cut off");
}

static bool take_split_palette(struct cursor *from, size_t count, struct pixels *palette,
                               struct pool *scratch, struct error *error) {
    struct buffer channels = {0};
    bool ok = frame_take(from, scratch, count * PIXEL_BYTES, &channels, error) &&
              pixels_take(palette, NULL, (int)count, 1, error);
    for (size_t i = 0; ok && i < count; i++)
        for (size_t channel = 0; channel < PIXEL_BYTES; channel++)
            palette->buffer.bytes[i * PIXEL_BYTES + channel] = channels.bytes[channel * count + i];
    buffer_release(&channels);
    return ok;
}

static bool copy_half(struct buffer *to, const uint8_t *from, size_t count, struct error *error) {
    if (!buffer_take(to, NULL, count))
        return fail_out_of_memory(error);
    buffer_prefault(to);
    memcpy(to->bytes, from, count);
    return true;
}

static bool take_joined_indices(struct cursor *from, size_t count, struct samples *indices,
                                struct pool *scratch, struct error *error) {
    struct buffer both = {0};
    bool ok = frame_take(from, scratch, 2 * count, &both, error) &&
              copy_half(&indices->low, both.bytes, count, error) &&
              copy_half(&indices->high, both.bytes + count, count, error);
    buffer_release(&both);
    return ok;
}

static bool take_compact(struct cursor *from, bool is_split, size_t color_count,
                         struct bitmap *bitmap, struct pool *scratch, struct error *error) {
    struct samples *indices = bitmap->samples;
    size_t count = bitmap_count(bitmap);
    bool is_wide = color_count > MOST_NARROW_COLORS;
    bool ok = is_split ? take_split_palette(from, color_count, &bitmap->palette, scratch, error)
                       : take_plain_palette(from, color_count, &bitmap->palette, error);
    if (is_wide && !is_split)
        ok = ok && take_joined_indices(from, count, indices, scratch, error);
    else
        ok = ok && frame_take(from, NULL, count, &indices->low, error) &&
             (!is_wide || frame_take(from, NULL, count, &indices->high, error));
    return ok && (fit_palette(indices, color_count) ||
                  fail_damaged_entry(error, "a pixel lies outside its palette"));
}

bool picture_take(struct cursor *from, struct rectangle room, struct bitmap *bitmap,
                  struct pool *scratch, struct error *error) {
    uint64_t width = take_number(from, 4);
    bool is_split = width == PICTURE_IS_SPLIT;
    if (is_split)
        width = take_number(from, 4);
    uint64_t height = take_number(from, 4), color_count = take_number(from, 4);
    if (width == 0 || height == 0 || width > (uint64_t)room.w || height > (uint64_t)room.h)
        return fail_damaged_entry(error, "a picture's size is impossible");
    if (color_count > MOST_COLORS)
        return fail_damaged_entry(error, "a palette is too long");
    if (!bitmap_begin(bitmap, (int)width, (int)height, error))
        return false;
    return color_count > 0 ? take_compact(from, is_split, color_count, bitmap, scratch, error)
                           : frame_take(from, NULL, bitmap_count(bitmap) * PIXEL_BYTES,
                                        &bitmap->samples->low, error);
}
