/* An image's pixels, in the form in which a back end takes them (base/pixel_loan.h). */
#pragma once

#include "base/pixel_loan.h"
#include "types/image/image.h"

struct image_source {
    struct pixel_source source;
    const struct image *image;
};

/* Good as long as the image is. */
struct image_source image_source_of(const struct image *image);
