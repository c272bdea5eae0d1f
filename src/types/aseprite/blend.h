/* Aseprite's blend modes. They follow the W3C's "Compositing and Blending", and round as Aseprite
 * does at every step, so that each pixel is the one that the artist saw. Any thread may call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* By their numbers in a file. */
enum blend_mode {
    BLEND_NORMAL,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOR,
    BLEND_LUMINOSITY,
    BLEND_ADDITION,
    BLEND_SUBTRACT,
    BLEND_DIVIDE,
    BLEND_MODE_COUNT,
};

/* As Aseprite's JSON export spells them. */
extern const char *const blend_mode_names[BLEND_MODE_COUNT];

struct blend {
    enum blend_mode mode;
    int opacity; /* 0 to 255 */
    /* Until 2025, Aseprite's hue and saturation modes mixed up the channels of some colours in
     * which two are equal. */
    bool confuses_equal_channels;
};

/* The product of two fractions of 255, rounded. One may be negative. */
static inline int times(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* Draws `count` RGBA pixels over as many others. */
void blend_row(uint8_t *onto, const uint8_t *from, int count, struct blend blend);
