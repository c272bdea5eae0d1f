/* While a meter runs it stands in for the state's allocator and the thread's hook; the allocator's
 * data is how the hook finds it. Only meter_run, or for a branch meter_enter, puts one in place.
 *
 * A mod and the game call each other freely, so the hook takes samples and looks at whose code it
 * interrupted. It raises only in a mod's code, and never leaves the game's work half done. */
#include "bind/mods/meter.h"

#include "bind/mods/sandbox.h"
#include "bind/object.h"
#include "os/clock.h"
#include "os/stack.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PERIOD = 127, /* instructions between samples */
    /* The game's work is free but for fees, which make an endless loop of calls into it end. */
    FEE_SAMPLES = 64, /* this many of the game's in a row count */
    FEE_TO_RESUME = 2000,
    FEE_TO_BRANCH = 20000,     /* for a new Lua state; but at most a hundredth of the limit */
    STEPS_A_SECOND = 25000000, /* far slower than any interpreter, so only C calls pay by time */
    BYTES_A_STEP = 256,        /* filling memory is work too */
    LARGE = 64 << 10,  /* so many new bytes are sampled at once, while their owner still runs */
    C_STACK = 1 << 20, /* LuaJIT puts no bound on recursion through C functions such as gsub */
    DEEPEST = 10000,   /* frames; Lua 5.4 takes quadratic time to unwind through nested pcalls */
    RESULTS = 2,       /* of the function that meter_run calls */
    OWN_FRAMES = 16,   /* more than lie between a mod's call and what that allocates */
    FOLDER_BYTES = 256,
    PLACE_BYTES = LUA_IDSIZE + 16,
};

enum verdict {
    WITHIN_LIMITS,
    PAST_INSTRUCTIONS,
    PAST_BYTES,
    PAST_STACK,
    PAST_ADDITIONS, /* this and the next are found by Lua; see meter_stop */
    PAST_BRANCHES
};

static const char *const verdict_names[] = {NULL,        "instructions", "bytes", "stack",
                                            "additions", "branches",     NULL};

struct meter {
    struct object object;
    const void *owner;
    char own_folder[FOLDER_BYTES]; /* how the names of resman's own chunks begin */
    double most_steps, most_bytes;
    enum verdict verdict;
    bool is_stopped;
    char place[PLACE_BYTES];

    double steps, bytes;
    double heap_at_start;
    double grown, shrunk; /* since the last sample */
    int game_samples;     /* since the last one in a mod's code */
    double sampled_at;    /* when that was */
    uint32_t dice;

    /* While it runs. */
    lua_State *thread;
    uintptr_t stack_base;
    lua_Alloc allocate;
    void *allocator_data;
    lua_Hook hook;
    int hook_mask, hook_count;

    /* Of a branch. */
    double steps_at_start;
    lua_Hook after_sample;
};

static const struct class meter_class = {.name = "a meter", .size = sizeof(struct meter)};

static void sample(lua_State *L, lua_Debug *event);

static void sample_after(lua_State *L, int instructions) {
    lua_sethook(L, sample, LUA_MASKCOUNT, instructions);
}

/* With a fixed period, a loop that kept in step with it would never be caught in the mod's code. */
static int uneven_period(struct meter *meter) {
    meter->dice = meter->dice * 1664525U + 1013904223U;
    return 1 + (int)(meter->dice >> 16) % PERIOD;
}

static void *allocate(void *data, void *block, size_t old_size, size_t size) {
    struct meter *meter = data;
    double growth = (double)size - (block ? (double)old_size : 0);
    bool is_refused = growth > meter->most_bytes;
    if (is_refused && !meter->verdict)
        meter->verdict = PAST_BYTES;
    void *result =
        is_refused ? NULL : meter->allocate(meter->allocator_data, block, old_size, size);
    if (growth < 0)
        meter->shrunk -= growth;
    else if (result)
        meter->grown += growth;
    /* lua_sethook may be called at any moment, as from a signal handler. */
    if ((is_refused || meter->grown > LARGE) && lua_gethook(meter->thread) == sample &&
        lua_gethookcount(meter->thread) != 1)
        sample_after(meter->thread, 1);
    return result;
}

static struct meter *running_meter(lua_State *L) {
    void *data = NULL;
    return lua_getallocf(L, &data) == allocate ? data : NULL;
}

/* 0 inside a finalizer on Lua 5.4, which then does not say. */
static double heap_bytes(lua_State *L) {
    int kilobytes = lua_gc(L, LUA_GCCOUNT, 0);
    return kilobytes > 0 ? kilobytes * 1024.0 : 0;
}

/* Garbage does not count. Whoever freed it, a mod cannot hold more than the heap has grown by. */
static bool holds_too_much(lua_State *L, struct meter *meter) {
    if (meter->bytes <= meter->most_bytes * 1.25) /* the slack keeps collections far apart */
        return false;
    if (lua_gc(L, LUA_GCISRUNNING, 0) == 1) {
        lua_gc(L, LUA_GCCOLLECT, 0);
        double growth = heap_bytes(L) - meter->heap_at_start;
        meter->bytes -= meter->shrunk;
        meter->shrunk = 0;
        if (meter->bytes > growth)
            meter->bytes = growth;
    }
    return meter->bytes > meter->most_bytes;
}

