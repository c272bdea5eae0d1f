/* Undoes the filters of a PNG, which store each byte as its difference from a guess made of its
 * neighbours. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `from` is a row as it was inflated: a byte that names the filter, and `size` more. `previous` is
 * the decoded row above, or zeros. Neither overlaps `to`. `step` is the bytes of a pixel, but at
 * least 1; if that is 3 or 6, two more bytes can be read after both. False for an unknown filter.
 */
bool png_filters_undo(uint8_t *to, const uint8_t *from, const uint8_t *previous, size_t size,
                      size_t step);
