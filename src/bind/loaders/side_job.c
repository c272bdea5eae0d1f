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
#include "bind/bindings.h"
#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "core/loader.h"
#include "types/image/image_source.h"

#include <lualib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IDLE_STATES = 16,
    MOST_ARGUMENTS = 8,
};

static const char function_key;

struct side_states {
    size_t references; /* its userdata and its jobs; counted on the main thread */
    _Atomic(lua_State *) idle[MOST_IDLE_STATES];
    lua_CFunction c_function;
    size_t code_size;
    char code[];
};

struct side_states_object {
    struct object object;
    struct side_states *states;
};

struct argument {
    int type; /* Lua's; LUA_TUSERDATA for an image */
    double number;
    struct buffer string;
    struct pixel_source *pixels;
};

struct side_job {
    struct job job;
    struct side_states *states;
    int count;
    struct argument arguments[MOST_ARGUMENTS];
};

static void states_release(struct side_states *states) {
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
    lua_pushcfunction(L, states->c_function);
    lua_call(L, 1, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &function_key);
}

static void push_argument(lua_State *L, const struct argument *argument) {
    if (argument->type == LUA_TSTRING)
        lua_pushlstring(L, (const char *)argument->string.bytes, argument->string.size);
    else if (argument->type == LUA_TNUMBER)
        lua_pushnumber(L, argument->number);
    else if (argument->type == LUA_TUSERDATA)
        lua_pushlightuserdata(L, argument->pixels);
    else
        lua_pushboolean(L, argument->number != 0);
}

static int call_job_function(lua_State *L) {
    struct side_job *work = lua_touserdata(L, 1);
    push_job_function(L, work->states);
    for (int i = 0; i < work->count; i++)
        push_argument(L, &work->arguments[i]);
    lua_call(L, work->count, 1);
    work->job.bytes = (size_t)lua_tonumber(L, -1);
    return 0;
}

static void clear_arguments(struct side_job *work) {
    for (; work->count > 0; work->count--) {
        struct argument *argument = &work->arguments[work->count - 1];
        buffer_release(&argument->string);
        if (argument->pixels)
            argument->pixels->release(argument->pixels);
    }
}

static void run(struct job *job) {
    struct side_job *work = (struct side_job *)job;
    lua_State *L = take_state(work->states);
    if (!L) {
        fail_out_of_memory(&job->error);
    } else if (lua_cpcall(L, call_job_function, work) == LUA_OK) {
        put_state_back(work->states, L);
    } else {
        bool has_message = lua_type(L, -1) == LUA_TSTRING;
        fail(&job->error, ERROR_LOADER, "%s", has_message ? lua_tostring(L, -1) : "a job failed");
        lua_close(L);
    }
    clear_arguments(work);
}

static void destroy(struct job *job) {
    struct side_job *work = (struct side_job *)job;
    clear_arguments(work);
    states_release(work->states);
    free(work);
}

static int finalize(lua_State *L);

static const struct class side_states_class = {
    .name = "a set of side states",
    .size = sizeof(struct side_states_object),
    .metamethods = (const struct binding[]){{"__gc", .bare = finalize}, {0}},
};

static int finalize(lua_State *L) {
    struct side_states_object *object = object_test(L, 1, &side_states_class);
    if (object) {
        states_release(object->states);
        object->states = NULL;
    }
    return 0;
}

static int new_side_states(struct call *call) {
    lua_State *L = call->L;
    size_t size = 0;
    const char *code = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, lua_tocfunction(L, 2), 2, "a C function expected");
    struct side_states_object *object = object_new(L, &side_states_class);
    struct side_states *states = object->states = calloc(1, sizeof *states + size);
    if (!states)
        misuse(L, "out of memory");
    states->references = 1;
    states->c_function = lua_tocfunction(L, 2);
    states->code_size = size;
    memcpy(states->code, code, size);
    return 1;
}

/* False if memory ran out. */
static bool copy_argument(struct call *call, int index, struct argument *argument) {
    lua_State *L = call->L;
    argument->type = lua_type(L, index);
    if (argument->type == LUA_TSTRING) {
        size_t size = 0;
        const char *bytes = lua_tolstring(L, index, &size);
        if (!buffer_take(&argument->string, NULL, size))
            return false;
        memcpy(argument->string.bytes, bytes, size);
    } else if (argument->type == LUA_TUSERDATA) {
        struct image_source image =
            image_source_of(resource_data(check_loaded(call, index, "image")));
        argument->pixels = image.source.hold(&image.source);
        return argument->pixels != NULL;
    } else {
        argument->number =
            argument->type == LUA_TNUMBER ? lua_tonumber(L, index) : lua_toboolean(L, index);
    }
    return true;
}

static void free_job(void *job) {
    job_free(job);
}

static int start_side_job(struct call *call) {
    lua_State *L = call->L;
    const struct side_states_object *object = check_object(L, 1, &side_states_class, "the states");
    int count = lua_gettop(L) - 1;
    luaL_argcheck(L, object->states && count <= MOST_ARGUMENTS, 1, "cannot take that job");
    struct load *load = check_running_load(call);
    struct side_job *work = calloc(1, sizeof *work);
    bool is_whole = work != NULL;
    if (work) {
        work->job = (struct job){.run = run, .destroy = destroy, .is_long = true};
        work->states = object->states;
        work->states->references++;
        call->owned = work;
        call->free_owned = free_job;
    }
    while (is_whole && work->count < count) {
        int at = work->count++;
        is_whole = copy_argument(call, at + 2, &work->arguments[at]);
    }
    if (is_whole)
        call->owned = NULL;
    return push_load_result(call, load,
                            load_work(load, is_whole ? &work->job : NULL) != STEP_FAILED);
}

static int end_side_job(struct call *call) {
    struct load *load = check_running_load(call);
    return push_load_result(call, load, load_finished_job(load) != NULL);
}

const struct binding side_job_bindings[] = {
    {"new_side_states", .guarded = new_side_states},
    {"start_side_job", .guarded = start_side_job},
    {"end_side_job", .guarded = end_side_job},
    {0},
};
