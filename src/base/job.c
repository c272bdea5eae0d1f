#include "base/job.h"

bool rank_goes_before(const struct rank *a, const struct rank *b) {
    if (a->urgency != b->urgency)
        return a->urgency > b->urgency;
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return a->arrival < b->arrival;
}

void job_free(struct job *job) {
    if (!job)
        return;
    error_clear(&job->error);
    error_clear(&job->remark);
    job->destroy(job);
}
