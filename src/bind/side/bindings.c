/* How a loader runs a side job. annotations/side.lua has the contracts. */
#include "bind/bindings.h"

#include "bind/handles/handle.h"
#include "bind/handles/record.h"
#include "bind/mods/meter.h"
#include "bind/side/side_job.h"
#include "core/loader.h"
#include "types/image/image_source.h"

struct states_object {
    struct object object;
    struct side_states *states;
};

/* Its user value is its notes. */
struct parcel_object {
    struct object object;
    struct parcel parcel;
};

static int finalize(lua_State *L);

static const struct binding metamethods[] = {{"__gc", .bare = finalize}, {0}};

static const struct class states_class = {
    .name = "a set of side states",
    .size = sizeof(struct states_object),
    .metamethods = metamethods,
};

static const struct class parcel_class = {
    .name = "a parcel",
    .size = sizeof(struct parcel_object),
    .has_user_value = true,
    .metamethods = metamethods,
};

static int finalize(lua_State *L) {
    struct states_object *states = object_test(L, 1, &states_class);
    struct parcel_object *parcel = object_test(L, 1, &parcel_class);
    if (states) {
        side_states_release(states->states);
        states->states = NULL;
    } else if (parcel) {
        parcel_clear(&parcel->parcel);
    }
    return 0;
}

static int new_side_states(struct call *call) {
    lua_State *L = call->L;
    size_t size = 0;
    const char *code = luaL_checklstring(L, 1, &size);
    lua_CFunction c_function = lua_tocfunction(L, 2);
    bool runs_scripts = lua_toboolean(L, 3);
    struct states_object *object = object_new(L, &states_class);
    object->states = side_states_new(code, size, c_function, runs_scripts);
    if (!object->states)
        misuse(L, "out of memory");
    return 1;
}

/* ---- Parcels ---- */

/* Pushes an empty parcel, and then its notes. */
static struct parcel *push_parcel(lua_State *L, int objects) {
    struct parcel_object *object = object_new(L, &parcel_class);
    lua_createtable(L, objects, 0);
    lua_pushvalue(L, -1);
    lua_setuservalue(L, -3);
    return &object->parcel;
}

static struct parcel *check_parcel(lua_State *L, int index) {
    struct parcel_object *object = check_object(L, index, &parcel_class, "the parcel");
    luaL_argcheck(L, object->parcel.items.length > 0, index, "the parcel is empty");
    return &object->parcel;
}

static struct load *load_to_pause(struct call *call) {
    return lua_toboolean(call->L, 2) ? check_running_load(call) : NULL;
}

static int wrap(struct call *call) {
    lua_State *L = call->L;
    struct load *load = load_to_pause(call);
    struct parcel *parcel = NULL;
    lua_settop(L, 1);
    if (lua_istable(L, 1)) {
        parcel = push_parcel(L, 0);
        lua_pushvalue(L, 1);
        parcel_begin(parcel, L, 3);
        lua_remove(L, 1);
    } else {
        parcel = check_parcel(L, 1);
        lua_getuservalue(L, 1);
    }
    bool is_whole = parcel_wrap(parcel, L, 2, load, &call->error);
    if (call->error.code)
        return push_failure(L, &call->error);
    lua_pushvalue(L, 1);
    lua_pushboolean(L, is_whole);
    return 2;
}

static int unwrap(struct call *call) {
    lua_State *L = call->L;
    struct load *load = load_to_pause(call);
    struct parcel *parcel = check_parcel(L, 1);
    lua_settop(L, 1);
    lua_getuservalue(L, 1);
    return parcel_unwrap(parcel, L, 2, load) ? 1 : 0;
}

/* ---- Jobs ---- */

static void free_job(void *job) {
    job_free(job);
}

/* A job of the call's arguments, which the call owns. NULL if memory ran out. */
static struct side_job *new_job(struct call *call) {
    lua_State *L = call->L;
    const struct states_object *object = check_object(L, 1, &states_class, "the states");
    luaL_argcheck(L, object->states, 1, "they were collected");
    struct parcel *parcel = check_parcel(L, 2);
    bool has_image = !lua_isnoneornil(L, 3), is_metered = lua_toboolean(L, 4);
    struct side_job *work = call->owned = side_job_new(object->states);
    if (!work)
        return NULL;
    call->free_owned = free_job;
    work->parcel = *parcel;
    *parcel = (struct parcel){0};
    if (has_image) {
        struct image_source image = image_source_of(resource_data(check_loaded(call, 3, "image")));
        work->pixels = image.source.hold(&image.source);
    }
    work->meter = is_metered ? meter_branch(L) : NULL;
    return (has_image && !work->pixels) || (is_metered && !work->meter) ? NULL : work;
}

static int push_outcome(struct call *call, struct side_job *work) {
    if (work->meter)
        meter_join(call->L, work->meter);
    if (work->error.code)
        return push_failure(call->L, &work->error);
    struct parcel *parcel = push_parcel(call->L, parcel_objects(&work->parcel));
    *parcel = work->parcel;
    work->parcel = (struct parcel){0};
    lua_pop(call->L, 1);
    return 1;
}

static int start_side_job(struct call *call) {
    struct load *load = check_running_load(call);
    struct side_job *work = new_job(call);
    if (work)
        call->owned = NULL;
    return push_load_result(call, load, load_work(load, work ? &work->job : NULL) != STEP_FAILED);
}

static int end_side_job(struct call *call) {
    struct load *load = check_running_load(call);
    struct job *job = load_finished_job(load);
    if (!job)
        return push_load_result(call, load, false);
    if (!side_job_of(job))
        misuse(call->L, "no side job was started");
    return push_outcome(call, side_job_of(job));
}

static int run_side_job(struct call *call) {
    struct side_job *work = new_job(call);
    if (!work)
        return push_result(call, fail_out_of_memory(&call->error));
    do
        work->job.run(&work->job);
    while (work->job.has_more);
    return push_outcome(call, work);
}

const struct binding side_job_bindings[] = {
    {"new_side_states", .guarded = new_side_states},
    {"wrap", .guarded = wrap},
    {"unwrap", .guarded = unwrap},
    {"start_side_job", .guarded = start_side_job},
    {"end_side_job", .guarded = end_side_job},
    {"run_side_job", .guarded = run_side_job},
    {0},
};
