#include "core/schedule.h"

#include "core/rank.h"
#include "os/clock.h"

#include <math.h>

/* The lowest rank of an urgency: all work of that urgency goes before it. */
static struct rank last_of(uint64_t urgency) {
    return (struct rank){.urgency = urgency, .priority = -INFINITY, .arrival = UINT64_MAX};
}

static void collect_jobs(struct cache *cache) {
    for (struct job *job; (job = workers_collect(cache->workers));) {
        struct load *load = job->owner;
        if (job->has_more) {
            rank_count_step(load, true);
            workers_submit(cache->workers, job, load->rank);
            continue;
        }
        load->job = NULL;
        load->finished_job = job;
        rank_enqueue(load);
    }
}

/* Does one piece of work that goes before `bar`, if there is one. */
static bool advance(struct cache *cache, struct rank bar) {
    collect_jobs(cache);
    struct load *load = cache->loads.ready.first
                            ? CONTAINER_OF(cache->loads.ready.first, struct load, in_ready)
                            : NULL;
    if (load && !rank_goes_before(&load->rank, &bar))
        load = NULL;
    /* With threads, steps come first, because they make the jobs that keep the threads busy. */
    if (!workers_have_threads(cache->workers) &&
        workers_help(cache->workers, load ? &load->rank : &bar))
        return true;
    if (load)
        load_step(load);
    return load != NULL;
}

bool schedule_pump(struct cache *cache, double deadline, bool may_sleep) {
    uint64_t ended = cache->loads.ended;
    bool busy = true;
    cache->loads.deadline = deadline;
    cache->loads.is_cut_short = false;
    do {
        bool had_threads = workers_have_threads(cache->workers);
        busy = advance(cache, last_of(0));
        workers_wake(cache->workers);
        busy = busy || had_threads != workers_have_threads(cache->workers) ||
               (may_sleep && workers_wait(cache->workers, deadline));
        busy = busy && !cache->loads.is_cut_short;
    } while (busy && cache->loads.ended == ended && clock_seconds() < deadline);
    cache->loads.deadline = INFINITY;
    return busy;
}

uint64_t schedule_new_urgency(struct cache *cache) {
    return ++cache->loads.urgencies;
}

void schedule_hurry(const struct slot *slot, uint64_t urgency) {
    if (slot->state == STATE_LOADING)
        rank_raise(load_in(slot), last_of(urgency));
}

bool schedule_urgent_work(struct cache *cache, uint64_t urgency) {
    struct rank bar = last_of(urgency);
    if (advance(cache, bar) || workers_help(cache->workers, &bar))
        return true;
    workers_wake(cache->workers);
    return workers_wait(cache->workers, INFINITY);
}

bool schedule_finish(struct resource *resource, uint64_t urgency, struct error *error) {
    struct cache *cache = resource->cache;
    double deadline = cache->loads.deadline;
    cache->loads.deadline = INFINITY;
    schedule_hurry(resource_slot(resource), urgency);
    bool busy = true;
    while (busy && resource_slot(resource)->state == STATE_LOADING)
        busy = schedule_urgent_work(cache, urgency);
    workers_wake(cache->workers);
    cache->loads.deadline = deadline;
    return busy ||
           fail(error, ERROR_CYCLE, "%s waits for a load that is waiting for it", resource->id);
}
