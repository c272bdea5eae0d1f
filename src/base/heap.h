/* An intrusive priority queue (a pairing heap). Nothing here allocates, so nothing can fail. */
#pragma once

#include <stdbool.h>

/* Zero while it is in no heap. */
struct heap_node {
    struct heap_node *child, *sibling;
    struct heap_node *back; /* the sibling before it, or else its parent */
};

struct heap {
    struct heap_node *first;
    bool (*goes_before)(const struct heap_node *, const struct heap_node *);
    unsigned additions;
};

void heap_add(struct heap *heap, struct heap_node *node);
bool heap_contains(const struct heap *heap, const struct heap_node *node);

/* Does nothing to a node that is in no heap. */
void heap_remove(struct heap *heap, struct heap_node *node);
