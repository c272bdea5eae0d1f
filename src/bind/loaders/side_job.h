/* Jobs that are written in Lua. Each runs in a *side state*: a Lua state of its own, which shares
 * nothing with the game's. That is how LÖVE's decoders get onto the workers, where they are ranked,
 * waited for and cancelled like any other job.
 *
 * `new_side_states(code, c_function)` makes a set of such states; each is opened when a job first
 * needs it. The chunk `code` is called with `c_function`, and returns the function that jobs call.
 * That returns how many bytes its result holds. The result itself must travel by other means.
 *
 * `start_side_job(states, ...)` gives the running load a job with those arguments, which are
 * booleans, numbers, strings or loaded images. An image arrives as the address of a
 * `struct pixel_source`. In the load's next step, `end_side_job()` returns true, or failure. */
#pragma once

#include "bind/call.h"

extern const struct binding side_job_bindings[];
