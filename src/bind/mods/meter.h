/* A meter holds one call into a mod's code to a count of instructions and of bytes. */
#pragma once

#include "bind/call.h"

/* Each is bare; annotations/sandbox.lua has their contracts. */
int meter_new(lua_State *L);
int meter_run(lua_State *L);
int meter_is_running(lua_State *L);
int meter_stop(lua_State *L);
int meter_read(lua_State *L);

/* ---- For a mod's function that runs in a Lua state of its own (bind/side/side_job.c) ---- */

struct meter;

/* A copy of the meter that is running in `L`, which goes on from its count of instructions. Free it
 * with `free`. NULL if memory ran out. Raises if no meter is running. */
struct meter *meter_branch(lua_State *L);

/* Has a branch watch `thread`, and call `after_sample` there, until meter_leave. Any thread may
 * call these three, and calls meter_go_on each time before it resumes `thread`. */
void meter_enter(struct meter *branch, lua_State *thread, lua_Hook after_sample);
void meter_go_on(struct meter *branch);
void meter_leave(struct meter *branch);

/* Adds what a branch has counted, and its verdict, to the meter that is running in `L`. */
void meter_join(lua_State *L, const struct meter *branch);
