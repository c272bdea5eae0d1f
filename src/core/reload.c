#include "core/reload.h"

#include "core/lineage.h"
#include "core/schedule.h"
#include "core/verdict.h"
#include "os/clock.h"

#include <float.h>
#include <math.h>

enum {
    /* Enough to keep the workers busy. Each load that waits holds memory, and more would too. */
    MOST_LOADS = 256,
    MOST_READ_RETRIES = 3,
    LOOKS_AT_UNREADABLE = 8, /* in one update */
    JOINS_BETWEEN_CLOCKS = 64,
    CACHE_LINE = 64,
};

/* Just ahead of ordinary requests, which might otherwise load from data that is about to go. */
#define RELOAD_PRIORITY DBL_MIN

static struct content *take_queued(struct link *queue) {
    struct link *link = list_pop(queue);
    return link ? CONTAINER_OF(link, struct content, in_queue) : NULL;
}

/* ---- Gathering ---- */

static bool has_joined(const struct content *content, enum change change) {
    return content->owner->member.batch == BATCH_OPEN && content->change >= change;
}

/* Adds a resource to the open batch, and queues those that must reload with it. */
static void join(struct content *content) {
    batch_join(content->owner);
    /* Dependents that are still loading join when they end, or start again at the swap. */
    LIST_EACH (at, &content->owner->node.dependents) {
        struct content *above = edge_from_dependents(at)->dependent;
        if (above->view == VIEW_CURRENT && !above->load && !has_joined(above, content->change))
            batch_note_change(above, content->change);
    }
    /* Kept data that nobody wants joins only to be freed. */
    if (content->is_kept && content->owner->counts.standing == STANDING_ORPHAN &&
        !resource_is_wanted(content->owner))
        return;
    /* Old data that it was made from gets another try too: that may be what has been mended. */
    LIST_EACH (at, &content->dependencies) {
        struct content *below = edge_from_dependencies(at)->dependency->current.content;
        if (below && below->change && (!below->is_kept || content_is_withdrawn(below)) &&
            !has_joined(below, below->change))
            batch_note_change(below, below->change);
    }
}

/* Returns false if it stopped at `deadline`. It can stop only before the batch's loads have begun,
 * since those rely on every dependent of a member being one too. */
static bool gather(struct cache *cache, double deadline) {
    struct batches *batches = &cache->batches;
    bool restarted = false;
    int count = 0;
    for (struct content *content; (content = take_queued(&batches->changed));) {
        struct resource *resource = content->owner;
        batch_recheck(cache);
        if (content->view == VIEW_NEXT) {
            restarted = true;
            load_undo_next(resource);
        } else if (content->load) {
            load_restart(resource);
        } else {
            if (batches->has_begun && resource->member.batch != BATCH_OPEN)
                load_undo_next(resource); /* next contents may have been made from its old data */
            join(content);
        }
        if (!batches->has_begun && ++count % JOINS_BETWEEN_CLOCKS == 0 &&
            clock_seconds() >= deadline)
            return false;
    }
    batches->setbacks += restarted;
    return true;
}

void reload_gather_due(struct cache *cache) {
    if (batch_takes_more(&cache->batches))
        gather(cache, INFINITY);
}

/* A read error, such as too many open files, can pass with no change that a watch would see. */
static void retry_unreadable(struct cache *cache) {
    struct link *queue = &cache->batches.unreadable;
    for (int i = 0; i < LOOKS_AT_UNREADABLE && !list_is_empty(queue); i++) {
        struct content *content = take_queued(queue);
        struct membership *member = &content->owner->member;
        if (!watch_can_read_all(&content->watches)) {
            list_append(queue, &content->in_queue);
        } else if (member->read_retries < MOST_READ_RETRIES) {
            member->read_retries++;
            batch_note_change(content, CHANGE_EDITED);
        }
    }
}

/* ---- Loading ---- */

static bool start_next(struct resource *member) {
    bool has_ended = member->current.state == STATE_LOADED || member->current.state == STATE_FAILED;
    if (!has_ended || member->member.batch != BATCH_OPEN ||
        member->member.next.state != STATE_UNLOADED)
        return false;
    member->cache->batches.has_begun = true;
    load_start(member, VIEW_NEXT, RELOAD_PRIORITY);
    return true;
}

/* For a member that failed. It can keep its old data only if the dependencies of that data keep
 * theirs, and the verdict needs their results to tell. */
static bool start_old_dependencies(const struct resource *member) {
    bool any = false;
    LIST_EACH (at, &member->current.content->dependencies)
        any |= start_next(edge_from_dependencies(at)->dependency);
    return any;
}

/* A member that is not wanted loads only if another asks for it. */
static bool start_what_is_needed(struct resource *member) {
    return verdict_has_failed(member) ? start_old_dependencies(member)
                                      : resource_is_wanted(member) && start_next(member);
}

/* Starts some more loads, taking the members in turn. Returns whether all that the batch needs have
 * ended. */
