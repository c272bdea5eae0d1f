#include "types/aseprite/blend.h"

#include "types/image/pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fusing a multiplication with an addition would round otherwise. GCC never does in ISO C. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

const char *const blend_mode_names[BLEND_MODE_COUNT] = {
    "normal",         "multiply",    "screen",     "overlay",        "darken",
    "lighten",        "color_dodge", "color_burn", "hard_light",     "soft_light",
    "difference",     "exclusion",   "hsl_hue",    "hsl_saturation", "hsl_color",
    "hsl_luminosity", "addition",    "subtract",   "divide",
};

struct color {
    uint8_t channels[PIXEL_BYTES];
};

/* ---- The modes that take one channel at a time ---- */

static int divide(int a, int b) {
    return a == 0 ? 0 : a >= b ? 255 : (a * 255 + b / 2) / b;
}

static int screen(int below, int above) {
    return below + above - times(below, above);
}

static int hard_light(int below, int above) {
    return above < 128 ? times(below, 2 * above) : screen(below, 2 * above - 255);
}

static int soft_light(double below, double above) {
    double lifted = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    double mixed = above <= 0.5 ? below - (1 - 2 * above) * below * (1 - below)
                                : below + (2 * above - 1) * (lifted - below);
    return (int)floor(mixed * 255 + 0.5);
}

static int mix_channel(enum blend_mode mode, int below, int above) {
    switch (mode) {
    case BLEND_MULTIPLY:
        return times(below, above);
    case BLEND_SCREEN:
        return screen(below, above);
    case BLEND_OVERLAY:
        return hard_light(above, below);
    case BLEND_DARKEN:
        return below < above ? below : above;
    case BLEND_LIGHTEN:
        return below > above ? below : above;
    case BLEND_COLOR_DODGE:
        return divide(below, 255 - above);
    case BLEND_COLOR_BURN:
        return 255 - divide(255 - below, above);
    case BLEND_HARD_LIGHT:
        return hard_light(below, above);
    case BLEND_SOFT_LIGHT:
        return soft_light(below / 255.0, above / 255.0);
    case BLEND_DIFFERENCE:
        return abs(below - above);
    case BLEND_EXCLUSION:
        return below + above - 2 * times(below, above);
    case BLEND_ADDITION:
        return below + above < 255 ? below + above : 255;
    case BLEND_SUBTRACT:
        return below > above ? below - above : 0;
    case BLEND_DIVIDE:
        return divide(below, above);
    default:
        return above;
    }
}

/* ---- Hue, saturation, colour and luminosity ---- */

/* Red, green and blue, from 0 to 1. */
struct shade {
    double of[3];
};

static struct shade shade_of(struct color color) {
    const uint8_t *channels = color.channels;
    return (struct shade){{channels[0] / 255.0, channels[1] / 255.0, channels[2] / 255.0}};
}

static double lowest(struct shade shade) {
    return fmin(shade.of[0], fmin(shade.of[1], shade.of[2]));
}

static double highest(struct shade shade) {
    return fmax(shade.of[0], fmax(shade.of[1], shade.of[2]));
}

static double luminosity(struct shade shade) {
    return 0.3 * shade.of[0] + 0.59 * shade.of[1] + 0.11 * shade.of[2];
}

static struct shade with_luminosity(struct shade shade, struct shade model) {
    double shift = luminosity(model) - luminosity(shade);
    for (int i = 0; i < 3; i++)
        shade.of[i] += shift;
    double grey = luminosity(shade), low = lowest(shade), high = highest(shade);
    for (double *channel = shade.of; channel < shade.of + 3; channel++) {
        if (low < 0)
            *channel = grey + (*channel - grey) * grey / (grey - low);
        if (high > 1)
            *channel = grey + (*channel - grey) * (1 - grey) / (high - grey);
    }
    return shade;
}

static struct shade with_saturation(struct shade shade, struct shade model, struct blend blend) {
    double saturation = highest(model) - lowest(model);
    double low = lowest(shade), high = highest(shade);
    struct shade made;
    for (int i = 0; i < 3; i++)
        made.of[i] = high > low ? (shade.of[i] - low) * saturation / (high - low) : 0;
    if (!blend.confuses_equal_channels)
        return made;

    /* Those versions set the highest channel outright, and passed over one of two equal ones. */
    double red = shade.of[0], green = shade.of[1], blue = shade.of[2];
    if (high > low)
        made.of[blue == high ? 2 : green == high ? 1 : 0] = saturation;
    if (red == green && green <= blue)
        made.of[0] = red;
    else if (green == blue && green < red)
        made.of[1] = green;
    return made;
}

static struct shade mix_shade(struct blend blend, struct shade below, struct shade above) {
    switch (blend.mode) {
    case BLEND_HUE:
        return with_luminosity(with_saturation(above, below, blend), below);
    case BLEND_SATURATION:
        return with_luminosity(with_saturation(below, above, blend), below);
    case BLEND_COLOR:
        return with_luminosity(above, below);
    default:
        return with_luminosity(below, above);
    }
}

/* ---- Alpha ---- */

/* What the mode makes of two colours, with the alpha of the upper one. */
static struct color mix(struct blend blend, struct color below, struct color above) {
    if (blend.mode >= BLEND_HUE && blend.mode <= BLEND_LUMINOSITY) {
        struct shade mixed = mix_shade(blend, shade_of(below), shade_of(above));
        for (int i = 0; i < ALPHA; i++)
            above.channels[i] = (uint8_t)fmin(fmax(255 * mixed.of[i], 0), 255);
    } else {
        for (int i = 0; i < ALPHA; i++)
            above.channels[i] = mix_channel(blend.mode, below.channels[i], above.channels[i]);
    }
    return above;
}

/* Both are visible. */
static struct color over(struct color below, struct color above) {
    int cover = above.channels[ALPHA];
    int alpha = screen(below.channels[ALPHA], cover);
    for (int i = 0; i < ALPHA; i++)
        below.channels[i] += (above.channels[i] - below.channels[i]) * cover / alpha;
    below.channels[ALPHA] = alpha;
    return below;
}

/* Both have the same alpha. */
static struct color towards(struct color from, struct color to, int fraction) {
    for (int i = 0; i < ALPHA; i++)
        from.channels[i] += times(to.channels[i] - from.channels[i], fraction);
    return from;
}

/* A mode counts only as far as there is something below to mix with. */
static struct color blend_pixel(struct blend blend, struct color below, struct color above) {
    struct color plain = over(below, above);
    if (blend.mode == BLEND_NORMAL)
        return plain;
    struct color mixed = over(below, mix(blend, below, above));
    int backing = below.channels[ALPHA];
    return towards(towards(plain, mixed, backing), mixed, times(backing, above.channels[ALPHA]));
}

void blend_row(uint8_t *onto, const uint8_t *from, int count, struct blend blend) {
    for (; count > 0; count--, onto += PIXEL_BYTES, from += PIXEL_BYTES) {
        int alpha = times(from[ALPHA], blend.opacity);
        if (alpha == 0)
            continue;
        struct color below, above;
        memcpy(&below, onto, PIXEL_BYTES);
        memcpy(&above, from, PIXEL_BYTES);
        above.channels[ALPHA] = alpha;
        if (below.channels[ALPHA] > 0 && (alpha < 255 || blend.mode != BLEND_NORMAL))
            above = blend_pixel(blend, below, above);
        memcpy(onto, &above, PIXEL_BYTES);
    }
}
