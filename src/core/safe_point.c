#include "core/load.h"

#include <math.h>

/* Hooks can ask for more work each time they run. What is left waits for the next safe point. */
enum {
    ROUNDS = 8
};

static void dispose_of_retired(struct cache *cache) {
    struct heap round = cache->contents.retired;
    cache->contents.retired.first = NULL;
    content_dispose_until(&round, INFINITY);
}

static void do_chores(struct cache *cache) {
    struct link round;
    list_take_all(&round, &cache->chores);
    for (struct link *link; (link = list_pop(&round));) {
        struct resource *resource = CONTAINER_OF(link, struct resource, chores.in_queue);
        unsigned chores = resource->chores.due;
        resource->chores.due = 0;
        if (chores & CHORE_DESTROY)
            lifetime_disown(resource);
        if (chores & (CHORE_UNLOAD | CHORE_DESTROY))
            load_unload(resource);
        else if (resource->counts.standing != STANDING_LIVE)
            sweep_now(resource);
    }
}

/* Removes the resources that have neither a reference nor data. A failure is dropped first: nobody
 * is left to read it, and the next request should try again. */
static void forget_absent(struct cache *cache) {
    for (struct link *link; (link = list_pop(&cache->idle.absent));) {
        struct resource *resource = resource_in_order(link);
        choice_forget(resource);
        if (resource->current.state == STATE_FAILED)
            load_discard(resource, &resource->current);
        else
            lifetime_forget(resource);
    }
}

static bool has_work(const struct cache *cache) {
    return cache->contents.retired.first || sweep_is_pending(cache) ||
           !list_is_empty(&cache->chores) || !list_is_empty(&cache->idle.touched) ||
           !list_is_empty(&cache->idle.absent);
}

void safe_point_run(struct cache *cache) {
    for (int round = 0; round < ROUNDS && has_work(cache); round++) {
        dispose_of_retired(cache);
        do_chores(cache);
        dispose_of_retired(cache);
        sweep_pending(cache);
        idle_file_now(cache);
        forget_absent(cache);
    }
}
