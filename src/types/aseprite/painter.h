/* Draws a file's frames as Aseprite's editor shows them. Any thread may call. */
#pragma once

#include "types/aseprite/cels.h"

/* Zero is none. */
struct ase_painter {
    const struct ase_file *file;
    bool *shown; /* for each layer */
    /* Whether a background layer of indexed colour shows, in which no index is transparent. */
    bool fills_background;
    struct ase_cels cels;
};

/* `layers` is as for ase_shown_layers. Clear the painter after a failure too. */
bool ase_painter_begin(struct ase_painter *painter, const struct ase_file *file,
                       const struct text *layers, struct pool *scratch);
void ase_painter_clear(struct ase_painter *painter);

/* The part of the canvas outside which the frame is empty. `w` is 0 if all of it is. */
struct rectangle ase_frame_area(const struct ase_painter *painter, int frame);

/* An earlier frame that looks the same because all its cels are linked, or else `frame`. */
int ase_frame_twin(const struct ase_painter *painter, int frame);

/* Draws the frame into `pixels`, which stand for `area` of the canvas. That contains the frame's
 * own area. Frames come in rising order. */
bool ase_paint(struct ase_painter *painter, int frame, struct rectangle area,
               struct pixels *pixels);
