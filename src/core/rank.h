/* The order of loads. A dependency has the urgency and priority of each load that needs it, if
 * those are higher than its own. Equals go in the order of their arrival, and long ones take turns.
 */
#pragma once

#include "core/load.h"

/* Makes a load ready for its next step, in the place that its rank gives it. */
void rank_enqueue(struct load *load);

/* Raises the load's own rank to `rank` in each field where that is better. */
void rank_raise(struct load *load, struct rank rank);

/* Gives a dependent's rank to a load, and to the loads below it. */
void rank_pass_down(struct load *load, struct rank rank);

/* Sends the load to the back of its equals if this step has ended its turn. It is in no queue. */
void rank_count_step(struct load *load, bool has_paused);

/* Gives a load that has just begun the ranks of its dependents. */
void rank_inherit(struct load *load);

/* Takes back what a content's load gave to its dependencies. */
void rank_withdraw(struct content *content);

bool rank_load_goes_before(const struct heap_node *a, const struct heap_node *b);