/* Whether resman's own code is running because a mod called it, as in ctx:read. */
static bool works_for_mod(lua_State *L, const struct meter *meter) {
    size_t length = strlen(meter->own_folder);
    lua_Debug frame;
    for (int level = 0; level < OWN_FRAMES && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "S", &frame);
        if (*frame.what != 'C' && strncmp(frame.source, meter->own_folder, length) != 0)
            return is_mod_source(frame.source);
    }
    return false;
}

static void count_memory(struct meter *meter, bool is_mods) {
    if (is_mods) {
        meter->steps += meter->grown / BYTES_A_STEP;
        meter->bytes += meter->grown - meter->shrunk;
        if (meter->bytes < 0)
            meter->bytes = 0;
    }
    meter->grown = meter->shrunk = 0;
}

/* For a sample in a mod's code: its own instructions, and a fee for what it called. */
static void count_steps(struct meter *meter, int instructions) {
    double now = clock_seconds();
    double by_time = (now - meter->sampled_at) * STEPS_A_SECOND - instructions;
    double by_samples = PERIOD * meter->game_samples;
    double fee = by_time > by_samples ? by_time : by_samples;
    meter->steps += instructions + (fee < PERIOD * FEE_SAMPLES ? fee : PERIOD * FEE_SAMPLES);
    meter->sampled_at = now;
    meter->game_samples = 0;
}

static enum verdict judge(lua_State *L, struct meter *meter) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    lua_Debug frame;
    if ((here < meter->stack_base && meter->stack_base - here > C_STACK) ||
        stack_is_low(STACK_FOR_A_LOADER) || lua_getstack(L, DEEPEST, &frame))
        return PAST_STACK;
    if (holds_too_much(L, meter))
        return PAST_BYTES;
    return meter->steps > meter->most_steps ? PAST_INSTRUCTIONS : WITHIN_LIMITS;
}

/* A refused allocation unwinds with no sample, so the large one just before it stands in. */
static void note_place(lua_State *L, struct meter *meter, lua_Debug *event, bool was_large) {
    *meter->place = '\0';
    if ((meter->verdict || was_large) && lua_getinfo(L, "l", event))
        (void)snprintf(meter->place, sizeof meter->place, "%s:%d", event->short_src,
                       event->currentline);
}

static void sample(lua_State *L, lua_Debug *event) {
    struct meter *meter = running_meter(L);
    if (!meter) { /* on Lua 5.4, a coroutine that was made while one ran */
        lua_sethook(L, NULL, 0, 0);
        return;
    }
    lua_getinfo(L, "S", event);
    bool is_in_mod = is_mod_source(event->source);
    bool was_large = meter->grown > LARGE;
    count_memory(meter, is_in_mod || (meter->grown > 0 && works_for_mod(L, meter)));
    if (is_in_mod) {
        count_steps(meter, lua_gethookcount(L));
    } else if (meter->game_samples < FEE_SAMPLES) {
        meter->game_samples++;
    }
    if (!meter->verdict)
        meter->verdict = judge(L, meter);
    if (is_in_mod && !meter->is_stopped)
        note_place(L, meter, event, was_large);

    /* Past a limit, each of the mod's instructions raises again, so pcall cannot swallow it. */
    int period = meter->game_samples == FEE_SAMPLES ? PERIOD + uneven_period(meter) : PERIOD;
    period = meter->verdict ? 1 : period;
    if (lua_gethookcount(L) != period)
        sample_after(L, period);
    if (!meter->verdict && meter->after_sample)
        meter->after_sample(L, event);
    if (!meter->verdict || !is_in_mod)
        return;
    meter->is_stopped = true;
    lua_pushfstring(L, "%s: the mod was stopped [limit]", meter->place);
    lua_error(L);
}

static void put_in(lua_State *L, struct meter *meter) {
    meter->hook = lua_gethook(meter->thread);
    meter->hook_mask = lua_gethookmask(meter->thread);
    meter->hook_count = lua_gethookcount(meter->thread);
    meter->allocate = lua_getallocf(L, &meter->allocator_data);
    lua_setallocf(L, allocate, meter);
    sample_after(meter->thread, meter->verdict ? 1 : uneven_period(meter));
}

/* A hook that the game set meanwhile stays. */
static void take_out(lua_State *L, const struct meter *meter) {
    lua_setallocf(L, meter->allocate, meter->allocator_data);
    if (lua_gethook(meter->thread) == sample)
        lua_sethook(meter->thread, meter->hook, meter->hook_mask, meter->hook_count);
}

