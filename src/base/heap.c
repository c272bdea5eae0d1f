#include "base/heap.h"

#include <stddef.h>

/* Joins two trees, either of which may be missing, and returns the root. */
static struct heap_node *join(const struct heap *heap, struct heap_node *a, struct heap_node *b) {
    if (!a || !b)
        return a ? a : b;
    struct heap_node *root = heap->goes_before(b, a) ? b : a;
    struct heap_node *child = root == a ? b : a;
    child->back = root;
    child->sibling = root->child;
    if (root->child)
        root->child->back = child;
    root->child = child;
    return root;
}

static struct heap_node *take_first(struct heap_node **siblings) {
    struct heap_node *node = *siblings;
    if (node) {
        *siblings = node->sibling;
        node->sibling = node->back = NULL;
    }
    return node;
}

/* Joining in pairs first is what keeps removal logarithmic. */
static struct heap_node *join_siblings(const struct heap *heap, struct heap_node *siblings) {
    struct heap_node *pairs = NULL;
    while (siblings) {
        struct heap_node *first = take_first(&siblings);
        struct heap_node *pair = join(heap, first, take_first(&siblings));
        pair->sibling = pairs;
        pairs = pair;
    }
    struct heap_node *root = NULL;
    while (pairs)
        root = join(heap, root, take_first(&pairs));
    return root;
}

/* Does nothing if the root has fewer than two children. */
static void join_newest_children(const struct heap *heap, struct heap_node *root) {
    if (!root->child || !root->child->sibling)
        return;
    struct heap_node *rest = root->child, *newest = take_first(&rest);
    struct heap_node *pair = join(heap, newest, take_first(&rest));
    root->child = pair;
    pair->back = root;
    pair->sibling = rest;
    if (rest)
        rest->back = pair;
}

/* The root's children are joined as the digits of a binary counter carry. Otherwise the first
 * removal after many additions would have to join them all, and take longer than a frame. */
void heap_add(struct heap *heap, struct heap_node *node) {
    heap->first = join(heap, heap->first, node);
    for (unsigned digits = heap->additions++; digits & 1; digits >>= 1)
        join_newest_children(heap, heap->first);
}

bool heap_contains(const struct heap *heap, const struct heap_node *node) {
    return node->back || node == heap->first;
}

void heap_remove(struct heap *heap, struct heap_node *node) {
    if (node == heap->first) {
        heap->first = NULL;
    } else if (node->back) {
        *(node->back->child == node ? &node->back->child : &node->back->sibling) = node->sibling;
        if (node->sibling)
            node->sibling->back = node->back;
    } else {
        return;
    }
    heap->first = join(heap, heap->first, join_siblings(heap, node->child));
    *node = (struct heap_node){0};
}
