/* A game asks for one sheet in many dyes. The first of those loads leaves the undyed image in the
 * memo, and the others start from that.
 *
 * A compact one is there for just as long as some image shares its indices. Of one in RGBA, the
 * memo keeps a copy for a while. */
#pragma once

#include "base/memo.h"
#include "types/aseprite/picture.h"
#include "types/image/image.h"

/* Names the image that this file, as it is now, gives with those params. The caller frees it. NULL
 * if memory ran out. */
char *undyed_key(const struct file *file, struct grid grid, const struct ase_request *aseprite);

/* On any thread. Does nothing if memory runs out. */
void undyed_remember(struct memo *memo, const char *key, struct image *image);

/* On any thread. Fills a zeroed image, or leaves it so and returns false. Only a load that
 * `takes_copies` is given one in RGBA. */
bool undyed_recall(struct memo *memo, const char *key, bool takes_copies, struct image *image);

/* Keeps later loads from recalling the one that this is part of. Accepts NULL. */
void undyed_withdraw(struct shared_bytes *shared);

/* What an image's `undyed` holds for it and the other dyes. */
struct shared_bytes *undyed_shared_bytes(struct undyed *undyed);

void undyed_release(struct undyed *undyed);
