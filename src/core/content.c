#include "core/content.h"

#include "core/graph.h"
#include "core/idle.h"
#include "core/load.h"
#include "core/sharing.h"

#include <stdlib.h>

static void on_change(struct watch_set *watches, enum change change) {
    resource_mark_stale(CONTAINER_OF(watches, struct content, watches)->owner, change);
}

struct content *content_new(struct resource *owner) {
    struct content *content = calloc(1, sizeof *content);
    if (!content)
        return NULL;
    content->owner = owner;
    content->held_types = owner->type->bit;
    list_init(&content->dependencies);
    watch_set_init(&content->watches, on_change);
    resource_anchor(owner);
    return content;
}

void content_retire(struct content *content) {
    if (!content)
        return;
    if (content->load)
        load_free(content->load);
    watch_set_clear(&content->watches);
    heap_add(&content->owner->cache->retired, &content->in_retired);
}

/* A resource that kept its old data may be what made its dependencies keep theirs. */
static void retry_dependencies(const struct content *content) {
    LIST_EACH (at, &content->dependencies) {
        struct resource *dependency = edge_from_dependencies(at)->dependency;
        if (dependency->outdated)
            resource_mark_stale(dependency, dependency->change);
    }
}

struct content *content_take_away(struct resource *resource) {
    if (resource->outdated)
        retry_dependencies(resource->content);
    struct content *content = resource_swap(resource, NULL, STATE_UNLOADED);
    content_retire(content);
    return content;
}

/* The dependencies go last, so that a script's `unload` can still use them. */
void content_dispose(struct content *content, void (*on_let_go)(struct resource *, void *context),
                     void *context) {
    struct cache *cache = content->owner->cache;
    heap_remove(&cache->retired, &content->in_retired);
    sharing_end(content);
    if (content->has_record && cache->host.drop_record)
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
    resource_unanchor(content->owner);
    free(content);
}

bool content_is_disposed_before(const struct heap_node *a, const struct heap_node *b) {
    return CONTAINER_OF(a, struct content, in_retired)->height >
           CONTAINER_OF(b, struct content, in_retired)->height;
}
