/* Asking for resources, starting them and waiting for them. */
#pragma once

#include "bind/call.h"

extern const struct binding request_bindings[];
