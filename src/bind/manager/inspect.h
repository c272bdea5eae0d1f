/* Looking at the cache without changing it. */
#pragma once

#include "bind/call.h"

extern const struct binding inspect_bindings[];
