#include "core/resource.h"
#include "os/clock.h"

struct resource *resource_in_order(const struct link *link) {
    return CONTAINER_OF(link, struct resource, idle.in_order);
}

static struct resource *heaped(const struct heap_node *node) {
    return CONTAINER_OF(node, struct resource, idle.out_of_order);
}

bool idle_goes_before(const struct heap_node *a, const struct heap_node *b) {
    return heaped(a)->idle.last_use.order < heaped(b)->idle.last_use.order;
}

void idle_move(struct resource *resource, struct link *list) {
    heap_remove(&resource->type->idle_out_of_order, &resource->idle.out_of_order);
    list_append(list, &resource->idle.in_order);
}

void idle_touch(struct resource *resource) {
    idle_move(resource, &resource->cache->idle.touched);
}

void idle_use(struct resource *resource) {
    resource->idle.needs_stamp = true;
    idle_touch(resource);
}

void idle_borrow(struct resource *resource) {
    resource->idle.borrowed_in_frame = resource->cache->idle.frame;
    idle_use(resource);
}

bool idle_was_just_borrowed(const struct resource *resource) {
    return resource->idle.borrowed_in_frame > 0 &&
           resource->cache->idle.frame - resource->idle.borrowed_in_frame <= 1;
}

bool idle_is_noted(const struct resource *resource) {
    return resource->idle.needs_stamp &&
           resource->idle.borrowed_in_frame == resource->cache->idle.frame;
}

double idle_now(struct cache *cache) {
    return cache->host.clock ? cache->host.clock(cache) : clock_rough_seconds();
}

static void file_orphan(struct resource *orphan) {
    struct type *type = orphan->type;
    type->types_within |= orphan->current.content->types_within;
    if (list_is_empty(&type->idle) ||
        resource_in_order(type->idle.previous)->idle.last_use.order <= orphan->idle.last_use.order)
        list_append(&type->idle, &orphan->idle.in_order);
    else
        heap_add(&type->idle_out_of_order, &orphan->idle.out_of_order);
}

void idle_file(struct cache *cache, double now) {
    for (struct link *link; (link = list_pop(&cache->idle.touched));) {
        struct resource *resource = resource_in_order(link);
        if (resource->idle.needs_stamp)
            resource->idle.last_use = (struct moment){now, ++cache->idle.uses};
        resource->idle.needs_stamp = false;
        if (resource->counts.standing == STANDING_ORPHAN)
            file_orphan(resource);
        else if (resource->counts.standing == STANDING_UNWANTED)
            list_append(&cache->idle.unwanted, link);
        else if (resource->counts.standing == STANDING_ABSENT)
            list_append(&cache->idle.absent, link);
    }
}

void idle_file_now(struct cache *cache) {
    if (!list_is_empty(&cache->idle.touched))
        idle_file(cache, idle_now(cache));
}

struct resource *idle_longest(const struct type *type) {
    struct resource *first = list_is_empty(&type->idle) ? NULL : resource_in_order(type->idle.next);
    const struct heap_node *other = type->idle_out_of_order.first;
    if (other && (!first || idle_goes_before(other, &first->idle.out_of_order)))
        return heaped(other);
    return first;
}
