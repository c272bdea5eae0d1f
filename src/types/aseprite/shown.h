/* Which layers of a file are drawn. Any thread may call. */
#pragma once

#include "types/aseprite/file.h"

/* A flag for each layer, which the caller frees; NULL on failure. With `names` NULL, they are the
 * visible ones. Otherwise it holds names, each ended by a NUL: a layer's own, or its path through
 * its groups, as in "body/arm". What is named shows even if it is hidden, and a group brings the
 * visible layers in it. A reference layer never shows. */
bool *ase_shown_layers(const struct ase_file *file, const struct text *names);
