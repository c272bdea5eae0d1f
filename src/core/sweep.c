#include "core/load.h"

#include <math.h>

/* Seconds that a pooled buffer may go unused. */
enum {
    POOL_TTL = 1
};

enum reason {
    REASON_EXPIRED,
    REASON_BUDGET,
    REASON_ASKED,
};

struct sweep {
    struct cache *cache;
    double now;
    enum reason reason;
    const struct type *over_budget; /* NULL for the overall budget */

    struct link spared, followers;
    size_t spared_count;
    struct moment idle_since; /* of the resource being freed */
    /* Hooks can load as fast as a sweep frees, so it gets enough turns for what is there now. */
    size_t turns;
    struct freed freed;
};

static void begin(struct sweep *sweep, struct cache *cache, enum reason reason) {
    double now = idle_now(cache);
    *sweep = (struct sweep){.cache = cache, .now = now, .reason = reason};
    sweep->turns = 2 * cache->resources.count + 16;
    list_init(&sweep->spared);
    list_init(&sweep->followers);
    idle_file(cache, now);
}

static void put_back(struct sweep *sweep, struct link *list) {
    for (struct link *link; (link = list_pop(list)); sweep->spared_count++)
        idle_touch(resource_in_order(link));
    idle_file(sweep->cache, sweep->now);
}

/* A dependency was in use for as long as its dependent, and goes with it unless someone else has
 * used it since, or its type has a longer time of its own. */
static void let_go(struct resource *dependency, void *context) {
    struct sweep *sweep = context;
    bool used_since =
        dependency->idle.needs_stamp || dependency->idle.last_use.order > sweep->idle_since.order;
    if (!used_since)
        dependency->idle.last_use = sweep->idle_since;
    bool has_time_left = sweep->reason == REASON_EXPIRED &&
                         dependency->type->settings.orphan_ttl >= 0 &&
                         !lifetime_has_expired(dependency, sweep->now);
    if (dependency->counts.standing != STANDING_LIVE &&
        (sweep->reason == REASON_ASKED || (!used_since && !has_time_left)))
        idle_move(dependency, &sweep->followers);
}

static bool is_spared(const struct sweep *sweep, struct resource *resource) {
    struct cache *cache = sweep->cache;
    if (cache->closing)
        return false;
    if (resource->counts.pins > 0 ||
        (sweep->reason == REASON_BUDGET && idle_was_just_borrowed(resource)))
        return true;
    return resource->current.state == STATE_LOADED && resource->current.content->may_be_in_use &&
           cache->host.in_use(cache, resource->current.content);
}

static void evict_one(struct sweep *sweep, struct resource *resource) {
    bool spared = is_spared(sweep, resource);
    if (resource->counts.standing == STANDING_LIVE || !resource->current.content)
        idle_touch(resource);
    else if (spared)
        idle_move(resource, &sweep->spared);
    else {
        if (resource->current.state == STATE_LOADED) {
            content_unshare(resource->current.content);
            sweep->freed.count++;
            sweep->freed.bytes += resource_bytes(resource);
            sweep->cache->stats.evictions += sweep->reason != REASON_ASKED;
            notice_event(resource, EVENT_FREED, NULL);
        }
        sweep->idle_since = resource->idle.last_use;
        content_dispose(load_discard(resource, &resource->current), let_go, sweep);
    }
}

/* Returns false once the sweep has had its turns. */
static bool evict(struct sweep *sweep, struct resource *resource) {
    idle_move(resource, &sweep->followers);
    for (struct link *link; sweep->turns > 0 && (link = list_pop(&sweep->followers));
         sweep->turns--)
        evict_one(sweep, resource_in_order(link));
    put_back(sweep, &sweep->followers);
    return sweep->turns > 0;
}

/* The longest idle orphan that the sweep's reason could apply to, or NULL. */
static struct resource *next_victim(const struct sweep *sweep) {
    const struct cache *cache = sweep->cache;
    const struct type *over = sweep->over_budget;
    if (sweep->reason == REASON_BUDGET &&
        (over ? over->bytes <= over->settings.budget : cache->stats.bytes <= cache->budget))
        return NULL;
    struct resource *victim = NULL;
    LIST_EACH (at, &cache->types) {
        const struct type *type = CONTAINER_OF(at, struct type, in_cache);
        struct resource *orphan = idle_longest(type);
        if (!orphan || (over && !(type->types_within & over->bit)) ||
            (sweep->reason == REASON_EXPIRED && !lifetime_has_expired(orphan, sweep->now)))
            continue;
        if (!victim || orphan->idle.last_use.order < victim->idle.last_use.order)
            victim = orphan;
    }
    return victim;
}

