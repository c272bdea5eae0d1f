/* A roster holds the references of one group (manager/group.lua), and counts its progress.
 *
 * It is native so that a member is no Lua object. Lua's collector goes through a large table in one
 * step, and through every handle in another, which for a large group takes longer than a frame. */
#pragma once

#include "bind/call.h"

extern const struct binding roster_bindings[];
