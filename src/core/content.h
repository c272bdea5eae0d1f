/* A content is what one load made, or is making: the data, and the dependencies and files that it
 * was made from. It sits in a slot of its resource.
 *
 * A content that has left its slot is *retired*. Its data stays good, and its dependencies stay
 * referenced, until a safe point disposes of it. */
#pragma once

#include "base/heap.h"
#include "vfs/watch.h"

struct cache;
struct resource;

enum state {
    STATE_UNLOADED,
    STATE_LOADING,
    STATE_LOADED,
    STATE_FAILED,
};

struct slot {
    struct content *content; /* NULL when unloaded, or failed for want of memory */
    enum state state;
};

/* Which of a resource's two slots somebody looks at. */
enum view {
    VIEW_CURRENT, /* what the game sees */
    VIEW_NEXT, /* what a reload sees: the next slot of its members, the current one of the rest */
};

struct content {
    struct resource *owner;
    enum view view;    /* the slot that it is for, and how it sees its dependencies */
    struct load *load; /* while it is being made */

    void *data;
    void (*free_data)(void *);
    struct resource *lender; /* a dependency whose data stands in for its own */
    size_t bytes;
    struct shared_bytes *shared; /* see loader.h; they count among the bytes of the first holder */
    struct link in_shared;
    uint64_t version; /* 0 unless it has loaded */
    struct error error;

    struct link dependencies;
    size_t height;         /* of the longest chain of dependencies below it */
    uint64_t types_within; /* its own and its dependencies', at any depth */

    struct watch_set watches;
    enum change change;   /* why it is out of date, if it is */
    bool has_own_change;  /* and not only because a dependency is */
    bool is_kept;         /* a reload left it in place, because its file, id or type is gone */
    bool met_read_error;  /* it was made without a file that could not be read at the time */
    bool met_old_data;    /* something failed for it that had only the old data of a parked batch */
    struct error refusal; /* why its reload failed, if the same files would only fail again */
    struct link in_queue; /* one of those in `struct batches` */

    uint32_t record;    /* the number of what the host keeps for it, or 0 */
    bool may_be_in_use; /* the host must be asked before it is evicted */
    bool wants_swap;    /* the host must be told when a reload swaps it in */
    struct heap_node in_retired;
};

/* What a cache knows of all its contents. */
struct contents {
    struct heap retired; /* for the next safe point to dispose of, dependents first */
    struct heap backlog; /* the same, but disposed of a few in each update */
    bool use_backlog;
    size_t hidden_bytes; /* of the loaded contents that are not current */
    uint64_t version;    /* the last one given out */
};

/* NULL if memory ran out. */
struct content *content_new(struct resource *owner, enum view view);

/* Whether it is kept data that no load may build on: it has gone with a mount, an id or a type.
 * A file that was only deleted may be back in a moment, as when an editor saves. And where a
 * fallback would have to stand in, the kept data is the better stand-in. */
bool content_is_withdrawn(const struct content *content);

/* Gives a content whose load has succeeded its version, and counts its bytes. */
void content_complete(struct content *content);

/* Fills one of the resource's slots, keeping every count right, and returns what was there. */
struct content *content_place(struct resource *resource, struct slot *slot, struct slot filling);

/* Changes what a content costs, wherever it is. */
void content_resize(struct content *content, size_t bytes);

/* Passes the bytes that the content shares on to their next holder, if they have one. If not,
 * they stay among its own, and are returned. */
size_t content_unshare(struct content *content);

/* For a content that is in no slot and has no load. */
void content_retire(struct content *content);

/* At a safe point: frees a retired content, which may run a script. Each dependency that it lets
 * go is handed to `on_let_go`, or else counts as used just now. */
void content_dispose(struct content *content, void (*on_let_go)(struct resource *, void *context),
                     void *context);

/* At a safe point: disposes of a heap's contents until `deadline`, but of one at least. */
void content_dispose_until(struct heap *heap, double deadline);

bool content_is_disposed_before(const struct heap_node *a, const struct heap_node *b);
