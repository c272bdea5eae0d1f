#include "base/memo.h"

#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMO_ITEMS = 64, /* few enough to search one by one */
};

struct memo {
    struct lock lock;
    struct link items; /* the longest unused first */
    size_t count, bytes;
    struct map shown;
};

static struct memo_item *item_of(struct link *link) {
    return CONTAINER_OF(link, struct memo_item, in_memo);
}

static void mark_used(struct memo *memo, struct memo_item *item) {
    item->used = true;
    list_append(&memo->items, &item->in_memo);
}

static void drop_oldest(struct memo *memo, struct link *dropped) {
    struct memo_item *item = item_of(memo->items.next);
    list_append(dropped, &item->in_memo);
    memo->count--;
    memo->bytes -= item->bytes;
}

/* Giving memory back is slow, so nobody is kept waiting for it. */
static void unlock_and_release(struct memo *memo, struct link *dropped) {
    lock_release(&memo->lock);
    for (struct link *link; (link = list_pop(dropped));)
        memo_release(item_of(link));
}

struct memo *memo_new(void) {
    struct memo *memo = calloc(1, sizeof *memo);
    if (memo) {
        memo->lock = (struct lock){LOCK_INITIAL};
        list_init(&memo->items);
    }
    return memo;
}

void memo_free(struct memo *memo) {
    for (struct link *link; (link = list_pop(&memo->items));)
        memo_release(item_of(link));
    map_clear(&memo->shown, NULL);
    free(memo);
}

void memo_add(struct memo *memo, struct memo_item *item) {
    struct link dropped;
    list_init(&dropped);
    list_init(&item->in_memo);
    item->shown_in = NULL;
    bool is_shared = memo && item->bytes <= MEMO_BYTES;
    atomic_init(&item->references, 1 + is_shared);
    if (!is_shared)
        return;
    lock_take(&memo->lock);
    mark_used(memo, item);
    memo->count++;
    memo->bytes += item->bytes;
    while (memo->count > MEMO_ITEMS || memo->bytes > MEMO_BYTES)
        drop_oldest(memo, &dropped);
    unlock_and_release(memo, &dropped);
}

static struct memo_item *find_shown(const struct memo *memo, const char *key) {
    struct map_entry *entry = map_find(&memo->shown, key, strlen(key));
    return entry ? CONTAINER_OF(entry, struct memo_item, in_shown) : NULL;
}

static void hide(struct memo *memo, struct memo_item *item) {
    if (item && item->in_shown.key) {
        map_remove(&memo->shown, &item->in_shown);
        item->in_shown.key = NULL;
    }
}

void memo_show(struct memo *memo, struct memo_item *item) {
    atomic_init(&item->references, 1);
    item->shown_in = memo;
    lock_take(&memo->lock);
    hide(memo, find_shown(memo, item->key));
    if (!map_add(&memo->shown, &item->in_shown, item->key, strlen(item->key)))
        item->in_shown.key = NULL;
    lock_release(&memo->lock);
}

void memo_hide(struct memo_item *item) {
    lock_take(&item->shown_in->lock);
    hide(item->shown_in, item);
    lock_release(&item->shown_in->lock);
}

static struct memo_item *find_kept(struct memo *memo, const char *key) {
    struct memo_item *found = NULL;
    LIST_EACH (at, &memo->items)
        if (strcmp(item_of(at)->key, key) == 0)
            found = item_of(at);
    if (found)
        mark_used(memo, found);
    return found;
}

struct memo_item *memo_find(struct memo *memo, const char *key) {
    lock_take(&memo->lock);
    struct memo_item *found = find_shown(memo, key);
    if (!found)
        found = find_kept(memo, key);
    if (found)
        atomic_fetch_add(&found->references, 1);
    lock_release(&memo->lock);
    return found;
}

/* A shown item is released under the lock, so that nobody finds it once it has no reference. */
void memo_release(struct memo_item *item) {
    struct memo *memo = item->shown_in;
    if (memo)
        lock_take(&memo->lock);
    bool was_last = atomic_fetch_sub(&item->references, 1) == 1;
    if (memo) {
        if (was_last)
            hide(memo, item);
        lock_release(&memo->lock);
    }
    if (was_last)
        item->destroy(item);
}

void memo_trim(struct memo *memo) {
    struct link dropped;
    list_init(&dropped);
    lock_take(&memo->lock);
    while (memo->count > 0 && !item_of(memo->items.next)->used)
        drop_oldest(memo, &dropped);
    LIST_EACH (at, &memo->items)
        item_of(at)->used = false;
    unlock_and_release(memo, &dropped);
}
