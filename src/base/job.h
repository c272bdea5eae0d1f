/* A job is a piece of work for any thread. It owns everything that it touches, or holds a reference
 * to it, so it can outlive whoever asked for it. */
#pragma once

#include "base/error.h"
#include "base/heap.h"
#include "base/list.h"

#include <stdatomic.h>
#include <stdint.h>

struct workers;

/* Decides what goes first. The fields are compared in this order. */
struct rank {
    uint64_t urgency; /* above 0 while a caller is blocked on it; higher first */
    double priority;  /* higher first */
    uint64_t arrival; /* lower first */
    uint64_t
        rejoined; /* when it went to the back of the queue; counts in place of an earlier arrival */
};

bool rank_goes_before(const struct rank *a, const struct rank *b);

/* The first member of a job's own struct. Its maker sets the first group and zeroes the rest. */
struct job {
    void (*run)(struct job *);     /* on any thread; once, unless it sets `has_more` */
    void (*destroy)(struct job *); /* on the main thread, whether it ran or not; frees the job */
    /* May be NULL. Jobs with equal strings can reuse each other's work, so while one of them runs
     * the others step aside, once. */
    const char *kin;
    bool is_long; /* may take many milliseconds, and is the last that its load needs */
    bool
        is_sliced; /* may take any time at all, so each `run` does a slice of a millisecond or so */

    /* Set by `run`. */
    bool has_more;
    struct error error;
    struct error remark; /* what the user should hear once, though nothing has failed */
    size_t bytes;        /* the memory that the result holds */
    bool
        has_many_blocks; /* it took much memory in small blocks, which malloc would not give back */

    /* The main thread's. */
    void *owner;
    atomic_bool is_abandoned; /* `run` may read this, to give up early */

    /* The worker pool's, under its lock. */
    struct workers *workers; /* NULL for a job that was never submitted */
    struct rank rank;
    uint64_t slices; /* how many it has had */
    struct heap_node in_queue;
    struct link in_list; /* the running, the finished, or another job's followers */
    struct link followers;
    enum {
        JOB_NEW,
        JOB_FOLLOWING,
        JOB_HAS_FOLLOWED,
    } turn;
};

/* Clears the job's error, then destroys it. Accepts NULL. */
void job_free(struct job *job);
