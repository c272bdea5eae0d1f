/* Frees and unloads that were asked for during a call run here, after the outermost call returns.
 * No script and no core function is in the middle of its work by then. */
#pragma once

#include "base/list.h"

struct cache;

enum chore {
    CHORE_FREE = 1,    /* if it has no reference by then; its unused dependencies too */
    CHORE_UNLOAD = 2,  /* its dependents too */
    CHORE_DESTROY = 4, /* unloads, and kills its owning references */
};

/* What waits to be done to a resource. */
struct chores {
    unsigned due;
    struct link in_queue;
};

void safe_point_run(struct cache *cache);
