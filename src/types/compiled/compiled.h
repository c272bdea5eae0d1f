/* Images that a pack holds ready to use. They are found through the file that a name resolved to,
 * so a file of any later mount wins. Any thread may call. After a failure too, the caller frees
 * the results. */
#pragma once

#include "types/image/atlas.h"
#include "vfs/source.h"

bool compiled_has_atlas(const struct file *file, struct grid grid);

/* Gives what atlas_make would. */
bool compiled_atlas(struct atlas *atlas, struct bitmap *packed, const struct file *file,
                    struct grid grid, const struct limits *limits, struct pool *scratch,
                    struct error *error);

bool compiled_has_sheet(const struct file *file);

/* Gives what decoding the file would, to the last bit: as a bitmap if that is how it is stored,
 * and otherwise as pixels from the scratch pool. The other stays zeroed. */
bool compiled_sheet(struct bitmap *bitmap, struct pixels *pixels, const struct file *file,
                    const struct limits *limits, struct pool *scratch, struct error *error);

/* An opening's `restore`. Of a large image's start, it gives only what comes before the pixels. */
bool compiled_restore(const struct source *source, const char *path, const struct limits *limits,
                      const struct reading *reading, struct error *error);
