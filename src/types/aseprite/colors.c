#include "types/aseprite/colors.h"

#include <string.h>

/* New entries are black. */
static void resize(struct ase_colors *colors, uint32_t count) {
    count = count < ASE_MOST_COLORS ? count : ASE_MOST_COLORS;
    for (uint32_t i = colors->count; i < count; i++)
        colors->rgba[i][ALPHA] = 255;
    for (uint32_t i = count; i < colors->count; i++)
        memset(colors->rgba[i], 0, PIXEL_BYTES);
    colors->count = count;
}

void ase_colors_begin(struct ase_colors *colors, const struct ase_header *header) {
    *colors = (struct ase_colors){0};
    resize(colors, header->color_count ? (uint32_t)header->color_count : ASE_MOST_COLORS);
}

static void set(struct ase_colors *colors, uint64_t index, const uint8_t *rgba) {
    if (!rgba || index >= ASE_MOST_COLORS)
        return;
    if (index >= colors->count)
        resize(colors, (uint32_t)index + 1);
    memcpy(colors->rgba[index], rgba, PIXEL_BYTES);
}

static void take_packets(struct ase_colors *colors, struct cursor *data, bool has_six_bits) {
    uint64_t index = 0;
    for (int packets = take_word(data); packets > 0 && !data->ran_out; packets--) {
        index += (uint64_t)take_byte(data);
        int count = take_byte(data);
        for (count = count ? count : ASE_MOST_COLORS; count > 0; count--) {
            uint8_t rgba[PIXEL_BYTES] = {[ALPHA] = 255};
            for (int i = 0; i < ALPHA; i++) {
                int value = take_byte(data);
                rgba[i] = (uint8_t)(has_six_bits ? value << 2 | value >> 4 : value);
            }
            set(colors, index++, rgba);
        }
    }
}

static void take_entries(struct ase_colors *colors, struct cursor *data) {
    uint32_t count = take_dword(data), first = take_dword(data), last = take_dword(data);
    take_bytes(data, 8);
    if (count > 0)
        resize(colors, count);
    for (uint64_t index = first; index <= last && !data->ran_out; index++) {
        bool has_name = take_word(data) & 1;
        set(colors, index, take_bytes(data, PIXEL_BYTES));
        if (has_name)
            take_string(data);
    }
}

void ase_colors_change(struct ase_colors *colors, struct ase_chunk *chunk) {
    if (chunk->type == ASE_PALETTE)
        take_entries(colors, &chunk->data);
    else
        take_packets(colors, &chunk->data, chunk->type == ASE_SIX_BIT_PALETTE);
}
