/* Keeps a few results that were costly to make, in case they are soon needed again. It holds at
 * most MEMO_BYTES, and drops the longest unused first. It also finds results that others
 * keep. Any thread may call. */
#pragma once

#include "base/list.h"
#include "base/map.h"

#include <stdatomic.h>

enum {
    MEMO_BYTES = 8 << 20,
};

struct memo;

/* The first member of a result's own struct, which never changes once it is added. */
struct memo_item {
    const char *key; /* says all that the result depends on */
    size_t bytes;
    void (*destroy)(struct memo_item *);

    /* The memo's. */
    atomic_size_t references;
    struct link in_memo;
    bool used; /* since the last trim */
    struct memo *shown_in;
    struct map_entry in_shown; /* has no key while it is hidden */
};

/* NULL if memory ran out. */
struct memo *memo_new(void);

/* Every item that was found or shown has been released by now. */
void memo_free(struct memo *memo);

/* Shares a new item, unless it is too large or `memo` is NULL. The caller has to release it. */
void memo_add(struct memo *memo, struct memo_item *item);

/* Shares a new item of any size without keeping it: it can be found until its last release. The
 * caller has to release it. */
void memo_show(struct memo *memo, struct memo_item *item);

/* Keeps such an item from being found again. */
void memo_hide(struct memo_item *item);

/* NULL, or an item that lasts until it is released. */
struct memo_item *memo_find(struct memo *memo, const char *key);
void memo_release(struct memo_item *item);

/* Drops what has not been used since the last trim, so two trims in a row empty the memo. */
void memo_trim(struct memo *memo);