static bool start_loads(struct cache *cache) {
    struct batches *batches = &cache->batches;
    const size_t *loading = &cache->loads.count[VIEW_NEXT];
    if (batches->unchecked > batches->open_count)
        batches->unchecked = batches->open_count;
    for (; batches->unchecked > 0 && *loading < MOST_LOADS; batches->unchecked--) {
        struct resource *member = batch_next(cache, NULL);
        list_append(&batches->open, &member->member.in_batch);
        start_what_is_needed(member);
    }
    if (*loading > 0 || batches->loaded_count == batches->open_count)
        return *loading == 0;
    /* Since its turn, a member may have failed, or somebody may have come to want it. */
    bool any = false;
    EACH_MEMBER (member, cache)
        any |= start_what_is_needed(member);
    return !any;
}

/* ---- Swapping ---- */

static void restart_loading_dependents(struct resource *resource) {
    LIST_EACH (at, &resource->node.dependents) {
        struct resource *dependent = edge_owner(edge_from_dependents(at), VIEW_CURRENT);
        if (dependent && dependent->current.state == STATE_LOADING)
            load_restart(dependent);
    }
}

static void tell_of_swap(struct resource *member, bool had_data) {
    const struct slot *slot = &member->current;
    if (had_data && slot->state != STATE_LOADED)
        notice_event(member, EVENT_FREED, NULL);
    if (slot->state == STATE_LOADED)
        notice_event(member, had_data ? EVENT_RELOADED : EVENT_LOADED, slot_error(slot));
    else if (slot->state == STATE_FAILED && (!had_data || resource_is_held(member)))
        notice_event(member, EVENT_FAILED, slot_error(slot));
    if (had_data && slot->state == STATE_FAILED && resource_is_held(member))
        notice_warning(member->cache,
                       "%s\n\tits old data goes, as what it was made from has changed",
                       error_message(slot_error(slot)));
}

/* Adds the old content to `replaced` if the host wants to hear of it. */
static void swap_member(struct resource *member, struct link *replaced) {
    struct slot next = member->member.next;
    bool had_data = member->current.state == STATE_LOADED;
    bool has_first_load = member->current.state == STATE_LOADING;
    if (has_first_load && next.state != STATE_LOADED) {
        load_discard(member, &member->member.next);
        return;
    }
    struct content *old = load_swap(member);
    if (next.content && next.content->met_read_error)
        batch_note_read_error(next.content);
    if (member->counts.standing == STANDING_ORPHAN)
        idle_use(member);
    tell_of_swap(member, had_data);
    if (had_data && next.content && next.state == STATE_LOADED && next.content->wants_swap)
        list_append(replaced, &old->in_queue);
}

static void prefetch(const void *start, size_t size) {
    for (size_t at = 0; start && at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at, 1);
}

/* The swap cannot be spread over frames, and most of its time would go into waiting for memory. */
static void prefetch_after(const struct resource *member) {
    const struct resource *second = batch_next(member->cache, member);
    if (!second)
        return;
    prefetch(second->current.content, sizeof(struct content));
    prefetch(second->member.next.content, sizeof(struct content));
    prefetch(batch_next(member->cache, second), sizeof(struct resource));
}

/* Returns false if the verdict has found more to load. */
static bool end_batch(struct cache *cache, struct caller *caller) {
    if (!verdict_reach(cache, caller))
        return false;
    if (cache->loads.count[VIEW_CURRENT] > 0)
        EACH_MEMBER (member, cache)
            restart_loading_dependents(member);
    struct link replaced;
    list_init(&replaced);
    for (struct resource *member; (member = batch_next(cache, NULL));) {
        prefetch_after(member);
        swap_member(member, &replaced);
        batch_leave(member);
    }
    cache->batches.setbacks = 0;
    cache->batches.is_overdue = cache->batches.has_begun = false;
    /* Scripts run only now that every member has swapped. */
    for (struct content *old; (old = take_queued(&replaced));) {
        struct content *current = old->owner->current.content;
        if (current && current->wants_swap)
            cache->host.swapped(cache, current, old);
    }
    return true;
}

/* ---- Driving ---- */

/* Changes that loaders make meanwhile wait for the next batch, so this always ends. */
static void finish_batch(struct cache *cache, struct caller *caller) {
    uint64_t urgency = cache->batches.urgency = schedule_new_urgency(cache);
    EACH_MEMBER (member, cache)
        schedule_hurry(&member->member.next, urgency);
    while (!start_loads(cache) || !end_batch(cache, caller))
        if (cache->loads.count[VIEW_NEXT] > 0)
            schedule_urgent_work(cache, urgency);
    cache->batches.urgency = 0;
    workers_wake(cache->workers);
}

static void wait_for_batch(struct cache *cache, struct caller *caller) {
    struct batches *batches = &cache->batches;
    if (batches->has_unseen_edits) /* files that were saved together must swap together */
        batches->has_unseen_edits = !watch_poll(cache->vfs, INFINITY);
    gather(cache, INFINITY);
    batches->is_overdue = false;
    if (batches->open_count > 0)
        finish_batch(cache, caller);
}

