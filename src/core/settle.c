#include "core/settle.h"

#include "core/idle.h"
#include "core/load.h"
#include "core/sweep.h"

/* Hooks can ask for more work each time they run. What is left waits for the next safe point. */
enum {
    ROUNDS = 8
};

void settle_later(struct resource *resource, enum chore chore) {
    resource->chores |= chore;
    list_append(&resource->cache->chores, &resource->in_chores);
}

static void dispose_of_retired(struct cache *cache) {
    struct heap batch = cache->retired;
    cache->retired.first = NULL;
    for (struct heap_node *node; (node = batch.first);) {
        heap_remove(&batch, node);
        content_dispose(CONTAINER_OF(node, struct content, in_retired), NULL, NULL);
    }
}

static void do_chores(struct cache *cache) {
    struct link batch;
    list_take_all(&batch, &cache->chores);
    for (struct link *link; (link = list_pop(&batch));) {
        struct resource *resource = CONTAINER_OF(link, struct resource, in_chores);
        unsigned chores = resource->chores;
        resource->chores = 0;
        if (chores & CHORE_DESTROY)
            resource_disown(resource);
        if (chores & (CHORE_UNLOAD | CHORE_DESTROY))
            load_undo(resource);
        else if (resource->standing != STANDING_LIVE)
            sweep_now(resource);
    }
}

/* Nobody is left to read a failure, and the next use should try again. */
static void forget_absent(struct cache *cache) {
    for (struct link *link; (link = list_pop(&cache->absent));) {
        struct resource *resource = resource_in_order(link);
        choice_forget(resource);
        if (resource->state == STATE_FAILED)
            content_take_away(resource);
        else if (resource->anchors == 0) {
            map_remove(&cache->resources, &resource->entry);
            resource_free(resource);
        }
    }
}

static bool has_work(const struct cache *cache) {
    return cache->retired.first || cache->sweep_due || cache->collect_due ||
           !list_is_empty(&cache->chores) || !list_is_empty(&cache->touched) ||
           !list_is_empty(&cache->absent);
}

void settle(struct cache *cache) {
    for (int round = 0; round < ROUNDS && has_work(cache); round++) {
        dispose_of_retired(cache);
        do_chores(cache);
        dispose_of_retired(cache);
        bool collect = cache->collect_due;
        bool sweep = cache->sweep_due;
        cache->collect_due = cache->sweep_due = false;
        if (collect)
            sweep_all(cache);
        else if (sweep)
            sweep_due(cache);
        idle_file_now(cache);
        forget_absent(cache);
    }
}
