#include "types/aseprite/picture.h"

#include "core/params.h"
#include "types/aseprite/frames.h"
#include "types/image/image_format.h"

#include <string.h>
#include <strings.h>

bool ase_request_read(struct ase_request *request, struct load *load) {
    const char *params = load_params(load);
    request->frame = params_integer(params, "frame", 1);
    request->form = params_has_entry(params, "frames=\"trimmed\"") ? ASE_TRIMMED_FRAMES
                    : params_has_entry(params, "frames=\"whole\"") ? ASE_WHOLE_FRAMES
                                                                   : ASE_ONE_FRAME;
    request->names_layers = params_strings(params, "layers", &request->layers);
    return !request->layers.failed || fail_out_of_memory(load_error(load));
}

void ase_request_spell(const struct ase_request *request, struct text *key) {
    text_add(key, "%d %d %d ", request->frame, (int)request->form, request->names_layers);
    for (size_t at = 0, length; at < request->layers.length; at += length + 1) {
        length = strlen(request->layers.chars + at);
        text_add(key, "%zu:%s ", length, request->layers.chars + at);
    }
}

void ase_request_clear(struct ase_request *request) {
    text_clear(&request->layers);
}

bool ase_is_meant(const struct buffer *bytes, const char *name) {
    const char *dot = strrchr(name, '.');
    bool is_named = dot && (strcasecmp(dot, ".aseprite") == 0 || strcasecmp(dot, ".ase") == 0);
    return ase_has_signature(bytes, !is_named) ||
           (is_named && strcmp(image_format_of(bytes, name)->name, "image") == 0);
}

static bool paint_canvas(struct ase_painter *painter, int frame, struct pixels *canvas) {
    const struct ase_header *header = &painter->file->header;
    const struct ase_input *input = &painter->file->input;
    if (frame < 1 || frame > header->frame_count)
        return fail(input->error, ERROR_INVALID, "%s has no frame %d; they go from 1 to %d",
                    input->name, frame, header->frame_count);
    return pixels_take(canvas, NULL, header->width, header->height, input->error) &&
           ase_paint(painter, frame - 1, pixels_area(canvas), canvas);
}

bool ase_decode(struct ase_input input, const struct ase_request *request, struct pool *scratch,
                struct pixels *canvas, struct image *image) {
    struct ase_file file;
    struct ase_painter painter = {0};
    const struct text *layers = request->names_layers ? &request->layers : NULL;
    bool done = ase_file_open(&file, input) &&
                ase_painter_begin(&painter, &file, layers, scratch) &&
                (request->form == ASE_ONE_FRAME
                     ? paint_canvas(&painter, request->frame, canvas)
                     : ase_pack_frames(&painter, request->form == ASE_TRIMMED_FRAMES, &image->atlas,
                                       &image->bitmap));
    ase_painter_clear(&painter);
    ase_file_close(&file);
    return done;
}
