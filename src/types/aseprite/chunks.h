/* The outer layout of an Aseprite file: a header, then frames, each a run of chunks. The format is
 * described in ase-file-specs.md, in Aseprite's repository. Any thread may call. */
#pragma once

#include "base/binary.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"

/* A file that is being read, and where its failures go. */
struct ase_input {
    const struct buffer *bytes;
    const char *name;
    const struct limits *limits;
    struct error *error;
};

enum { /* the header's flags */
    ASE_LAYERS_HAVE_OPACITY = 1,
    ASE_GROUPS_ARE_COMPOSED = 2, /* each is drawn by itself, and then blended as one layer */
};

struct ase_header {
    int frame_count, width, height;
    int pixel_bytes; /* 4 for RGBA, 2 for grey and alpha, 1 for an index */
    uint32_t flags;
    int milliseconds; /* of a frame that states none */
    int transparent_index, color_count;
};

enum ase_chunk_type {
    ASE_OLD_PALETTE = 0x0004,
    ASE_SIX_BIT_PALETTE = 0x0011,
    ASE_LAYER = 0x2004,
    ASE_CEL = 0x2005,
    ASE_EXTERNAL_FILES = 0x2008,
    ASE_TAGS = 0x2018,
    ASE_PALETTE = 0x2019,
    ASE_USER_DATA = 0x2020,
    ASE_SLICE = 0x2022,
    ASE_TILESET = 0x2023,
    ASE_FRAME = 0x10000, /* no chunk of the file: a frame begins, and the data is its duration */
};

struct ase_place {
    int frame; /* from 0 */
    size_t byte;
};

struct ase_chunk {
    enum ase_chunk_type type;
    struct ase_place place;
    struct cursor data;
};

struct ase_string {
    const char *chars; /* in the file, so without a NUL at the end */
    size_t length;
};

/* Whether the bytes have the header's signature, and with `for_certain` the first frame's too. */
bool ase_has_signature(const struct buffer *bytes, bool for_certain);

/* Checks the canvas and the number of frames against the limits. */
bool ase_read_header(const struct ase_input *input, struct ase_header *header);

/* Shows every chunk to `visit`, which may take from its data freely: taking too much fails the
 * walk. If `visit` returns false, it has set the error. */
bool ase_walk(const struct ase_input *input, const struct ase_header *header,
              bool (*visit)(void *context, struct ase_chunk *), void *context);

/* Fails with a message that begins with the file and the place. */
bool ase_fail(const struct ase_input *input, struct ase_place place, enum error_code code,
              const char *format, ...) PRINTF_LIKE(4, 5);

static inline int take_byte(struct cursor *data) {
    return (int)take_number(data, 1);
}

static inline int take_word(struct cursor *data) {
    return (int)take_number(data, 2);
}

static inline int take_short(struct cursor *data) {
    return (int16_t)take_number(data, 2);
}

static inline uint32_t take_dword(struct cursor *data) {
    return (uint32_t)take_number(data, 4);
}

static inline int32_t take_long(struct cursor *data) {
    return (int32_t)take_number(data, 4);
}

/* It ends at a NUL, if it has one. */
struct ase_string take_string(struct cursor *data);
