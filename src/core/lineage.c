#include "core/lineage.h"

/* A load may have failed because `content` is out of date. The heir has just copied its watches,
 * but those have reported the change already and will not do so again. So the heir is parked with
 * that content, or else takes over its change, and either way reloads when it does. */
static void inherit_change(struct content *heir, const struct content *content) {
    struct resource *owner = content->owner;
    bool is_old =
        content->met_old_data || (content->change && owner->current.state == STATE_LOADED);
    if (owner->member.batch == BATCH_PARKED && is_old) {
        heir->met_old_data = true;
        if (heir->owner->member.batch == BATCH_NONE)
            batch_park(heir->owner, owner);
    } else if (content->change > heir->change && (!content->is_kept || batch_is_queued(content))) {
        heir->change = content->change;
    }
}

bool lineage_inherit(struct content *heir, struct resource *resource) {
    struct walk walk = walk_from(resource);
    for (struct resource *at; (at = walk_next(&walk)); walk_add_dependencies(&walk, heir->view)) {
        const struct content *content = resource_slot_in(at, heir->view)->content;
        if (!content || content == heir)
            continue;
        if (!watch_merge(&heir->watches, &content->watches))
            return false;
        heir->met_read_error |= content->met_read_error;
        inherit_change(heir, content);
    }
    return true;
}

bool lineage_sum_up(struct content *content) {
    LIST_EACH (at, &content->dependencies) {
        const struct edge *edge = edge_from_dependencies(at);
        const struct content *below = edge_slot(edge)->content;
        if (edge_slot(edge)->state == STATE_LOADED) {
            content->types_within |= below->types_within;
            if (below->height >= content->height)
                content->height = below->height + 1;
        } else if (!lineage_inherit(content, edge->dependency)) {
            return false;
        }
    }
    /* A reload keeps its misses until it ends, to know who is harmed by a broken file. */
    if (content->view == VIEW_CURRENT)
        lineage_drop_misses(content);
    return true;
}

void lineage_drop_misses(struct content *content) {
    for (struct link *at = content->dependencies.next; at != &content->dependencies;) {
        struct edge *edge = edge_from_dependencies(at);
        at = at->next;
        if (edge_slot(edge)->state != STATE_LOADED)
            edge_free(edge);
    }
}

static bool is_loaded_member(const struct resource *resource) {
    return resource->member.batch == BATCH_OPEN && resource->current.state == STATE_LOADED;
}

bool lineage_has_member(const struct content *content) {
    if (content->owner->cache->batches.open_count > 0)
        LIST_EACH (at, &content->dependencies)
            if (is_loaded_member(edge_from_dependencies(at)->dependency))
                return true;
    return false;
}

/* A content that was made from a member's old data must not outlast that data. */
static void join_dependencies(struct content *content) {
    struct resource *owner = content->owner;
    struct batches *batches = &owner->cache->batches;
    if (!lineage_has_member(content))
        return;
    batch_join(owner);
    batch_recheck(owner->cache);
    owner->member.is_late = batches->has_begun;
    batches->setbacks += batches->has_begun;
    LIST_EACH (at, &content->dependencies) {
        const struct resource *dependency = edge_from_dependencies(at)->dependency;
        if (is_loaded_member(dependency) && dependency->current.content->change > content->change)
            content->change = dependency->current.content->change;
    }
}

void lineage_finish(struct content *content) {
    struct resource *owner = content->owner;
    if (content->change)
        batch_note_change(content, content->change);
    if (!content->met_read_error)
        owner->member.read_retries = 0;
    if (content->view == VIEW_CURRENT) {
        if (content->met_read_error)
            batch_note_read_error(content);
        join_dependencies(content);
    } else if (owner->member.next.state == STATE_FAILED && owner->current.state == STATE_LOADED) {
        /* The old data may stay, and must then hear when what went wrong is mended. */
        watch_merge(&owner->current.content->watches, &content->watches);
        owner->current.content->met_read_error |= content->met_read_error;
    }
}
