/* Memory that several contents hold together (`struct shared_bytes` in loader.h). It counts among
 * the bytes of the first of them, and passes to the next when that one goes. */
#pragma once

struct content;

/* The content stops holding what it shared, if anything. If it was the last to hold it, that stays
 * among its bytes. */
void sharing_end(struct content *content);