int meter_new(lua_State *L) {
    double most_steps = check_number(L, 2, "the instructions");
    double most_bytes = check_number(L, 3, "the bytes");
    const char *own_folder = check_string(L, 4, "the folder");
    struct meter *meter = object_new(L, &meter_class);
    (void)snprintf(meter->own_folder, sizeof meter->own_folder, "%s", own_folder);
    meter->owner = lua_topointer(L, 1);
    meter->most_steps = most_steps;
    meter->most_bytes = most_bytes;
    meter->heap_at_start = heap_bytes(L);
    return 1;
}

/* Exchanges the value at `index` with the `__index` of strings. Allocates nothing. */
static void swap_string_index(lua_State *L, int metatable, int key, int index) {
    lua_pushvalue(L, key);
    lua_rawget(L, metatable);
    if (lua_isnil(L, -1) || lua_isnil(L, index)) {
        lua_pop(L, 1);
        return;
    }
    lua_pushvalue(L, key);
    lua_pushvalue(L, index);
    lua_rawset(L, metatable);
    lua_replace(L, index);
}

int meter_run(lua_State *L) {
    enum {
        METER = 1,
        THREAD,
        INDEX,
        KEY,
        METATABLE,
        FUNCTION
    };
    struct meter *meter =
        lua_isnil(L, METER) ? NULL : check_object(L, METER, &meter_class, "the meter");
    luaL_checkany(L, INDEX + 1);
    lua_pushliteral(L, "__index");
    lua_insert(L, KEY);
    if (!lua_getmetatable(L, KEY))
        lua_newtable(L);
    lua_insert(L, METATABLE);
    luaL_checkstack(L, LUA_MINSTACK, NULL);

    struct meter *outer = running_meter(L);
    if (outer)
        take_out(L, outer);
    if (meter) {
        meter->thread = lua_isthread(L, THREAD) ? lua_tothread(L, THREAD) : L;
        meter->stack_base = outer ? outer->stack_base : (uintptr_t)__builtin_frame_address(0);
        meter->steps += FEE_TO_RESUME;
        meter->sampled_at = clock_seconds();
        put_in(L, meter);
    }
    swap_string_index(L, METATABLE, KEY, INDEX);
    int status = lua_pcall(L, lua_gettop(L) - FUNCTION, RESULTS, 0);
    swap_string_index(L, METATABLE, KEY, INDEX);
    if (meter)
        take_out(L, meter);
    if (outer)
        put_in(L, outer);
    return status == LUA_OK ? RESULTS : lua_error(L);
}

int meter_is_running(lua_State *L) {
    const struct meter *meter = running_meter(L);
    lua_pushboolean(L, meter && meter->thread == L &&
                           (lua_isnone(L, 1) || meter->owner == lua_topointer(L, 1)));
    return 1;
}

int meter_stop(lua_State *L) {
    int index = luaL_checkoption(L, 1, NULL, verdict_names + PAST_ADDITIONS);
    struct meter *meter = running_meter(L);
    if (meter && !meter->verdict) {
        meter->verdict = (enum verdict)(PAST_ADDITIONS + index);
        if (lua_gethook(meter->thread) == sample)
            sample_after(meter->thread, 1);
    }
    return 0;
}

int meter_read(lua_State *L) {
    const struct meter *meter =
        lua_isnoneornil(L, 1) ? running_meter(L) : check_object(L, 1, &meter_class, "the meter");
    if (!meter || !meter->verdict)
        return 0;
    lua_pushstring(L, verdict_names[meter->verdict]);
    lua_pushstring(L, *meter->place ? meter->place : NULL);
    return 2;
}

struct meter *meter_branch(lua_State *L) {
    const struct meter *trunk = running_meter(L);
    if (!trunk)
        misuse(L, "no meter is running");
    struct meter *branch = malloc(sizeof *branch);
    if (branch) {
        *branch = *trunk;
        branch->steps_at_start = branch->steps;
        branch->bytes = branch->grown = branch->shrunk = 0;
    }
    return branch;
}

void meter_enter(struct meter *branch, lua_State *thread, lua_Hook after_sample) {
    branch->thread = thread;
    branch->after_sample = after_sample;
    branch->heap_at_start = heap_bytes(thread);
    put_in(thread, branch);
}

void meter_go_on(struct meter *branch) {
    branch->stack_base = (uintptr_t)__builtin_frame_address(0);
    branch->sampled_at = clock_seconds();
}

void meter_leave(struct meter *branch) {
    take_out(branch->thread, branch);
}

void meter_join(lua_State *L, const struct meter *branch) {
    struct meter *trunk = running_meter(L);
    if (!trunk || trunk->verdict)
        return;
    trunk->steps += branch->steps - branch->steps_at_start;
    trunk->steps += fmin(FEE_TO_BRANCH, trunk->most_steps / 100);
    if (!branch->verdict)
        return;
    trunk->verdict = branch->verdict;
    trunk->is_stopped = branch->is_stopped;
    memcpy(trunk->place, branch->place, sizeof trunk->place);
    sample_after(trunk->thread, 1);
}
