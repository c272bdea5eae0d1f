/* Freeing orphans. Every function here needs a safe point. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cache;
struct resource;

struct sweeps {
    /* Either may be set at any time, to ask the next safe point for a sweep. */
    bool is_due;     /* of what has expired, and what the budgets ask */
    bool of_all_due; /* of every orphan */

    size_t spared;                   /* by the last sweep, less what loads have paid off since */
    uint64_t loads_seen, bytes_seen; /* how far that payment has got */
    bool has_swept;
    double pool_trimmed_at; /* or the time of the first sweep */
};

struct freed {
    size_t count, bytes;
};

/* Whether a sweep was asked for, or a load has ended since the last look. */
bool sweep_is_pending(const struct cache *cache);

/* Runs that sweep. With nothing to free, its cost does not depend on the number of orphans. */
void sweep_pending(struct cache *cache);

struct freed sweep_all(struct cache *cache);

/* Frees a resource without references, and the dependencies that this leaves without any. */
void sweep_now(struct resource *resource);

/* Stops the loads that nobody references. */
void sweep_unwanted(struct cache *cache);
