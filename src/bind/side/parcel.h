/* A *parcel* carries a copy of a table of plain data from one Lua state to another: booleans,
 * numbers, strings, JSON's null, and tables of those without metatables. What the table shares, or
 * holds in a ring, the copy does too.
 *
 * Wrapping and unwrapping can both pause when a frame's time is up. Meanwhile they keep their
 * *notes* in a Lua table, which starts empty. Both raise if Lua's memory runs out. */
#pragma once

#include "base/error.h"
#include "bind/compat.h"

#include <stdint.h>

struct load;

/* Zero is an empty one. Tables and long strings are *objects*, numbered from 1 as they are met. */
struct parcel {
    struct text items;
    struct text places; /* for each object, the size_t offset of its first item */

    /* How far the wrapping or unwrapping has come. */
    int objects_met, objects_done;
    uint32_t in_list, in_map; /* entries of the table that is under way */
    size_t offset;            /* of the next item to unwrap */
    size_t room;              /* in bytes, that the unwrapped tables were made with */
};

/* Begins to wrap the table on top of the stack, and pops it. */
void parcel_begin(struct parcel *parcel, lua_State *L, int notes);

/* Each goes on to the end and returns true, or until the load, which may be NULL, should pause. */

/* Also false, with `invalid`, for what is not plain data; the message says only what that is. */
bool parcel_wrap(struct parcel *parcel, lua_State *L, int notes, struct load *load,
                 struct error *error);

/* At the end it pushes the copy, and clears the parcel. */
bool parcel_unwrap(struct parcel *parcel, lua_State *L, int notes, struct load *load);

/* How many objects a wrapped parcel has. Unwrapping is smoother if its notes have room for them. */
int parcel_objects(const struct parcel *parcel);

/* Leaves it empty. */
void parcel_clear(struct parcel *parcel);
