/* An Aseprite file as an image: one frame's canvas, or the atlas of all frames that its sprite
 * uses. This is all that the image type sees of this folder. */
#pragma once

#include "core/loader.h"
#include "types/aseprite/chunks.h"
#include "types/image/image.h"

/* What an image's params ask for. */
struct ase_request {
    int frame; /* from 1 */
    enum {
        ASE_ONE_FRAME,
        ASE_TRIMMED_FRAMES,
        ASE_WHOLE_FRAMES,
    } form;
    bool names_layers;
    struct text layers; /* each name is ended by a NUL */
};

/* Reads the params `frame`, `frames` and `layers`. Clear the request after a failure too. */
bool ase_request_read(struct ase_request *request, struct load *load);
void ase_request_clear(struct ase_request *request);

/* Adds to a cache key. */
void ase_request_spell(const struct ase_request *request, struct text *key);

/* Whether these bytes are to be read as an Aseprite file. A damaged one is known by its name. */
bool ase_is_meant(const struct buffer *bytes, const char *name);

/* On any thread. For one frame it makes `canvas`, and otherwise the image's bitmap and atlas. After
 * a failure too, the caller frees them. */
bool ase_decode(struct ase_input input, const struct ase_request *request, struct pool *scratch,
                struct pixels *canvas, struct image *image);
