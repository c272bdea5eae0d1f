/* When each resource was last used, and the orphans in that order.
 *
 * Reading the clock may run a script, which a finalizer must not do. So a change only *touches* a
 * resource, and idle_file later stamps what was touched and puts it where it belongs. */
#pragma once

#include "base/heap.h"
#include "base/list.h"

#include <stdint.h>

struct cache;
struct resource;
struct type;

/* `order` tells apart uses at the same reading of the clock. */
struct moment {
    double time;
    uint64_t order;
};

/* A resource's place in the idle order. */
struct idle {
    struct link in_order; /* its type's list of orphans, or one of the lists below */
    uint64_t borrowed_in_frame;
    bool needs_stamp;
    struct moment last_use;
    struct heap_node out_of_order;
};

struct idle_lists {
    struct link touched;  /* to be stamped and filed */
    struct link unwanted; /* loading, with no reference */
    struct link absent;   /* with no reference and no data */
    uint64_t frame;       /* counts the updates */
    uint64_t uses;        /* counts the stamps */
};

struct resource *resource_in_order(const struct link *link);

void idle_touch(struct resource *resource);

/* Restarts the idle clock. */
void idle_use(struct resource *resource);

/* The same for a borrowed handle, whose resource a budget then spares for a frame. */
void idle_borrow(struct resource *resource);
bool idle_was_just_borrowed(const struct resource *resource);

/* Whether it was borrowed in this frame already, so that doing so again would change nothing. */
bool idle_is_noted(const struct resource *resource);

/* May run a script. */
double idle_now(struct cache *cache);

void idle_file(struct cache *cache, double now);

/* Reads the clock, if there is anything to file. */
void idle_file_now(struct cache *cache);

/* The type's longest idle orphan that is filed, or NULL. */
struct resource *idle_longest(const struct type *type);

/* Takes the resource out of the idle order and into `list`, until it is next touched. */
void idle_move(struct resource *resource, struct link *list);

bool idle_goes_before(const struct heap_node *a, const struct heap_node *b);
