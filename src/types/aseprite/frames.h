/* All the frames of a file, packed into one image. Any thread may call. */
#pragma once

#include "types/aseprite/painter.h"
#include "types/image/atlas.h"

/* Makes a cell for each frame: its visible part, or without `trims` the whole canvas. On failure
 * the caller still frees both results. */
bool ase_pack_frames(struct ase_painter *painter, bool trims, struct atlas *atlas,
                     struct bitmap *packed);
