#include "vfs/tree.h"

#include "vfs/fold.h"

#include <stdlib.h>
#include <string.h>

static void node_init(struct node *node) {
    *node = (struct node){0};
    list_init(&node->children);
    list_init(&node->in_parent);
    list_init(&node->spots);
    list_init(&node->incomplete);
    list_init(&node->topics);
}

void tree_init(struct tree *tree) {
    *tree = (struct tree){0};
    node_init(&tree->top);
}

void tree_clear(struct tree *tree) {
    map_clear(&tree->nodes, NULL);
    text_clear(&tree->key);
}

bool tree_find(struct tree *tree, const struct node *parent, const char *part, size_t length,
               struct node **child) {
    struct text *key = &tree->key;
    key->length = 0;
    key->failed = false;
    text_add_bytes(key, (const char *)&parent, sizeof(struct node *));
    fold_name(key, part, length);
    struct map_entry *entry = key->failed ? NULL : map_find(&tree->nodes, key->chars, key->length);
    *child = entry ? CONTAINER_OF(entry, struct node, by_key) : NULL;
    return !key->failed;
}

/* Adds the node that tree_find has just missed. */
static struct node *add_missed(struct tree *tree) {
    const struct text *key = &tree->key;
    struct node *node = malloc(offsetof(struct node, parent) + key->length);
    if (!node)
        return NULL;
    node_init(node);
    char *copy = memcpy((char *)node + offsetof(struct node, parent), key->chars, key->length);
    if (!map_add(&tree->nodes, &node->by_key, copy, key->length)) {
        free(node);
        return NULL;
    }
    list_append(&node->parent->children, &node->in_parent);
    return node;
}

struct node *tree_make(struct tree *tree, struct node *from, const char *path) {
    while (from && *path) {
        size_t length = strcspn(path, "/");
        struct node *child = NULL;
        if (tree_find(tree, from, path, length, &child) && !child)
            child = add_missed(tree);
        if (!child)
            tree_prune(tree, from);
        from = child;
        path += path[length] ? length + 1 : length;
    }
    return from;
}

void tree_prune(struct tree *tree, struct node *node) {
    while (node->parent && list_is_empty(&node->children) && list_is_empty(&node->spots) &&
           list_is_empty(&node->topics)) {
        struct node *parent = node->parent;
        list_remove(&node->in_parent);
        map_remove(&tree->nodes, &node->by_key);
        free(node);
        node = parent;
    }
}
