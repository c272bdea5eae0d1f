/* The names that a manager has met, as a tree. Spellings that differ only in letter case or accents
 * share a node, so a node is where the mounts that have a name meet the topics that watch it. */
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "base/text.h"

/* A node lasts while it has children, spots or topics. */
struct node {
    struct map_entry by_key;
    struct link children, in_parent;
    struct link spots;      /* what the mounts have under this name; see spot.h */
    struct link incomplete; /* those of the spots that may hold more than their children */
    struct link topics;
    size_t topics_below;
    struct node *parent; /* the key is this pointer, and the folded part that follows the struct */
};

struct tree {
    struct map nodes;
    struct node top;
    struct text key;
};

void tree_init(struct tree *tree);

/* Every node but the top has gone by now. */
void tree_clear(struct tree *tree);

/* Sets `child` to the node for one part of a name, or to NULL. False if memory ran out. */
bool tree_find(struct tree *tree, const struct node *parent, const char *part, size_t length,
               struct node **child);

/* Finds or makes the node for a path below `from`. NULL if memory ran out. */
struct node *tree_make(struct tree *tree, struct node *from, const char *path);

/* Frees the node if nothing needs it, and likewise those above it. */
void tree_prune(struct tree *tree, struct node *node);
