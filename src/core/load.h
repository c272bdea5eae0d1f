/* The one load path: a slot goes from unloaded through loading to loaded or failed. A first load
 * fills the current slot, a reload the next one, and nothing else differs. */
#pragma once

#include "core/resource.h"

enum phase {
    PHASE_READY,     /* in the cache's queue */
    PHASE_RUNNING,   /* its step is on the stack */
    PHASE_WAITING,   /* for dependencies */
    PHASE_WORKING,   /* its job is with the workers */
    PHASE_POSTPONED, /* it would have ended, but waits for the open batch or for a hurry */
};

struct stage {
    const struct loader *loader;
    void *state;
};

struct turn {
    unsigned steps;
    bool was_told_to_pause; /* in the step that is running */
    bool has_ever_paused;
    bool has_put_off; /* a piece of work, until the next frame */
};

struct load {
    struct cache *cache;
    struct content *content;
    struct stage stage, next_stage;
    enum phase phase;
    bool loader_is_done, has_failed;
    struct error error;

    struct rank own_rank;
    struct rank rank; /* the best of its own and its dependents' */
    struct turn turn;
    struct heap_node in_ready;
    struct link in_postponed;

    size_t depth;   /* how many loads asked for each other before this one */
    size_t awaited; /* edges */
    struct job *job, *finished_job;
};

/* The load of a slot that is loading; otherwise NULL. */
static inline struct load *load_in(const struct slot *slot) {
    return slot->content ? slot->content->load : NULL;
}

/* Starts an unloaded or failed resource, or raises the priority of one that is loading. */
void load_start(struct resource *resource, enum view view, double priority);

/* Runs one step of a load that is ready. */
void load_step(struct load *load);

/* Once no batch is open: lets the loads end that were postponed for it, and that its swap has not
 * restarted. */
void load_resume_postponed(struct cache *cache);

/* Makes a finished content the resource's current one, in place of whatever it has or loads. None
 * of the resource's loads may be running. */
void load_put(struct resource *resource, struct content *content);

/* ---- Taking contents away; none of the loads concerned may be running ---- */

/* Empties one of the resource's slots. Returns its content, retired, or NULL. */
struct content *load_discard(struct resource *resource, struct slot *slot);

/* Moves the next content to the current slot. Returns the old one, retired, or NULL. */
struct content *load_swap(struct resource *resource);

/* Discards the next contents of the resource and of all that was made from it. */
void load_undo_next(struct resource *resource);

/* Discards every content of the resource and of its dependents. Dependents that were loading start
 * again if they are held. */
void load_unload(struct resource *resource);

/* Has a current load begin anew, with the loads that wait for it. Those not held just end. */
void load_restart(struct resource *resource);

/* ---- Dependencies ---- */

/* Makes `dependency` one, without starting it. NULL past the depth limit, or for a cycle. */
struct edge *load_depend(struct load *load, struct resource *dependency, struct error *error);

/* The same for one that is asked for by name. Fails with `not_found` if its data is withdrawn. */
struct edge *load_ask_for(struct load *load, struct resource *dependency, struct error *error);

/* Starts a dependency, with its dependent's rank. A dependent retries a failure once. */
void load_start_dependency(struct edge *edge);

/* Has the dependent wait for a dependency that is loading. */
void load_await_edge(struct edge *edge);

/* ---- For loaders that scripts drive (loader.c) ---- */

/* Makes the data of a loaded dependency stand in for the load's own. Answers STEP_DONE. */
enum step load_lend(struct load *load, struct resource *lender);

/* What a step should answer, given the calls that were made on the load during it. */
enum step load_answer(const struct load *load);
