#include "core/resource.h"

static struct resource *member_at(const struct link *link) {
    return CONTAINER_OF(link, struct resource, member.in_batch);
}

struct resource *batch_next(const struct cache *cache, const struct resource *resource) {
    const struct link *link = resource ? resource->member.in_batch.next : cache->batches.open.next;
    return link == &cache->batches.open ? NULL : member_at(link);
}

struct resource *batch_next_parked(const struct resource *resource) {
    return member_at(resource->member.in_batch.next);
}

void batch_note_change(struct content *content, enum change change) {
    if (!content || !content_is_placed(content))
        return;
    if (change > content->change)
        content->change = change;
    list_append(&content->owner->cache->batches.changed, &content->in_queue);
}

void batch_note_own_change(struct content *content, enum change change) {
    if (content)
        content->has_own_change = true;
    batch_note_change(content, change);
}

void batch_note_change_of(struct resource *resource, enum change change) {
    batch_note_own_change(resource->current.content, change);
    batch_note_own_change(resource->member.next.content, change);
    if (resource->current.content)
        LIST_EACH (at, &resource->current.content->dependencies)
            if (edge_from_dependencies(at)->is_part)
                batch_note_change_of(edge_from_dependencies(at)->dependency, change);
}

bool batch_is_queued(const struct content *content) {
    return !list_is_empty(&content->in_queue);
}

void batch_note_read_error(struct content *content) {
    if (!batch_is_queued(content))
        list_append(&content->owner->cache->batches.unreadable, &content->in_queue);
}

static void remove_member(struct resource *resource) {
    struct membership *member = &resource->member;
    resource->cache->batches.open_count -= member->batch == BATCH_OPEN;
    member->batch = BATCH_NONE;
    member->is_blocker = member->is_late = member->may_fall_back = false;
    list_remove(&member->in_batch);
    list_remove(&member->in_parked);
    if (resource->counts.standing == STANDING_ABSENT)
        idle_touch(resource); /* only its membership kept it in the cache */
}

void batch_leave(struct resource *resource) {
    while (resource->member.batch == BATCH_PARKED) {
        struct resource *other = batch_next_parked(resource);
        remove_member(other);
        struct content *content = other->current.content;
        if (content && (content->change || content->met_old_data))
            batch_note_change(content, CHANGE_EDITED);
    }
    remove_member(resource);
}

void batch_recheck(struct cache *cache) {
    cache->batches.unchecked = SIZE_MAX;
}

void batch_join(struct resource *resource) {
    struct batches *batches = &resource->cache->batches;
    if (resource->member.batch == BATCH_OPEN)
        return;
    batch_leave(resource);
    resource->member.batch = BATCH_OPEN;
    list_append(&batches->open, &resource->member.in_batch);
    batches->open_count++;
}

void batch_park(struct resource *resource, struct resource *first) {
    struct batches *batches = &resource->cache->batches;
    batches->open_count -= resource->member.batch == BATCH_OPEN;
    resource->member.batch = BATCH_PARKED;
    resource->member.may_fall_back = false;
    list_remove(&resource->member.in_batch);
    if (resource == first)
        list_append(&batches->parked, &resource->member.in_parked);
    else
        list_append(&first->member.in_batch, &resource->member.in_batch);
}

static bool still_blocks(const struct resource *resource) {
    return resource->member.is_blocker && resource->current.state == STATE_LOADED &&
           resource->current.content->change && resource_is_wanted(resource);
}

/* The cache lists each parked batch by the member that was last found to block it. That one usually
 * still does, so the rest of the batch need not be looked at. */
void batch_unpark_released(struct cache *cache) {
    struct link rings;
    list_take_all(&rings, &cache->batches.parked);
    for (struct link *link; (link = list_pop(&rings));) {
        struct resource *first = CONTAINER_OF(link, struct resource, member.in_parked);
        struct resource *at = first;
        while (!still_blocks(at) && batch_next_parked(at) != first)
            at = batch_next_parked(at);
        if (still_blocks(at))
            list_append(&cache->batches.parked, &at->member.in_parked);
        else
            batch_leave(first);
    }
}
