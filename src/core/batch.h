/* Who takes part in a reload. reload.h tells how one goes.
 *
 * A cache has one *open* batch, whose members are being loaded again, and any number of *parked*
 * ones, which failed. Nothing here allocates, frees or runs a script. */
#pragma once

#include "core/content.h"

/* A *setback* gives the open batch more to do after its loads have begun: a change restarts some of
 * them, or a new dependent of a member finishes loading. After this many, both wait until the batch
 * has ended. Otherwise a game that causes one in every frame would never see a swap. */
enum {
    MOST_SETBACKS = 16
};

/* A resource's part in a batch. */
struct membership {
    enum {
        BATCH_NONE,
        BATCH_OPEN,
        BATCH_PARKED,
    } batch;
    struct slot next;      /* unloaded unless the batch is open */
    struct link in_batch;  /* the open batch's list, or a ring of those that are parked together */
    struct link in_parked; /* one member of each ring is in the cache's list */
    uint8_t marks;         /* verdict.c's */
    uint8_t read_retries;  /* reloads in a row that were tried because of a read error */
    bool is_blocker;       /* it made its batch fail, which stays parked while it is wanted */
    bool is_late;          /* it first loaded after the batch had begun, from a member's old data */
    bool may_fall_back;    /* it cannot keep its old data, so a fallback is better than nothing */
};

struct batches {
    struct link open, parked;
    size_t open_count, loaded_count; /* its members, and those whose next content has loaded */
    struct link changed;             /* contents that the open batch has yet to hear of */
    struct link unreadable;          /* contents that met a read error, which may pass */

    size_t unchecked;      /* members at the front of the open batch that may need starting */
    bool has_begun;        /* the open batch has started a load */
    bool is_overdue;       /* a request has put off a blocking reload until data is used */
    bool has_unseen_edits; /* the last update ran out of time while it looked at changed files */
    int setbacks;          /* of the open batch */
    uint64_t urgency;      /* of its loads, while a caller is blocked on it */
};

static inline bool batch_takes_more(const struct batches *batches) {
    return batches->setbacks < MOST_SETBACKS;
}

#define EACH_MEMBER(at, cache)                                                                     \
    for (struct resource * (at) = batch_next(cache, NULL); (at); (at) = batch_next(cache, at))

/* The open batch's member after `resource`, or the first for NULL. */
struct resource *batch_next(const struct cache *cache, const struct resource *resource);

/* Marks a content as out of date, and queues it for the open batch. Accepts NULL. */
void batch_note_change(struct content *content, enum change change);

/* The same for a change to something that the content read itself. */
void batch_note_own_change(struct content *content, enum change change);

/* Notes such a change for the resource's current content, for its next one, and for its parts. */
void batch_note_change_of(struct resource *resource, enum change change);

/* Has the content reloaded as soon as its files can be read. */
void batch_note_read_error(struct content *content);

/* Whether the content is in `changed` or in `unreadable`. */
bool batch_is_queued(const struct content *content);

/* Has every member of the open batch looked at again, to see whether its load must start. */
void batch_recheck(struct cache *cache);

/* Makes the resource a member of the open batch. If it was parked, all its batch is tried again. */
void batch_join(struct resource *resource);

/* For a member whose next slot is empty. If it was parked, all its batch is tried again. */
void batch_leave(struct resource *resource);

/* Parks a resource in the ring of `first`. To begin a ring, pass the same resource twice. */
void batch_park(struct resource *resource, struct resource *first);

/* The next member of the resource's parked batch, round and round. For a resource that is in no
 * batch, that resource. */
struct resource *batch_next_parked(const struct resource *resource);

/* Queues the parked batches whose blockers are no longer wanted. */
void batch_unpark_released(struct cache *cache);
