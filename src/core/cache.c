#include "base/array.h"
#include "core/fallback.h"
#include "core/rank.h"
#include "core/tags.h"

#include <math.h>

bool cache_open(struct cache *cache, int threads) {
    struct link *lists[] = {
        &cache->types,          &cache->chores,          &cache->idle.touched,
        &cache->idle.unwanted,  &cache->idle.absent,     &cache->batches.open,
        &cache->batches.parked, &cache->batches.changed, &cache->batches.unreadable,
        &cache->notices.due,    &cache->notices.events,  &cache->notices.log,
        &cache->choices.all,    &cache->loads.postponed,
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_init(lists[i]);
    cache->loads.ready.goes_before = rank_load_goes_before;
    cache->loads.deadline = INFINITY;
    cache->loads.fallback_loader = &fallback_loader;
    cache->contents.retired.goes_before = content_is_disposed_before;
    cache->contents.backlog.goes_before = content_is_disposed_before;
    cache->budget = SIZE_MAX;
    cache->vfs = vfs_new();
    cache->pool = pool_new();
    cache->workers = workers_new(threads);
    return cache->vfs && cache->pool && cache->workers;
}

static void let_go_of_all(struct cache *cache) {
    for (struct resource *at = resource_after(cache, NULL); at; at = resource_after(cache, at)) {
        lifetime_disown(at);
        load_discard(at, &at->member.next);
        batch_leave(at);
    }
}

/* Letting go of everything and sweeping frees dependents before their dependencies, so each
 * script's `unload` finds the world as it would at any other time. Loads fail from here on. */
static void free_contents(struct cache *cache) {
    let_go_of_all(cache);
    sweep_unwanted(cache);
    cache->sweeps.of_all_due = true;
    safe_point_run(cache);

    /* Only a hook that kept making work can have left anything, and now has no say. */
    cache->host.drop_record = NULL;
    let_go_of_all(cache);
    for (struct resource *at = resource_after(cache, NULL); at; at = resource_after(cache, at))
        load_discard(at, &at->current);
    content_dispose_until(&cache->contents.retired, INFINITY);
}

static void free_resource(struct map_entry *entry) {
    resource_free(CONTAINER_OF(entry, struct resource, entry));
}

static void free_type(struct map_entry *entry) {
    type_free(CONTAINER_OF(entry, struct type, entry));
}

void cache_close(struct cache *cache) {
    cache->closing = true;
    if (cache->resources.count > 0)
        free_contents(cache);
    workers_free(cache->workers);
    map_clear(&cache->resources, free_resource);
    map_clear(&cache->types_by_name, free_type);
    choices_forget(&cache->choices);
    tags_clear(cache);
    for (struct notice *notice; (notice = notice_take(&cache->notices.events)) ||
                                (notice = notice_take(&cache->notices.log));)
        notice_free(notice);
    notice_forget_remarks(cache);
    if (cache->vfs)
        vfs_free(cache->vfs);
    if (cache->pool)
        pool_free(cache->pool);
}

bool cache_is_over_budget(const struct cache *cache) {
    LIST_EACH (at, &cache->types) {
        const struct type *type = CONTAINER_OF(at, struct type, in_cache);
        if (type->bytes > type->settings.budget)
            return true;
    }
    return cache->stats.bytes > cache->budget;
}
