/* Has the patches in lua/resman/patch/ edit a file that a native loader reads. */
#pragma once

#include "core/cache.h"

/* For `host.patch`; see load_patch. */
bool patch_file(struct load *load, const char *name, bool as_text, void **patched);
