/* What one load made: the data, and the dependencies and files that it was made from.
 *
 * A content that its resource no longer has is *retired*. Its data stays good, and its
 * dependencies referenced, until a safe point disposes of it. */
#pragma once

#include "core/resource.h"

struct content {
    struct resource *owner;
    struct load *load; /* while it is being made */

    void *data;
    void (*free_data)(void *);
    struct resource *lender; /* a dependency whose data stands in for its own */
    size_t bytes;
    struct shared_bytes *shared; /* sharing.c */
    struct link in_shared;
    uint64_t version;
    struct error error;

    struct link dependencies;
    size_t height;       /* of the longest chain of dependencies below it */
    uint64_t held_types; /* its own and its dependencies', at any depth */
    struct watch_set watches;

    bool has_record;    /* the host keeps something for it */
    bool may_be_in_use; /* the host must be asked before it is evicted */
    struct heap_node in_retired;
};

/* NULL if memory ran out. */
struct content *content_new(struct resource *owner);

/* Stops its load, which is not running, and its watches. Accepts NULL. */
void content_retire(struct content *content);

/* Leaves the resource unloaded, and returns the content that it had, retired, or NULL. */
struct content *content_take_away(struct resource *resource);

/* At a safe point: frees a retired content, which may run a script. Each dependency that it lets
 * go is handed to `on_let_go`, or else counts as used just now. */
void content_dispose(struct content *content, void (*on_let_go)(struct resource *, void *context),
                     void *context);

bool content_is_disposed_before(const struct heap_node *a, const struct heap_node *b);
