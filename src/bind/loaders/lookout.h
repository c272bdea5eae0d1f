/* Following files without keeping what was made of them.
 *
 * `let_go(dependency)`: the running load has copied all that it needs of a loaded dependency. It
 * takes over the dependency's watches and drops the reference, so the data can be freed at once.
 *
 * `new_lookout()` makes a *lookout*, which watches all that the running load has read so far, for
 * as long as Lua keeps it. `is_alerted(lookout)` says whether any of that has changed since, and
 * `take_alert()` whether any lookout was alerted since the last call.
 *
 * `checksum(string)` or `checksum(address, size)` tells whether a file came back the same. */
#pragma once

#include "bind/call.h"

extern const struct binding lookout_bindings[];
