/* One manager's resources. Only the thread that made a cache calls into the core.
 *
 * Scripts run in the middle of the core's work (loaders, hooks, finalizers) and may call back in.
 * So data and identities are freed only at a *safe point*, where the caller is inside no other
 * call. Functions that say so need one; all others may be called at any time. */
#pragma once

#include "base/workers.h"
#include "core/choice.h"
#include "core/type.h"

struct content;

/* What the core asks of the scripts' side. None of these unwinds. */
struct host {
    const struct loader *script_loader;
    double (*clock)(struct cache *); /* NULL: monotonic */
    bool (*in_use)(struct cache *, struct content *);
    void (*drop_record)(struct cache *, struct content *);
    bool (*expand_id)(struct cache *, const char *name, struct text *out, struct error *);
    bool (*run_tag)(struct cache *, struct load *, const void *node, void *builder);
    /* The last steps of every load, once its dependencies are there: STEP_DONE or STEP_PAUSED.
     * May be NULL. */
    enum step (*complete)(struct load *);
    bool (*patch_xml)(struct cache *, struct load *, const void *root, void **patched);
};

struct cache {
    /* Settings, which the host may change at any time. */
    struct host host;
    struct limits limits;
    double orphan_ttl;
    size_t budget;
    bool strict, wants_events;

    struct vfs *vfs;
    struct pool *pool;
    struct workers *workers;
    struct map resources, types_by_name, tags, patched_files;
    struct link types;
    struct choices choices;
    bool closing;

    /* Loading. */
    struct heap ready;
    struct load *running; /* the innermost load whose step is on the stack */
    double deadline;      /* when a step should pause */

    /* Resources that wait for something to be done about them. */
    struct link touched;  /* to be stamped and filed (idle.h) */
    struct link unwanted; /* loading, with no reference */
    struct link absent;   /* with no reference and no data */
    struct link chores;   /* asked to be freed, unloaded or destroyed (settle.h) */
    struct link stale;    /* to be reloaded */
    struct link settled;  /* with news for a callback (notice.h) */
    struct heap retired;  /* contents to be disposed of, dependents first */
    struct link events, log;
    bool sweep_due, collect_due;
    size_t spared; /* by the last sweep, less what loads have paid off since */

    /* The last value given out of each. */
    uint64_t frame, version, use, arrival, urgency, walk;

    double pool_trimmed_at;
    size_t loading, bytes, peak_bytes;
    uint64_t hits, misses, revivals, evictions, loads_ended, bytes_loaded;
};

/* Sets up a zeroed cache in place. False if memory ran out; it must be closed either way. */
bool cache_open(struct cache *cache, int threads);

/* At a safe point. Frees everything, whoever holds it: no reference may be used again. */
void cache_close(struct cache *cache);

struct resource *cache_find(const struct cache *cache, const char *id, size_t length);

/* The identity for a normalised name, made if need be. It lasts until the next safe point. */
struct resource *cache_identify(struct cache *cache, struct type *type, const char *name,
                                const char *params, struct error *error);

/* Counts a request for the resource, before its reference is taken. */
void cache_count_request(const struct resource *resource);

/* The resource after `resource`, or the first for NULL, in no useful order. */
struct resource *cache_next(const struct cache *cache, const struct resource *resource);

bool cache_is_over_budget(const struct cache *cache);
