/* The layout of a compiled image's parts, as docs/pack-format.md gives it.
 *
 * An *atlas* part is a sheet trimmed for one grid. The *sheet* part replaces the file. So as not to
 * store the pixels twice, it holds only how the sheet differs from one of its atlases. */
#pragma once

#include "base/limits.h"
#include "types/compiled/png_shell.h"
#include "types/image/atlas.h"

struct part_name {
    char chars[sizeof "atlas-2147483647x2147483647-2147483647-2147483647"];
};

struct part_name atlas_part_name(struct grid grid);

struct atlas_part {
    struct rectangle sheet;
    struct grid grid;
    struct atlas atlas;
    struct bitmap bitmap;
};

/* What the reading of a part goes by. */
struct part_reader {
    const struct limits *limits;
    struct pool *scratch;
    struct error *error; /* messages give the cause alone */
};

void atlas_part_add(struct text *out, const struct atlas_part *part, struct pool *scratch);

/* Fills in a part that has its grid. */
bool atlas_part_take(struct atlas_part *part, struct cursor from, const struct part_reader *reader);
void atlas_part_clear(struct atlas_part *part);

/* Exclusive-ors each cell into its place in a sheet of the part's size. */
void atlas_part_toggle(const struct atlas_part *part, struct pixels *sheet);

/* The start of a sheet part. A picture follows. */
struct sheet_header {
    struct rectangle size;
    struct grid grid; /* of the atlas that the picture differs from; zero for none */
    struct png_shell shell;
};

void sheet_header_add(struct text *out, const struct sheet_header *header);
bool sheet_header_take(struct sheet_header *header, struct cursor *from,
                       const struct part_reader *reader);
