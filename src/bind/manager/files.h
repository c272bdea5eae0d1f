/* Names, mounts and reading. annotations/files.lua has the contracts. */
#pragma once

#include "bind/call.h"
#include "vfs/crypto.h"

extern const struct binding file_bindings[];

/* NULL, with the call's error set, if the argument holds a NUL. */
const char *check_path(struct call *call, int index);

/* Leaves `key` alone for nil. False, with the call's error set, if the argument is no key. */
bool check_key(struct call *call, int index, struct key *key);
