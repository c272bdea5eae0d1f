#include "core/resource.h"

#include <stdlib.h>

struct walk walk_new(struct cache *cache) {
    return (struct walk){.mark = ++cache->walks};
}

struct walk walk_from(struct resource *start) {
    struct walk walk = walk_new(start->cache);
    walk_add(&walk, start);
    return walk;
}

void walk_add(struct walk *walk, struct resource *resource) {
    struct node *node = &resource->node;
    if (node->walk == walk->mark)
        return;
    node->walk = walk->mark;
    node->walk_from = walk->current;
    node->walk_next = NULL;
    *(walk->last ? &walk->last->node.walk_next : &walk->first) = resource;
    walk->last = resource;
}

struct resource *walk_next(struct walk *walk) {
    walk->current = walk->current ? walk->current->node.walk_next : walk->first;
    return walk->current;
}

void walk_add_dependents(struct walk *walk, enum view view) {
    LIST_EACH (at, &walk->current->node.dependents) {
        struct resource *dependent = edge_owner(edge_from_dependents(at), view);
        if (dependent)
            walk_add(walk, dependent);
    }
}

void walk_add_dependencies(struct walk *walk, enum view view) {
    const struct content *content = resource_slot_in(walk->current, view)->content;
    if (content)
        LIST_EACH (at, &content->dependencies)
            walk_add(walk, edge_from_dependencies(at)->dependency);
}

struct slot *edge_slot(const struct edge *edge) {
    return resource_slot_in(edge->dependency, edge->dependent->view);
}

struct resource *edge_owner(const struct edge *edge, enum view view) {
    struct resource *owner = edge->dependent->owner;
    return resource_slot_in(owner, view)->content == edge->dependent ? owner : NULL;
}

/* Searches from both ends at once: either list can be long, but rarely both. */
static struct edge *edge_find(struct content *dependent, struct resource *dependency) {
    const struct link *down = dependent->dependencies.previous;
    const struct link *up = dependency->node.dependents.previous;
    for (; down != &dependent->dependencies && up != &dependency->node.dependents;
         down = down->previous, up = up->previous) {
        if (edge_from_dependencies(down)->dependency == dependency)
            return edge_from_dependencies(down);
        if (edge_from_dependents(up)->dependent == dependent)
            return edge_from_dependents(up);
    }
    return NULL;
}

static bool fail_with_cycle(const struct resource *start, struct error *error) {
    struct text cycle = {0};
    for (const struct resource *at = start; at; at = at->node.walk_from)
        text_add(&cycle, "%s -> ", at->id);
    if (text_string(&cycle))
        fail(error, ERROR_CYCLE, "dependency cycle: %s%s", cycle.chars, start->id);
    else
        fail_out_of_memory(error);
    text_clear(&cycle);
    return false;
}

/* Looks for the dependency among those that depend on `dependent`. Only one that is still loading
 * can be among them, and all on the way are loading too, so the walk is short. */
static bool check_no_cycle(const struct content *dependent, const struct resource *dependency,
                           struct error *error) {
    if (resource_slot_in(dependency, dependent->view)->state != STATE_LOADING)
        return true;
    struct walk walk = walk_from(dependent->owner);
    for (const struct resource *at; (at = walk_next(&walk));
         walk_add_dependents(&walk, dependent->view))
        if (at == dependency)
            return fail_with_cycle(at, error);
    return true;
}

struct edge *edge_add(struct content *dependent, struct resource *dependency, struct error *error) {
    struct edge *edge = edge_find(dependent, dependency);
    if (edge)
        return edge;
    if (!check_no_cycle(dependent, dependency, error))
        return NULL;
    edge = calloc(1, sizeof *edge);
    if (!edge) {
        fail_out_of_memory(error);
        return NULL;
    }
    edge->dependent = dependent;
    edge->dependency = dependency;
    list_init(&edge->in_dependencies);
    list_init(&edge->in_dependents);
    list_append(&dependent->dependencies, &edge->in_dependencies);
    list_append(&dependency->node.dependents, &edge->in_dependents);
    dependency->counts.edges++;
    lifetime_recount(dependency);
    return edge;
}

void edge_free(struct edge *edge) {
    list_remove(&edge->in_dependencies);
    list_remove(&edge->in_dependents);
    edge->dependency->counts.edges--;
    lifetime_recount(edge->dependency);
    free(edge);
}
