/* Large blocks, straight from the system. malloc holds on to what is freed below a live block; a
 * mapping always goes back. Any thread may call. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Zeros, or NULL if memory ran out. */
uint8_t *pages_take(size_t size);

/* Has the system supply all the pages now, if it can, which is cheaper than a fault for each. */
void pages_prefault(uint8_t *bytes, size_t size);

/* `size` is what it was taken with. */
void pages_free(uint8_t *bytes, size_t size);

/* Has malloc give its unused pages back to the system. This can take many milliseconds. */
void pages_return_unused(void);
