#include "core/resource.h"
#include "os/clock.h"

#include <stdlib.h>

static void on_change(struct watch_set *watches, enum change change) {
    batch_note_own_change(CONTAINER_OF(watches, struct content, watches), change);
}

struct content *content_new(struct resource *owner, enum view view) {
    struct content *content = calloc(1, sizeof *content);
    if (!content)
        return NULL;
    content->owner = owner;
    content->view = view;
    content->types_within = owner->type->bit;
    list_init(&content->dependencies);
    list_init(&content->in_queue);
    watch_set_init(&content->watches, on_change);
    resource_anchor(owner);
    return content;
}

bool content_is_withdrawn(const struct content *content) {
    return content->is_kept && content->change == CHANGE_REDEFINED &&
           !*content->owner->type->settings.fallback;
}

/* Adds a loaded content's bytes to the totals that fit its place. Negate them to take them off. */
static void count_bytes(const struct content *content, bool is_current, size_t bytes) {
    struct cache *cache = content->owner->cache;
    if (content->version == 0)
        return;
    if (is_current) {
        content->owner->type->bytes += bytes;
        cache->stats.bytes += bytes;
    } else {
        cache->contents.hidden_bytes += bytes;
    }
    size_t total = cache->stats.bytes + cache->contents.hidden_bytes;
    if (total > cache->stats.peak_bytes)
        cache->stats.peak_bytes = total;
}

void content_complete(struct content *content) {
    content->version = ++content->owner->cache->contents.version;
    count_bytes(content, false, content->bytes);
}

void content_resize(struct content *content, size_t bytes) {
    count_bytes(content, content->owner->current.content == content, bytes - content->bytes);
    content->bytes = bytes;
}

size_t content_unshare(struct content *content) {
    struct shared_bytes *shared = content->shared;
    if (!shared)
        return 0;
    bool was_first = shared->holders.next == &content->in_shared;
    content->shared = NULL;
    list_remove(&content->in_shared);
    if (list_is_empty(&shared->holders))
        return shared->bytes;
    if (was_first) {
        struct content *heir = CONTAINER_OF(shared->holders.next, struct content, in_shared);
        content_resize(content, content->bytes - shared->bytes);
        content_resize(heir, heir->bytes + shared->bytes);
    }
    return 0;
}

struct content *content_place(struct resource *resource, struct slot *slot, struct slot filling) {
    struct cache *cache = resource->cache;
    struct slot old = *slot;
    *slot = filling;
    enum view view = slot == &resource->current ? VIEW_CURRENT : VIEW_NEXT;
    cache->loads.count[view] +=
        (size_t)(filling.state == STATE_LOADING) - (size_t)(old.state == STATE_LOADING);
    if (view == VIEW_NEXT) {
        cache->batches.loaded_count +=
            (size_t)(filling.state == STATE_LOADED) - (size_t)(old.state == STATE_LOADED);
        return old.content;
    }

    if (old.state == STATE_LOADED) {
        count_bytes(old.content, true, -old.content->bytes);
        count_bytes(old.content, false, old.content->bytes);
        resource->version = ++cache->contents.version;
    }
    if (filling.state == STATE_LOADED) {
        count_bytes(filling.content, false, -filling.content->bytes);
        count_bytes(filling.content, true, filling.content->bytes);
        resource->version = filling.content->version;
    }
    if (resource->counts.standing != STANDING_LIVE)
        lifetime_recount(resource);
    notice_callback(resource);
    return old.content;
}

void content_retire(struct content *content) {
    struct contents *contents = &content->owner->cache->contents;
    list_remove(&content->in_queue);
    heap_add(contents->use_backlog ? &contents->backlog : &contents->retired, &content->in_retired);
}

/* The dependencies go last, so that a script's `unload` can still use them. */
void content_dispose(struct content *content, void (*on_let_go)(struct resource *, void *context),
                     void *context) {
    struct cache *cache = content->owner->cache;
    heap_remove(&cache->contents.retired, &content->in_retired);
    watch_set_clear(&content->watches);
    content_unshare(content);
    count_bytes(content, false, -content->bytes);
    if (content->record && cache->host.drop_record)
        cache->host.drop_record(cache, content);
    if (content->free_data)
        content->free_data(content->data);
    while (!list_is_empty(&content->dependencies)) {
        struct edge *edge = edge_from_dependencies(content->dependencies.next);
        struct resource *dependency = edge->dependency;
        edge_free(edge);
        if (on_let_go)
            on_let_go(dependency, context);
        else
            idle_use(dependency);
    }
    error_clear(&content->error);
    error_clear(&content->refusal);
    resource_unanchor(content->owner);
    free(content);
}

void content_dispose_until(struct heap *heap, double deadline) {
    for (struct heap_node *node; (node = heap->first);) {
        heap_remove(heap, node);
        content_dispose(CONTAINER_OF(node, struct content, in_retired), NULL, NULL);
        if (clock_seconds() >= deadline)
            return;
    }
}

bool content_is_disposed_before(const struct heap_node *a, const struct heap_node *b) {
    return CONTAINER_OF(a, struct content, in_retired)->height >
           CONTAINER_OF(b, struct content, in_retired)->height;
}