/* If the type is still over its budget, the sweep has been through every orphan that contains it.
 * Later sweeps can skip the other types, until such an orphan is filed again. */
static void clear_type_bit(struct cache *cache, const struct type *over) {
    if (over->bytes > over->settings.budget && over->bit != SHARED_TYPE_BIT)
        LIST_EACH (at, &cache->types)
            CONTAINER_OF(at, struct type, in_cache)->types_within &= ~over->bit;
}

static void run(struct sweep *sweep) {
    for (struct resource *victim; (victim = next_victim(sweep));) {
        if (sweep->over_budget &&
            !(victim->current.content->types_within & sweep->over_budget->bit))
            idle_move(victim, &sweep->spared);
        else if (!evict(sweep, victim))
            break;
    }
    if (sweep->over_budget && sweep->turns > 0)
        clear_type_bit(sweep->cache, sweep->over_budget);
    put_back(sweep, &sweep->spared);
}

static void trim_pool(struct cache *cache, double now) {
    if (!cache->sweeps.has_swept)
        cache->sweeps.pool_trimmed_at = now;
    cache->sweeps.has_swept = true;
    double elapsed = now - cache->sweeps.pool_trimmed_at;
    if (elapsed >= 0 && elapsed < POOL_TTL)
        return;
    pool_trim(cache->pool);
    if (elapsed >= 2 * POOL_TTL)
        pool_trim(cache->pool);
    cache->sweeps.pool_trimmed_at = now;
}

static void sweep_expired_and_over_budget(struct cache *cache) {
    struct sweep sweep;
    begin(&sweep, cache, REASON_EXPIRED);
    size_t turns = sweep.turns;
    run(&sweep);
    /* A type's own budget comes first: what it frees counts toward the overall one too. */
    sweep.reason = REASON_BUDGET;
    LIST_EACH (at, &cache->types) {
        sweep.over_budget = CONTAINER_OF(at, struct type, in_cache);
        sweep.turns = turns;
        run(&sweep);
    }
    sweep.over_budget = NULL;
    sweep.turns = turns;
    run(&sweep);
    cache->sweeps.spared = sweep.spared_count;
    trim_pool(cache, sweep.now);
}

bool sweep_is_pending(const struct cache *cache) {
    const struct sweeps *sweeps = &cache->sweeps;
    return sweeps->is_due || sweeps->of_all_due || sweeps->loads_seen != cache->loads.ended;
}

/* Whether enough has loaded for another sweep. A sweep looks again at every orphan that the last
 * one spared, so one after each load would be quadratic. Instead each load "pays" for a few of
 * those looks, and a large load for more. The sweep is due when all of them are paid for. */
static bool loads_have_paid(struct sweeps *sweeps, const struct loads *loads) {
    size_t paid =
        16 * (loads->ended - sweeps->loads_seen) + (loads->bytes - sweeps->bytes_seen) / 128;
    sweeps->loads_seen = loads->ended;
    sweeps->bytes_seen = loads->bytes;
    sweeps->spared = sweeps->spared > paid ? sweeps->spared - paid : 0;
    return paid > 0 && sweeps->spared == 0;
}

void sweep_pending(struct cache *cache) {
    struct sweeps *sweeps = &cache->sweeps;
    bool is_due = loads_have_paid(sweeps, &cache->loads) || sweeps->is_due;
    bool of_all = sweeps->of_all_due;
    sweeps->is_due = sweeps->of_all_due = false;
    if (of_all)
        sweep_all(cache);
    else if (is_due)
        sweep_expired_and_over_budget(cache);
}

struct freed sweep_all(struct cache *cache) {
    content_dispose_until(&cache->contents.backlog, INFINITY);
    struct sweep sweep;
    begin(&sweep, cache, REASON_ASKED);
    run(&sweep);
    pool_trim(cache->pool);
    pool_trim(cache->pool);
    return sweep.freed;
}

void sweep_now(struct resource *resource) {
    struct sweep sweep;
    begin(&sweep, resource->cache, REASON_ASKED);
    evict(&sweep, resource);
    put_back(&sweep, &sweep.spared);
}

/* What a cancelled load had already got stays as orphans, in case it is asked for again. */
void sweep_unwanted(struct cache *cache) {
    idle_file_now(cache);
    for (struct link *link; (link = list_pop(&cache->idle.unwanted));) {
        struct resource *resource = resource_in_order(link);
        content_dispose(load_discard(resource, &resource->current), NULL, NULL);
        idle_file_now(cache);
    }
}
