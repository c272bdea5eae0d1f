#include "base/workers.h"

#include "base/array.h"
#include "os/clock.h"
#include "os/pages.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNADOPTED_BYTES = 64 << 20,
    /* This many keep the workers busy. More would only add loads that hold memory as they wait. */
    ENOUGH_LONG_JOBS = 64,
};

struct workers {
    struct lock lock;
    struct condition can_work, has_finished;

    /* Under the lock. */
    struct heap short_jobs, long_jobs; /* together, the queue */
    struct link running, finished;
    size_t queued, queued_long, busy, unadopted_bytes;
    size_t at_work, most_at_work; /* workers; the limit holds while the owning thread is awake */
    bool owner_sleeps, stopping, is_forking;

    struct link in_process; /* under `all_lock` */

    /* The owning thread's. */
    size_t wanted, started;
    struct thread threads[];
};

static struct link all_workers = {&all_workers, &all_workers};
static struct lock all_lock = {LOCK_INITIAL};

static struct job *job_of(const struct heap_node *node) {
    return CONTAINER_OF(node, struct job, in_queue);
}

static struct job *job_in_list(const struct link *link) {
    return CONTAINER_OF(link, struct job, in_list);
}

/* Goes up by one for each sixteen times as many slices. Jobs that changed places more often would
 * all be under way at once, each with its memory, and none would end before the others. */
static int age_of(const struct job *job) {
    int age = 0;
    for (uint64_t slices = job->slices; slices > 0; slices /= 16)
        age++;
    return age;
}

static bool has_same_priority(const struct job *a, const struct job *b) {
    return a->rank.urgency == b->rank.urgency && a->rank.priority == b->rank.priority;
}

static bool job_goes_before(const struct heap_node *first, const struct heap_node *second) {
    const struct job *a = job_of(first), *b = job_of(second);
    if (has_same_priority(a, b) && age_of(a) != age_of(b))
        return age_of(a) < age_of(b);
    return rank_goes_before(&a->rank, &b->rank);
}

static bool has_work(const struct workers *workers) {
    return workers->queued > 0 && workers->unadopted_bytes < UNADOPTED_BYTES;
}

static bool may_start_work(const struct workers *workers) {
    return has_work(workers) && (workers->owner_sleeps || workers->at_work < workers->most_at_work);
}

static struct heap *queue_of(struct workers *workers, const struct job *job) {
    return job->is_long ? &workers->long_jobs : &workers->short_jobs;
}

/* The queue must not be empty. */
static struct job *first_job(const struct workers *workers) {
    const struct heap_node *a = workers->short_jobs.first, *b = workers->long_jobs.first;
    return job_of(!b || (a && job_goes_before(a, b)) ? a : b);
}

static void enqueue(struct workers *workers, struct job *job) {
    heap_add(queue_of(workers, job), &job->in_queue);
    workers->queued++;
    workers->queued_long += job->is_long;
}

static void unqueue(struct workers *workers, struct job *job) {
    heap_remove(queue_of(workers, job), &job->in_queue);
    workers->queued--;
    workers->queued_long -= job->is_long;
}

static struct job *leader_for(struct workers *workers, const struct job *job) {
    if (!job->kin || job->turn == JOB_HAS_FOLLOWED)
        return NULL;
    LIST_EACH (at, &workers->running) {
        struct job *other = job_in_list(at);
        if (other->kin && other->turn == JOB_NEW && strcmp(other->kin, job->kin) == 0)
            return other;
    }
    return NULL;
}

/* Takes a job off the queue. Returns NULL if a job of its kin is running: it is then queued again
 * when that one has finished. */
static struct job *take_job(struct workers *workers, struct job *job) {
    struct job *leader = leader_for(workers, job);
    unqueue(workers, job);
    list_append(leader ? &leader->followers : &workers->running, &job->in_list);
    if (!leader) {
        workers->busy++;
        return job;
    }
    job->turn = JOB_FOLLOWING;
    return NULL;
}

static void hand_in(struct workers *workers, struct job *job) {
    if (!list_is_empty(&job->followers))
        condition_wake_all(&workers->can_work);
    for (struct link *link; (link = list_pop(&job->followers));) {
        job_in_list(link)->turn = JOB_HAS_FOLLOWED;
        enqueue(workers, job_in_list(link));
    }
    workers->busy--;
    workers->unadopted_bytes += job->bytes;
    list_append(&workers->finished, &job->in_list);
    condition_wake_all(&workers->has_finished);
}

/* Called with the lock, which it lets go of meanwhile. */
static void run_job(struct workers *workers, struct job *job) {
    lock_release(&workers->lock);
    job->run(job);
    lock_take(&workers->lock);
    job->slices++;
}

