/* Who depends on whom. An edge leads from a content to a resource, and the content's view decides
 * which of that resource's slots it means. In either view the graph has no cycle. */
#pragma once

#include "core/content.h"

/* A resource's place in the graph. */
struct node {
    struct link dependents;
    uint64_t walk; /* the last one that met it */
    struct resource *walk_next, *walk_from;
};

/* One reference, however often the dependency was asked for. */
struct edge {
    struct content *dependent;
    struct resource *dependency;
    struct link in_dependencies, in_dependents;
    bool is_part; /* the dependency has the rest of the dependent's own file, and reloads with it */

    /* While the dependent loads. */
    bool started;  /* it has had its try at loading the dependency */
    bool awaited;  /* it wakes when the dependency's load ends */
    bool optional; /* it wants the failure rather than a fallback */
    bool forgiven; /* it has seen the failure, and went on */
};

static inline struct edge *edge_from_dependencies(const struct link *link) {
    return CONTAINER_OF(link, struct edge, in_dependencies);
}

static inline struct edge *edge_from_dependents(const struct link *link) {
    return CONTAINER_OF(link, struct edge, in_dependents);
}

/* The slot of the dependency that the dependent sees. */
struct slot *edge_slot(const struct edge *edge);

/* The resource that has the edge in this view, or NULL. */
struct resource *edge_owner(const struct edge *edge, enum view view);

/* Finds or makes the edge. Fails with `cycle` rather than close one. */
struct edge *edge_add(struct content *dependent, struct resource *dependency, struct error *error);
void edge_free(struct edge *edge);

/* A breadth-first visit, which neither recurses nor allocates. It marks the resources themselves,
 * so one walk must end before the next begins, and no script may run meanwhile. */
struct walk {
    struct resource *first, *last, *current;
    uint64_t mark;
};

struct walk walk_new(struct cache *cache);
struct walk walk_from(struct resource *start);

/* The next resource to visit, or NULL. */
struct resource *walk_next(struct walk *walk);

/* Each queues resources that the walk has not met yet. */
void walk_add(struct walk *walk, struct resource *resource);
void walk_add_dependents(struct walk *walk, enum view view);
void walk_add_dependencies(struct walk *walk, enum view view);
