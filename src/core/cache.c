#include "core/cache.h"

#include "base/array.h"
#include "core/notice.h"
#include "core/rank.h"
#include "core/settle.h"
#include "core/sweep.h"
#include "core/tags.h"

#include <math.h>

bool cache_open(struct cache *cache, int threads) {
    struct link *lists[] = {&cache->types,   &cache->touched, &cache->unwanted,
                            &cache->absent,  &cache->chores,  &cache->stale,
                            &cache->settled, &cache->events,  &cache->log};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_init(lists[i]);
    list_init(&cache->choices.all);
    cache->ready.goes_before = rank_load_goes_before;
    cache->retired.goes_before = content_is_disposed_before;
    cache->deadline = INFINITY;
    cache->budget = SIZE_MAX;
    cache->vfs = vfs_new();
    cache->pool = pool_new();
    cache->workers = workers_new(threads);
    return cache->vfs && cache->pool && cache->workers;
}

/* Letting go of everything and sweeping frees dependents before their dependencies, so each
 * script's `unload` finds the world as it would at any other time. Loads fail from here on. */
static void free_contents(struct cache *cache) {
    for (struct resource *at = cache_next(cache, NULL); at; at = cache_next(cache, at))
        resource_disown(at);
    sweep_unwanted(cache);
    cache->collect_due = true;
    settle(cache);

    /* Only a hook that kept making work can have left anything, and now has no say. */
    cache->host.drop_record = NULL;
    for (struct resource *at = cache_next(cache, NULL); at; at = cache_next(cache, at)) {
        resource_disown(at);
        content_take_away(at);
    }
    while (cache->retired.first)
        content_dispose(CONTAINER_OF(cache->retired.first, struct content, in_retired), NULL, NULL);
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
    choices_forget(&cache->choices);
    map_clear(&cache->resources, free_resource);
    map_clear(&cache->types_by_name, free_type);
    tags_clear(cache);
    for (struct notice *notice;
         (notice = notice_take(&cache->events)) || (notice = notice_take(&cache->log));)
        notice_free(notice);
    if (cache->vfs)
        vfs_free(cache->vfs);
    if (cache->pool)
        pool_free(cache->pool);
}

struct resource *cache_find(const struct cache *cache, const char *id, size_t length) {
    struct map_entry *entry = map_find(&cache->resources, id, length);
    return entry ? CONTAINER_OF(entry, struct resource, entry) : NULL;
}

struct resource *cache_next(const struct cache *cache, const struct resource *resource) {
    struct map_entry *entry = map_next(&cache->resources, resource ? &resource->entry : NULL);
    return entry ? CONTAINER_OF(entry, struct resource, entry) : NULL;
}

static struct resource *add(struct cache *cache, struct type *type, const struct text *id,
                            const char *name, const char *params) {
    struct resource *resource = resource_new(cache, type, id->chars, name, params);
    if (!resource)
        return NULL;
    if (!map_add(&cache->resources, &resource->entry, resource->id, id->length)) {
        resource_free(resource);
        return NULL;
    }
    resource_recount(resource);
    return resource;
}

struct resource *cache_identify(struct cache *cache, struct type *type, const char *name,
                                const char *params, struct error *error) {
    struct text id = {0};
    resource_spell_id(&id, type->name, name, params);
    struct resource *resource = id.failed ? NULL : cache_find(cache, id.chars, id.length);
    if (!resource && !id.failed)
        resource = add(cache, type, &id, name, params);
    if (!resource)
        fail_out_of_memory(error);
    text_clear(&id);
    return resource;
}

void cache_count_request(const struct resource *resource) {
    struct cache *cache = resource->cache;
    if (resource->state == STATE_LOADED || resource->state == STATE_LOADING)
        cache->hits++;
    else
        cache->misses++;
    cache->revivals += resource->standing == STANDING_ORPHAN;
}

bool cache_is_over_budget(const struct cache *cache) {
    LIST_EACH (at, &cache->types) {
        const struct type *type = CONTAINER_OF(at, struct type, in_cache);
        if (type->bytes > type->settings.budget)
            return true;
    }
    return cache->bytes > cache->budget;
}
