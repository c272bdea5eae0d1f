/* Jobs that are written in Lua. Each runs in a *side state*: a Lua state of its own, which shares
 * nothing with the game's. That is how LÖVE's decoders and the functions of `ctx:work` get onto the
 * workers, where they are ranked, waited for and cancelled like any other job. */
#pragma once

#include "base/job.h"
#include "bind/side/parcel.h"

struct meter;
struct pixel_source;

/* The side states of one kind of job. */
struct side_states;

/* Each state is opened by calling the chunk `code` with `c_function`, which may be NULL. That
 * returns the function that jobs call: with their table, and the address of their pixels. It
 * returns a table, and perhaps how many bytes it has made that travel by other means.
 *
 * With `runs_scripts` a job may do anything, for any length of time. So it gets a new state, runs
 * in slices, and stops when it is abandoned. Otherwise it runs to its end, and its state is reused.
 *
 * NULL if memory ran out. These two are for the main thread. */
struct side_states *side_states_new(const char *code, size_t size, lua_CFunction c_function,
                                    bool runs_scripts);
void side_states_release(struct side_states *states);

struct side_job {
    struct job job;

    /* For its maker to fill in; the job frees them. */
    struct parcel parcel; /* its table, and in the end the one that it returned */
    struct pixel_source *pixels;
    struct meter *meter; /* a branch, if it is to run under one */

    /* A failure is here and not in `job`, since its meter has to be read all the same. */
    struct error error;

    /* Its own. */
    struct side_states *states;
    lua_State *L, *thread;
    bool is_metered;
    double slice_ends;
};

/* NULL if memory ran out. */
struct side_job *side_job_new(struct side_states *states);

/* NULL for a job of another sort. */
struct side_job *side_job_of(struct job *job);
