/* Threads that run jobs, best rank first. All but workers_let_pass is for the thread that made the
 * pool.
 *
 * A job is queued, then running, then finished, then collected, and at last adopted. Workers rest
 * while too many bytes are finished but not adopted, so a slow consumer bounds the memory.
 *
 * After each slice of a sliced job, a worker puts it back in the queue, behind those of its
 * priority that have had far fewer. So a short job never waits for the end of a long one. */
#pragma once

#include "base/job.h"

/* Threads start only when there is work for them. A negative `threads` means one for each core.
 * NULL if memory ran out. */
struct workers *workers_new(int threads);

/* Waits for the running jobs, and frees every job that was not collected. */
void workers_free(struct workers *workers);

/* Queues a job. No worker notices before workers_wake, so the caller can still run it itself. */
void workers_submit(struct workers *workers, struct job *job, struct rank rank);
void workers_wake(struct workers *workers);

/* False if jobs run only through workers_help: no thread was wanted, or none could start. */
bool workers_have_threads(const struct workers *workers);

void workers_rerank(struct workers *workers, struct job *job, struct rank rank);

/* Gives up a job that was not collected. It is freed now, or once it has run. */
void workers_abandon(struct workers *workers, struct job *job);

/* Runs, on this thread, one queued job whose rank goes before `bar`. False if there is none. Of
 * a sliced job it runs one slice. If the job has more, the caller collects and submits it again. */
bool workers_help(struct workers *workers, const struct rank *bar);

/* For a running job that cannot end its slice just now: runs the queued jobs that are not sliced
 * and are of no lower priority. */
void workers_let_pass(struct job *running);

/* Sleeps until there is a job to collect, or `deadline`. False at once if none is on its way. */
bool workers_wait(struct workers *workers, double deadline);

/* A finished job, or NULL. */
struct job *workers_collect(struct workers *workers);

/* Frees a collected job, and lets the workers make as many bytes again. Accepts NULL. */
void workers_adopt(struct workers *workers, struct job *job);
