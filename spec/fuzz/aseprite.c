/* The input is an Aseprite file. Each frame in the atlas of all must show what that frame's own
 * canvas does, and a file that is refused must be told why. */
#include "fuzz.h"

#include "types/aseprite/describe.h"
#include "types/aseprite/picture.h"

#include <jansson.h>

enum {
    MOST_COMPARED = 4,
};

/* Low, so that an input which asks for much is refused rather than slow. */
static const struct limits limits = {.image_pixels = 1 << 14, .cells = 64, .nesting = 16};

static void expect_same(const struct pixels *canvas, const struct bitmap *atlas, struct cell cell) {
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            const uint8_t *wanted = pixels_at(canvas, x, y);
            uint8_t got[PIXEL_BYTES] = {0};
            int across = x - cell.ox, down = y - cell.oy;
            if (across >= 0 && across < cell.w && down >= 0 && down < cell.h)
                bitmap_expand(atlas, (struct rectangle){cell.x + across, cell.y + down, 1, 1}, got);
            EXPECT((!got[ALPHA] && !wanted[ALPHA]) || memcmp(got, wanted, PIXEL_BYTES) == 0);
        }
    }
}

static void compare_frames(struct ase_input input, struct ase_request request,
                           const struct image *all) {
    request.form = ASE_ONE_FRAME;
    for (size_t i = 0; i < all->atlas.count && i < MOST_COMPARED; i++) {
        struct pixels canvas = {0};
        request.frame = (int)i + 1;
        if (ase_decode(input, &request, NULL, &canvas, NULL))
            expect_same(&canvas, &all->bitmap, all->atlas.cells[i]);
        else /* groups are composed on surfaces as large as the canvas */
            EXPECT(input.error->code == ERROR_LIMIT);
        pixels_release(&canvas);
    }
}

static void expect_reason(bool succeeded, struct error *error) {
    EXPECT(succeeded ? !error->code : error->code == ERROR_INVALID || error->code == ERROR_LIMIT);
    EXPECT(succeeded || strncmp(error_message(error), "a.ase", strlen("a.ase")) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct buffer bytes = buffer_of(data, size);
    struct error error = {0};
    struct ase_input input = {&bytes, "a.ase", &limits, &error};
    json_t *description = ase_describe(input);
    expect_reason(description != NULL, &error);
    json_decref(description);
    error_clear(&error);

    struct ase_request request = {.form = size % 2 ? ASE_WHOLE_FRAMES : ASE_TRIMMED_FRAMES,
                                  .names_layers = size % 3 == 0};
    text_add_bytes(&request.layers, "group/top\0map", sizeof "group/top\0map");
    struct image all = {0};
    bool is_packed = ase_decode(input, &request, NULL, NULL, &all);
    expect_reason(is_packed, &error);
    if (is_packed)
        compare_frames(input, request, &all);
    image_clear(&all);
    ase_request_clear(&request);
    error_clear(&error);
    buffer_release(&bytes);
    return 0;
}
