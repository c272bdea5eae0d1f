/* The lists of bindings of the files that offer nothing else, and so have no header. */
#pragma once

#include "bind/call.h"

extern const struct binding hot_bindings[];
extern const struct binding inspect_bindings[];
extern const struct binding lookout_bindings[];
extern const struct binding pack_bindings[];
extern const struct binding request_bindings[];
extern const struct binding roster_bindings[];
extern const struct binding script_image_bindings[];
extern const struct binding settings_bindings[];
extern const struct binding side_job_bindings[];
