/* Images that a script's loader makes. */
#pragma once

#include "bind/call.h"

extern const struct binding script_image_bindings[];