static void put_back(struct workers *workers, struct job *job) {
    list_remove(&job->in_list);
    workers->busy--;
    enqueue(workers, job);
    if (workers->is_forking)
        condition_wake_all(&workers->has_finished);
}

static void work(void *argument) {
    struct workers *workers = argument;
    lock_take(&workers->lock);
    while (!workers->stopping) {
        if (workers->is_forking || !may_start_work(workers)) {
            condition_wait(&workers->can_work, &workers->lock);
            continue;
        }
        struct job *job = take_job(workers, first_job(workers));
        if (!job)
            continue;
        workers->at_work++;
        run_job(workers, job);
        workers->at_work--;
        if (job->has_more)
            put_back(workers, job);
        else
            hand_in(workers, job);
    }
    lock_release(&workers->lock);
}

/* A child of `fork` has none of its parent's threads. So the fork waits until every worker is
 * between jobs, where it holds no lock of any library, and the child starts workers of its own. */
static void before_fork(void) {
    lock_take(&all_lock);
    LIST_EACH (at, &all_workers) {
        struct workers *workers = CONTAINER_OF(at, struct workers, in_process);
        lock_take(&workers->lock);
        workers->is_forking = true;
        while (workers->at_work > 0)
            condition_wait(&workers->has_finished, &workers->lock);
    }
}

static void after_fork(void) {
    LIST_EACH (at, &all_workers) {
        struct workers *workers = CONTAINER_OF(at, struct workers, in_process);
        workers->is_forking = false;
        condition_wake_all(&workers->can_work);
        lock_release(&workers->lock);
    }
    lock_release(&all_lock);
}

static void after_fork_in_child(void) {
    LIST_EACH (at, &all_workers) {
        struct workers *workers = CONTAINER_OF(at, struct workers, in_process);
        workers->started = 0;
        workers->can_work = workers->has_finished = (struct condition){CONDITION_INITIAL};
    }
    after_fork();
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    thread_on_fork(before_fork, after_fork, after_fork_in_child);
}

struct workers *workers_new(int threads) {
    size_t cores = processor_count(), wanted = threads < 0 ? cores : (size_t)threads;
    struct workers *workers = calloc(1, sizeof *workers + wanted * sizeof(struct thread));
    if (!workers)
        return NULL;
    workers->wanted = wanted;
    /* One core is left to the game. A worker that shared it would now and then be given a whole
     * tick of the scheduler, which is as long as a frame has for loading. */
    workers->most_at_work = cores > 1 ? cores - 1 : 1;
    workers->short_jobs.goes_before = workers->long_jobs.goes_before = job_goes_before;
    list_init(&workers->running);
    list_init(&workers->finished);
    list_init(&workers->in_process);
    workers->lock = (struct lock){LOCK_INITIAL};
    workers->can_work = workers->has_finished = (struct condition){CONDITION_INITIAL};
    lock_take(&all_lock);
    list_append(&all_workers, &workers->in_process);
    lock_release(&all_lock);
    return workers;
}

void workers_free(struct workers *workers) {
    if (!workers)
        return;
    lock_take(&all_lock);
    list_remove(&workers->in_process);
    lock_release(&all_lock);
    lock_take(&workers->lock);
    workers->stopping = true;
    condition_wake_all(&workers->can_work);
    lock_release(&workers->lock);
    for (size_t i = 0; i < workers->started; i++)
        thread_join(&workers->threads[i]);
    while (workers->queued > 0) {
        struct job *job = first_job(workers);
        unqueue(workers, job);
        job_free(job);
    }
    for (struct link *link; (link = list_pop(&workers->finished));)
        job_free(job_in_list(link));
    free(workers);
}

void workers_submit(struct workers *workers, struct job *job, struct rank rank) {
    job->workers = workers;
    job->rank = rank;
    list_init(&job->in_list);
    list_init(&job->followers);
    lock_take(&workers->lock);
    enqueue(workers, job);
    lock_release(&workers->lock);
}

void workers_wake(struct workers *workers) {
    lock_take(&workers->lock);
    size_t needed = has_work(workers) ? workers->queued + workers->busy : 0;
    bool may_start = may_start_work(workers);
    lock_release(&workers->lock);
    if (may_start)
        condition_wake_all(&workers->can_work);
    while (workers->started < needed && workers->started < workers->wanted) {
        if (thread_start(&workers->threads[workers->started], work, workers))
            workers->started++;
        else
            workers->wanted = workers->started;
    }
}

bool workers_have_threads(const struct workers *workers) {
    return workers->wanted > 0;
}

void workers_rerank(struct workers *workers, struct job *job, struct rank rank) {
    lock_take(&workers->lock);
    if (heap_contains(queue_of(workers, job), &job->in_queue)) {
        heap_remove(queue_of(workers, job), &job->in_queue);
        job->rank = rank;
        heap_add(queue_of(workers, job), &job->in_queue);
    } else {
        job->rank = rank;
    }
    lock_release(&workers->lock);
}

