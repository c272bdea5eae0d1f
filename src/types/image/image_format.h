/* What an image file says of itself before it is decoded. */
#pragma once

#include "base/buffer.h"
#include "types/image/sdl_image.h"

struct header {
    int64_t width, height;
    bool is_cmyk; /* which SDL_image would pass off as RGBA */
};

/* Several decoders make up what is missing from a file, so a cut shows only in how they read. */
enum reading {
    READS_EXACTLY, /* asks for what it needs: a short read is a cut */
    READS_AHEAD,   /* asks for blocks: an empty read is a cut */
    READS_ALL,     /* reads tell nothing */
};

typedef SDL_Surface *(*decoder)(SDL_RWops *);

struct image_format {
    const char *name;
    const char *magic;
    size_t magic_size;
    /* False if the file is cut off. A size that it does not state is 1 x 1. */
    bool (*measure)(const struct buffer *file, struct header *header);
    const decoder *decode; /* NULL for PNG; what it points at is good after sdl_image_load */
    enum reading reading;
};

/* By content; only TGA, which has no signature, goes by the name. What is not known here gets a
 * format called "image", which leaves it to SDL_image. */
const struct image_format *image_format_of(const struct buffer *file, const char *name);

/* An unsigned number of `count` bytes. Those past the end of the file count as 0. */
uint32_t read_big_endian(const struct buffer *file, size_t at, int count);
