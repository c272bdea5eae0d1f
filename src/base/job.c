#include "base/job.h"

static uint64_t place_in_queue(const struct rank *rank) {
    return rank->rejoined > rank->arrival ? rank->rejoined : rank->arrival;
}

bool rank_goes_before(const struct rank *a, const struct rank *b) {
    if (a->urgency != b->urgency)
        return a->urgency > b->urgency;
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return place_in_queue(a) < place_in_queue(b);
}

void job_free(struct job *job) {
    if (!job)
        return;
    error_clear(&job->error);
    error_clear(&job->remark);
    job->destroy(job);
}
