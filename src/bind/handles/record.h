/* A record is the Lua table that goes with one load and the data it made: the value, the loader's
 * coroutine, a sprite's `meta` and frames. It is made on first use and dropped with the data.
 * All of these need a guarded call. */
#pragma once

#include "bind/call.h"

#include <stdint.h>

struct content;
struct load;

struct records {
    uint32_t pages, first_free;
};

/* The record of a loaded resource; for one that uses another's data, the lender's. */
void push_record(lua_State *L, struct resource *resource);

void push_load_record(lua_State *L, struct load *load);

/* The load whose step is running. Raises if there is none, or it has already ended. */
struct load *check_running_load(struct call *call);

/* push_result for a call that reports to the load. A script may catch the failure, so it does not
 * stay with the load. */
int push_load_result(struct call *call, struct load *load, bool succeeded);

/* Pushes the content's record, or nil. Allocates nothing, so a bare binding may call it. */
void push_record_if_any(lua_State *L, const struct content *content);

/* The same in fewer steps, for a content that has a record. `pages` is the index of SLOT_RECORDS's
 * table. One more value is pushed below the record. */
void push_record_from(lua_State *L, int pages, const struct content *content);

/* Makes the table at `index` the content's record. */
void set_record(lua_State *L, struct content *content, int index);

/* Takes the record from the content, and pushes it. */
void take_record(lua_State *L, struct content *content);
