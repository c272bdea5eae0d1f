/* Stepping loads, a frame's worth or until one is done. */
#pragma once

#include "core/load.h"

/* Steps loads until one ends or `deadline` passes, but at least once. With `may_sleep` it waits
 * for the workers too. Returns false if there was nothing to do, or nothing that fits. No load may
 * be running. */
bool schedule_pump(struct cache *cache, double deadline, bool may_sleep);

/* An urgency above all before it. */
uint64_t schedule_new_urgency(struct cache *cache);

/* Puts a slot's load, if it has one, and all that it needs, ahead of what is less urgent. */
void schedule_hurry(const struct slot *slot, uint64_t urgency);

/* Runs a step or a job of that urgency, or else waits for a worker. False if it can do neither. */
bool schedule_urgent_work(struct cache *cache, uint64_t urgency);

/* Hurries the resource and returns when it is no longer loading. Steps nothing less urgent: such a
 * load might need one whose step is on the stack below this call. */
bool schedule_finish(struct resource *resource, uint64_t urgency, struct error *error);
