#include "bind/side/side_job.h"

#include "base/pixel_loan.h"
#include "base/workers.h"
#include "bind/mods/meter.h"
#include "os/clock.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IDLE_STATES = 16,
    PERIOD = 256, /* instructions between looks at the clock */
    ARGUMENTS = 2,
    RESULTS = 2,
    LARGE_HEAP_KB = 16 << 10,
};

#define SLICE_SECONDS 0.001

/* Of a side state's registry. */
static const char function_key, thread_key, job_key;

/* ---- States ---- */

struct side_states {
    size_t references; /* its maker and its jobs */
    _Atomic(lua_State *) idle[MOST_IDLE_STATES];
    lua_CFunction c_function;
    bool runs_scripts;
    size_t code_size;
    char code[];
};

struct side_states *side_states_new(const char *code, size_t size, lua_CFunction c_function,
                                    bool runs_scripts) {
    struct side_states *states = calloc(1, sizeof *states + size);
    if (!states)
        return NULL;
    states->references = 1;
    states->c_function = c_function;
    states->runs_scripts = runs_scripts;
    states->code_size = size;
    memcpy(states->code, code, size);
    return states;
}

void side_states_release(struct side_states *states) {
    if (!states || --states->references > 0)
        return;
    for (size_t i = 0; i < MOST_IDLE_STATES; i++)
        if (states->idle[i])
            lua_close(states->idle[i]);
    free(states);
}

/* NULL if memory ran out. */
static lua_State *take_state(struct side_states *states) {
    for (size_t i = 0; i < MOST_IDLE_STATES; i++) {
        lua_State *L = atomic_exchange(&states->idle[i], NULL);
        if (L)
            return L;
    }
    return luaL_newstate();
}

static void put_state_back(struct side_states *states, lua_State *L) {
    for (size_t i = 0; L && i < MOST_IDLE_STATES; i++)
        L = atomic_exchange(&states->idle[i], L);
    if (L)
        lua_close(L);
}

static void push_job_function(lua_State *L, const struct side_states *states) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &function_key);
    if (!lua_isnil(L, -1))
        return;
    luaL_openlibs(L);
    if (luaL_loadbuffer(L, states->code, states->code_size, "=a side state") != LUA_OK)
        lua_error(L);
    if (states->c_function)
        lua_pushcfunction(L, states->c_function);
    lua_call(L, states->c_function ? 1 : 0, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &function_key);
}

/* ---- Slices ---- */

/* The hook of a sliced job. It cannot yield under a C function such as gsub, or in a coroutine of
 * the script's own. There it runs the other jobs itself, or raises until it has come out. */
static void give_way(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &job_key);
    struct side_job *work = lua_touserdata(L, -1);
    lua_pop(L, 1);
    bool is_abandoned = work->job.is_abandoned;
    if (!is_abandoned && clock_seconds() < work->slice_ends)
        return;
    if (L == work->thread && lua_isyieldable(L)) {
        lua_yield(L, 0);
    } else if (is_abandoned) {
        lua_sethook(L, give_way, LUA_MASKCOUNT, 1); /* so that pcall cannot swallow it */
        luaL_error(L, "it was cancelled");
    } else {
        workers_let_pass(&work->job);
        work->slice_ends = clock_seconds() + SLICE_SECONDS;
    }
}

static void start_watching(struct side_job *work) {
    work->is_metered = work->meter != NULL;
    if (work->is_metered)
        meter_enter(work->meter, work->thread, give_way);
    else if (work->job.is_sliced)
        lua_sethook(work->thread, give_way, LUA_MASKCOUNT, PERIOD);
}

static void stop_watching(struct side_job *work) {
    if (work->is_metered)
        meter_leave(work->meter);
    work->is_metered = false;
    if (work->thread)
        lua_sethook(work->thread, NULL, 0, 0);
}

/* ---- Running ---- */