void workers_abandon(struct workers *workers, struct job *job) {
    job->owner = NULL;
    job->is_abandoned = true;
    lock_take(&workers->lock);
    bool queued = heap_contains(queue_of(workers, job), &job->in_queue);
    if (queued)
        unqueue(workers, job);
    /* What it has made so far may take too long to free for a frame, so one more slice does that.
     */
    if (queued && job->has_more && workers->started > 0) {
        job->slices = 0;
        enqueue(workers, job);
        queued = false;
    }
    bool following = job->turn == JOB_FOLLOWING;
    if (following)
        list_remove(&job->in_list);
    lock_release(&workers->lock);
    if (queued || following)
        job_free(job);
}

/* The result of a short job leads to more jobs, but only the owning thread can make those. If it
 * began a long job first, the workers would run out of work meanwhile. */
static struct job *job_for_helper(const struct workers *workers, const struct rank *bar) {
    const struct heap_node *short_job = workers->short_jobs.first;
    bool could_run_dry = workers->started > 0 && workers->queued_long < ENOUGH_LONG_JOBS;
    if (could_run_dry && short_job && rank_goes_before(&job_of(short_job)->rank, bar))
        return job_of(short_job);
    struct job *job = workers->queued > 0 ? first_job(workers) : NULL;
    return job && rank_goes_before(&job->rank, bar) ? job : NULL;
}

bool workers_help(struct workers *workers, const struct rank *bar) {
    lock_take(&workers->lock);
    struct job *job = job_for_helper(workers, bar);
    while (job && !take_job(workers, job))
        job = job_for_helper(workers, bar);
    lock_release(&workers->lock);
    if (!job)
        return false;
    workers_wake(workers);
    lock_take(&workers->lock);
    run_job(workers, job);
    hand_in(workers, job);
    lock_release(&workers->lock);
    return true;
}

static struct job *job_to_let_pass(const struct workers *workers, const struct job *running) {
    const struct heap *queues[] = {&workers->short_jobs, &workers->long_jobs};
    for (size_t i = 0; i < COUNT_OF(queues) && has_work(workers); i++) {
        struct job *job = queues[i]->first ? job_of(queues[i]->first) : NULL;
        if (job && !job->is_sliced &&
            (has_same_priority(job, running) || rank_goes_before(&job->rank, &running->rank)))
            return job;
    }
    return NULL;
}

void workers_let_pass(struct job *running) {
    struct workers *workers = running->workers;
    if (!workers)
        return;
    lock_take(&workers->lock);
    for (struct job *job; (job = job_to_let_pass(workers, running));) {
        if (take_job(workers, job)) {
            run_job(workers, job);
            hand_in(workers, job);
        }
    }
    lock_release(&workers->lock);
}

bool workers_wait(struct workers *workers, double deadline) {
    lock_take(&workers->lock);
    bool finished = !list_is_empty(&workers->finished);
    bool coming = workers->busy > 0 || (workers->started > 0 && has_work(workers));
    if (!finished && coming) {
        workers->owner_sleeps = true;
        if (has_work(workers))
            condition_wake_all(&workers->can_work);
        condition_wait_for(&workers->has_finished, &workers->lock, deadline - clock_seconds());
        workers->owner_sleeps = false;
    }
    lock_release(&workers->lock);
    return finished || coming;
}

struct job *workers_collect(struct workers *workers) {
    for (;;) {
        lock_take(&workers->lock);
        struct link *link = list_pop(&workers->finished);
        lock_release(&workers->lock);
        struct job *job = link ? job_in_list(link) : NULL;
        if (!job || job->owner)
            return job;
        workers_adopt(workers, job);
    }
}

static void run_page_return(struct job *job) {
    (void)job;
    pages_return_unused();
}

static void free_page_return(struct job *job) {
    free(job);
}

/* This takes too long for a frame, so a worker does it if there is one. */
static void return_pages(struct workers *workers) {
    struct job *job = workers->started > 0 ? malloc(sizeof *job) : NULL;
    if (!job) {
        pages_return_unused();
        return;
    }
    *job = (struct job){.run = run_page_return, .destroy = free_page_return};
    workers_submit(workers, job, (struct rank){0});
}

void workers_adopt(struct workers *workers, struct job *job) {
    if (!job)
        return;
    lock_take(&workers->lock);
    workers->unadopted_bytes -= job->bytes;
    lock_release(&workers->lock);
    bool had_many_blocks = job->has_many_blocks;
    job_free(job);
    if (had_many_blocks)
        return_pages(workers);
}
