/* What the packer and the command need: hashes, keys, and files that are written whole. */
#pragma once

#include "bind/call.h"

extern const struct binding pack_bindings[];
