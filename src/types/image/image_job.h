/* The part of loading an image that any thread can do: read, decode, trim and dye. */
#pragma once

#include "types/aseprite/picture.h"
#include "types/image/dye.h"
#include "types/image/image.h"

/* What to make. The pixels come from one of a file, a file's bytes, a script and a colour. */
struct recipe {
    struct file file;
    struct buffer encoded;
    struct pixels given;
    struct {
        int width, height;
        uint8_t color[PIXEL_BYTES];
    } blank;
    struct ase_request aseprite; /* counts only if the file is one of those */
    struct dye dye;
    struct grid grid; /* zero for the whole sheet */
};

void recipe_clear(struct recipe *recipe);

/* Takes over the recipe, leaving it zeroed, unless it returns NULL because memory ran out. */
struct job *image_job(const struct load *load, struct recipe *recipe);

/* Ends the load with what such a job made. */
enum step image_job_finish(struct load *load, struct job *job);