/* Returns false. */
static bool fail_as_raised(struct side_job *work, lua_State *L, int status) {
    if (status == LUA_ERRMEM)
        return fail_out_of_memory(&work->error);
    bool has_message = lua_type(L, -1) == LUA_TSTRING;
    return fail(&work->error, ERROR_LOADER, "%s",
                has_message ? lua_tostring(L, -1) : "a job failed");
}

static bool protect(struct side_job *work, lua_CFunction function) {
    int status = lua_cpcall(work->L, function, work);
    return status == LUA_OK || fail_as_raised(work, work->L, status);
}

static int prepare_thread(lua_State *L) {
    struct side_job *work = lua_touserdata(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &job_key);
    lua_State *thread = lua_newthread(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &thread_key);
    lua_createtable(L, parcel_objects(&work->parcel), 0);
    push_job_function(L, work->states);
    parcel_unwrap(&work->parcel, L, 1, NULL);
    lua_pushlightuserdata(L, work->pixels);
    lua_xmove(L, thread, 1 + ARGUMENTS);
    work->thread = thread;
    return 0;
}

static int wrap_results(lua_State *L) {
    struct side_job *work = lua_touserdata(L, 1);
    lua_newtable(L);
    lua_settop(work->thread, RESULTS);
    lua_xmove(work->thread, L, RESULTS);
    size_t bytes_elsewhere = (size_t)lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!lua_istable(L, -1))
        return luaL_error(L, "a job returned no table");
    parcel_begin(&work->parcel, L, 2);
    parcel_wrap(&work->parcel, L, 2, NULL, &work->error);
    work->job.bytes = work->parcel.items.length + bytes_elsewhere;
    return 0;
}

static bool begin(struct side_job *work) {
    work->L = take_state(work->states);
    if (!work->L)
        return fail_out_of_memory(&work->error);
    if (!protect(work, prepare_thread))
        return false;
    start_watching(work);
    return true;
}

/* Returns whether there is more to do. */
static bool run_slice(struct side_job *work, int arguments) {
    work->slice_ends = clock_seconds() + SLICE_SECONDS;
    if (work->is_metered)
        meter_go_on(work->meter);
    int results = 0, status = resume_thread(work->thread, arguments, &results);
    if (status == LUA_YIELD) {
        lua_pop(work->thread, results);
        return !work->job.is_abandoned;
    }
    stop_watching(work);
    if (status == LUA_OK)
        protect(work, wrap_results);
    else
        fail_as_raised(work, work->thread, status);
    return false;
}

/* Lets go of all but the results. */
static void end(struct side_job *work) {
    stop_watching(work);
    if (work->L && !work->states->runs_scripts && !work->error.code) {
        put_state_back(work->states, work->L);
    } else if (work->L) {
        work->job.has_many_blocks = lua_gc(work->L, LUA_GCCOUNT, 0) >= LARGE_HEAP_KB;
        lua_close(work->L);
    }
    work->L = work->thread = NULL;
    if (work->pixels)
        work->pixels->release(work->pixels);
    work->pixels = NULL;
}

static void run(struct job *job) {
    struct side_job *work = (struct side_job *)job;
    if (job->has_more)
        job->has_more = !job->is_abandoned && run_slice(work, 0);
    else
        job->has_more = begin(work) && run_slice(work, ARGUMENTS);
    if (!job->has_more)
        end(work);
}

static void destroy(struct job *job) {
    struct side_job *work = (struct side_job *)job;
    end(work);
    parcel_clear(&work->parcel);
    error_clear(&work->error);
    free(work->meter);
    side_states_release(work->states);
    free(work);
}

struct side_job *side_job_new(struct side_states *states) {
    struct side_job *work = calloc(1, sizeof *work);
    if (!work)
        return NULL;
    work->job.run = run;
    work->job.destroy = destroy;
    work->job.is_long = true;
    work->job.is_sliced = states->runs_scripts;
    work->states = states;
    states->references++;
    return work;
}

struct side_job *side_job_of(struct job *job) {
    return job->run == run ? (struct side_job *)job : NULL;
}