/* A load that the game blocks on cannot be postponed, and a game may make one in every frame. Once
 * the batch waits for nothing else, loading those again costs what the game has just spent. */
static bool is_held_up_by_latecomers(const struct cache *cache) {
    if (cache->batches.setbacks < 2 * MOST_SETBACKS || cache->batches.unchecked > 0)
        return false;
    EACH_MEMBER (member, cache)
        if (member->member.next.state == STATE_LOADING && !member->member.is_late)
            return false;
    return true;
}

static void advance_in_background(struct cache *cache, double deadline) {
    bool takes_more = batch_takes_more(&cache->batches);
    if (takes_more && !gather(cache, deadline))
        return;
    if (start_loads(cache)) {
        if (!takes_more || !cache->batches.has_unseen_edits)
            end_batch(cache, &(struct caller){0});
    } else if (is_held_up_by_latecomers(cache)) {
        finish_batch(cache, &(struct caller){0});
    }
}

void reload_wait(struct cache *cache) {
    wait_for_batch(cache, &(struct caller){0});
}

void reload_advance(struct cache *cache, double deadline, bool is_new_frame) {
    cache->batches.has_unseen_edits =
        !watch_poll(cache->vfs, cache->reloads_in_background ? deadline : INFINITY);
    batch_unpark_released(cache);
    if (is_new_frame)
        retry_unreadable(cache);
    if (cache->reloads_in_background) {
        cache->contents.use_backlog = true;
        advance_in_background(cache, deadline);
        cache->contents.use_backlog = false;
    } else {
        reload_wait(cache);
    }
    if (cache->batches.open_count == 0)
        load_resume_postponed(cache);
    content_dispose_until(&cache->contents.backlog, deadline);
}

bool reload_is_over(const struct cache *cache) {
    return cache->batches.open_count == 0 && !cache->contents.backlog.first;
}

bool reload_has_changes(const struct cache *cache) {
    return !list_is_empty(&cache->batches.changed) || cache->batches.has_unseen_edits;
}

bool reload_now(struct resource *resource, struct error *error) {
    batch_note_change_of(resource, CHANGE_EDITED);
    struct caller caller = {.resource = resource, .error = error};
    wait_for_batch(resource->cache, &caller);
    return !caller.was_refused;
}

bool reload_retry(struct resource *resource, struct error *error) {
    const struct error *refusal = verdict_recall(resource);
    return refusal ? fail(error, refusal->code, "%s", error_message(refusal))
                   : reload_now(resource, error);
}

/* ---- Requests ---- */

/* A fallback's real file takes over once it is there, with or without `watch`. */
static void look_again(struct resource *resource) {
    struct content *content = resource->current.content;
    if (resource->current.state == STATE_LOADED && content->error.code) {
        watch_check(&content->watches);
        if (content->met_read_error)
            batch_note_change(content, CHANGE_EDITED);
    }
    if (resource->member.batch == BATCH_PARKED)
        batch_unpark_released(resource->cache);
}

/* A request must not block, so a blocking reload is put off until some data is used. That reload
 * would have freed an orphan that is out of date, so the request does, and loads it anew. */
void reload_for_request(struct resource *resource) {
    struct cache *cache = resource->cache;
    look_again(resource);
    reload_gather_due(cache);
    if (!cache->reloads_in_background)
        cache->batches.is_overdue = cache->batches.open_count > 0;
    if (resource->member.batch == BATCH_OPEN && resource->counts.standing == STANDING_ORPHAN &&
        !resource_is_wanted(resource) &&
        (!cache->reloads_in_background || resource->current.content->is_kept))
        load_unload(resource);
}

/* Whether it is a member of the open batch, or would be one if that took in what is waiting. */
static bool is_affected(struct resource *resource) {
    if (resource->member.batch == BATCH_OPEN || list_is_empty(&resource->cache->batches.changed))
        return resource->member.batch == BATCH_OPEN;
    struct walk walk = walk_from(resource);
    for (const struct resource *at; (at = walk_next(&walk));
         walk_add_dependencies(&walk, VIEW_CURRENT)) {
        const struct content *content = at->current.content;
        if (content && content->change && batch_is_queued(content))
            return true;
    }
    return false;
}

bool reload_for_get(struct resource *resource) {
    struct cache *cache = resource->cache;
    look_again(resource);
    reload_gather_due(cache);
    if (!cache->reloads_in_background || is_affected(resource))
        reload_wait(cache);
    return resource->current.state == STATE_LOADED &&
           resource->current.content->change == CHANGE_REDEFINED;
}

bool reload_is_needless(const struct resource *resource) {
    const struct cache *cache = resource->cache;
    const struct content *content = resource->current.content;
    return !content->change && !content->error.code && list_is_empty(&cache->batches.changed) &&
           (cache->batches.open_count == 0 || cache->reloads_in_background);
}
