/* A pack as a source. Besides its files it holds *parts*: entries that belong to a file, and that
 * no name reaches. What they mean is for the types to say. Any thread may read. */
#pragma once

#include "vfs/disk.h"
#include "vfs/source.h"

/* The one part that can stand in for its file, which the opening's `restore` then rebuilds. */
#define PART_SHEET "sheet"

/* Takes over the slice if it succeeds. NULL with no error if the file is not a pack. */
struct source *pack_open(struct slice file, const struct opening *opening, struct error *error);

bool source_is_pack(const struct source *source);

/* The SHA-256, in hex, of the manifest of the pack that this one is a patch for. NULL for any
 * source that is no patch. */
const char *source_patch_base(const struct source *source);

/* Adds the name of the entry that holds a file's part. */
void pack_name_part(struct text *out, const char *path, const char *part);

bool pack_has_part(const struct source *source, const char *path, const char *part);

/* The caller releases `bytes`, after a failure too. Messages give the cause alone. */
bool pack_read_part(const struct source *source, const char *path, const char *part,
                    struct pool *pool, struct buffer *bytes, struct error *error);

/* Likewise, one of the pack's own entries: its manifest, or its ids. Messages name it. */
bool pack_read_own(const struct source *source, const char *name, struct buffer *bytes,
                   struct error *error);
