#include "types/aseprite/chunks.h"

#include "types/image/pixels.h"

#include <string.h>

enum {
    HEADER_BYTES = 128,
    FRAME_HEADER_BYTES = 16,
    CHUNK_HEADER_BYTES = 6,
    SIGNATURE_AT = 4, /* in the header, and in a frame's */
    FILE_SIGNATURE = 0xA5E0,
    FRAME_SIGNATURE = 0xF1FA,
};

struct ase_string take_string(struct cursor *data) {
    size_t length = (size_t)take_word(data);
    const char *chars = (const char *)take_bytes(data, length);
    const char *nul = chars ? memchr(chars, '\0', length) : NULL;
    return chars ? (struct ase_string){chars, nul ? (size_t)(nul - chars) : length}
                 : (struct ase_string){"", 0};
}

bool ase_fail(const struct ase_input *input, struct ase_place place, enum error_code code,
              const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with_list(input->error, code, format, values);
    va_end(values);
    return input->error->message &&
           fail(input->error, code, "%s: frame %d, byte %zu: %s", input->name, place.frame + 1,
                place.byte, input->error->message);
}

static bool has_word(const struct buffer *bytes, size_t at, unsigned word) {
    return at + 2 <= bytes->size && little_endian(bytes->bytes + at, 2) == word;
}

bool ase_has_signature(const struct buffer *bytes, bool for_certain) {
    return has_word(bytes, SIGNATURE_AT, FILE_SIGNATURE) &&
           (!for_certain || has_word(bytes, HEADER_BYTES + SIGNATURE_AT, FRAME_SIGNATURE));
}

static bool fail_in_header(const struct ase_input *input, size_t byte, const char *cause) {
    return fail(input->error, ERROR_INVALID, "%s: byte %zu: %s", input->name, byte, cause);
}

bool ase_read_header(const struct ase_input *input, struct ase_header *header) {
    const struct buffer *bytes = input->bytes;
    if (bytes->size == 0)
        return fail_in_header(input, 0, "the file is empty");
    if (bytes->size >= SIGNATURE_AT + 2 && !ase_has_signature(bytes, false))
        return fail_in_header(input, SIGNATURE_AT,
                              memcmp(bytes->bytes, "ASEF", 4) == 0
                                  ? "these are Adobe's swatches, not an Aseprite file"
                                  : "not an Aseprite file: its signature is missing");
    if (bytes->size < HEADER_BYTES)
        return fail_in_header(input, bytes->size, "the file is cut off in its header");

    struct cursor data = {bytes->bytes, HEADER_BYTES, false};
    take_bytes(&data, 6); /* the file's size, and the signature */
    header->frame_count = take_word(&data);
    header->width = take_word(&data);
    header->height = take_word(&data);
    int depth = take_word(&data);
    header->pixel_bytes = depth / 8;
    header->flags = take_dword(&data);
    header->milliseconds = take_word(&data);
    take_bytes(&data, 8);
    header->transparent_index = take_byte(&data);
    take_bytes(&data, 3);
    header->color_count = take_word(&data);

    if (header->frame_count == 0)
        return fail_in_header(input, 6, "the header states no frames");
    if (header->width == 0 || header->height == 0)
        return fail_in_header(input, 8, "the header states an empty canvas");
    if (depth != 8 && depth != 16 && depth != 32)
        return fail_in_header(input, 12, "the colour depth is not 8, 16 or 32");
    if ((size_t)header->frame_count > input->limits->cells)
        return fail(input->error, ERROR_LIMIT, "%s: %d frames are more than limits.cells (%zu)",
                    input->name, header->frame_count, input->limits->cells);
    return pixels_check_size(header->width, header->height, input->limits->image_pixels,
                             input->name, input->error);
}

struct walk {
    const struct ase_input *input;
    bool (*visit)(void *context, struct ase_chunk *);
    void *context;
    int frame;
};

static struct ase_place place_of(const struct walk *walk, const struct cursor *rest) {
    return (struct ase_place){walk->frame, (size_t)(rest->at - walk->input->bytes->bytes)};
}

/* Takes a frame or a chunk, which begins with its own size, and gives what follows that size. */
static struct cursor take_sized(struct cursor *rest, size_t least) {
    size_t size = take_dword(rest);
    const uint8_t *bytes = size >= least ? take_bytes(rest, size - 4) : NULL;
    return (struct cursor){bytes, bytes ? size - 4 : 0, !bytes};
}

static bool walk_chunk(const struct walk *walk, struct cursor *frame) {
    struct ase_chunk chunk = {.place = place_of(walk, frame)};
    chunk.data = take_sized(frame, CHUNK_HEADER_BYTES);
    chunk.type = take_word(&chunk.data);
    if (chunk.data.ran_out)
        return ase_fail(walk->input, chunk.place, ERROR_INVALID,
                        "a chunk is damaged: its size does not fit its frame");
    /* What was read past the end is zeros, so any other complaint about it would mislead. */
    bool ok = walk->visit(walk->context, &chunk);
    return chunk.data.ran_out
               ? ase_fail(walk->input, chunk.place, ERROR_INVALID,
                          "a chunk of type 0x%04X is damaged: it ends too soon", chunk.type)
               : ok;
}

static bool walk_frame(const struct walk *walk, struct cursor *file) {
    struct ase_chunk start = {ASE_FRAME, place_of(walk, file), {0}};
    struct cursor frame = take_sized(file, FRAME_HEADER_BYTES);
    if (file->ran_out)
        return ase_fail(walk->input, start.place, ERROR_INVALID,
                        "the file is cut off: it ends after %zu bytes", walk->input->bytes->size);
    if (take_word(&frame) != FRAME_SIGNATURE)
        return ase_fail(walk->input, start.place, ERROR_INVALID, "the frame's header is damaged");
    uint32_t old_count = (uint32_t)take_word(&frame);
    start.data = (struct cursor){take_bytes(&frame, 4), 2, false};
    uint32_t count = take_dword(&frame);

    bool ok = walk->visit(walk->context, &start);
    for (count = count ? count : old_count; ok && count > 0; count--)
        ok = walk_chunk(walk, &frame);
    return ok;
}

bool ase_walk(const struct ase_input *input, const struct ase_header *header,
              bool (*visit)(void *context, struct ase_chunk *), void *context) {
    struct cursor file = {input->bytes->bytes, input->bytes->size, false};
    take_bytes(&file, HEADER_BYTES);
    for (struct walk walk = {input, visit, context, 0}; walk.frame < header->frame_count;
         walk.frame++)
        if (!walk_frame(&walk, &file))
            return false;
    return true;
}
