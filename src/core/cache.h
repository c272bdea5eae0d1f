/* One manager's resources. Only the thread that made a cache calls into the core.
 *
 * Scripts run in the middle of the core's work (loaders, hooks, finalizers) and may call back in.
 * So data and resources are freed only at a *safe point*, where the caller is inside no other call.
 * Functions that say so need one; all others may be called at any time. */
#pragma once

#include "base/workers.h"
#include "core/batch.h"
#include "core/choice.h"
#include "core/idle.h"
#include "core/notice.h"
#include "core/safe_point.h"
#include "core/sweep.h"
#include "core/type.h"

/* What the core asks of the scripts' side. None of these unwinds. */
struct host {
    const struct loader *script_loader;
    double (*clock)(struct cache *); /* NULL: monotonic */
    bool (*in_use)(struct cache *, struct content *);
    void (*swapped)(struct cache *, struct content *current, struct content *old);
    void (*drop_record)(struct cache *, struct content *);
    bool (*expand_id)(struct cache *, const char *name, struct text *out, struct error *);
    bool (*run_tag)(struct cache *, struct load *, const void *node, void *builder);
    /* The last steps of every load, once its dependencies are there: STEP_DONE or STEP_PAUSED.
     * May be NULL. */
    enum step (*complete)(struct load *);
    bool (*patch)(struct load *, const char *name, bool as_text, void **patched);
    /* May add to the message of a load that has just failed, and is still running. May be NULL. */
    void (*explain_failure)(struct load *);
};

/* The loads that are under way; see load.h. */
struct loads {
    struct load *running; /* the innermost one whose step is on the stack */
    enum view view;       /* that load's, or else VIEW_CURRENT */
    double deadline;      /* when its step should pause */
    bool is_cut_short;    /* the first load waits for a new frame */
    struct heap ready;
    struct link postponed;
    size_t count[2];              /* by view */
    uint64_t arrivals, urgencies; /* the last one given out of each */
    uint64_t ended, bytes;        /* of all loads so far */
    const struct loader *fallback_loader;
};

struct stats {
    size_t bytes, peak_bytes;
    uint64_t hits, misses, revivals, evictions;
};

struct cache {
    /* Settings, which the host may change at any time. */
    struct host host;
    struct limits limits;
    double orphan_ttl;
    size_t budget;
    bool strict, reloads_in_background;

    struct vfs *vfs;
    struct pool *pool;
    struct workers *workers;
    struct map resources, types_by_name, tags, patched_files;
    struct link types;
    bool closing;

    struct choices choices;
    struct loads loads;
    struct idle_lists idle;
    struct batches batches;
    struct contents contents;
    struct sweeps sweeps;
    struct notices notices;
    struct stats stats;
    struct link chores; /* the resources that have any */
    uint64_t walks;
};

/* Sets up a zeroed cache in place. False if memory ran out; it must be closed either way. */
bool cache_open(struct cache *cache, int threads);

/* At a safe point. Frees everything, whoever holds it: no reference may be used again. */
void cache_close(struct cache *cache);

bool cache_is_over_budget(const struct cache *cache);
