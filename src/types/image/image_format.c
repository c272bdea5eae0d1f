#include "types/image/image_format.h"

#include "base/array.h"
#include "types/image/gif.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static uint32_t byte_at(const struct buffer *file, size_t at) {
    return at < file->size ? file->bytes[at] : 0;
}

uint32_t read_big_endian(const struct buffer *file, size_t at, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | byte_at(file, at + i);
    return value;
}

static uint32_t read_little_endian(const struct buffer *file, size_t at, int count) {
    uint32_t value = 0;
    while (count-- > 0)
        value = value << 8 | byte_at(file, at + count);
    return value;
}

typedef uint32_t (*number_reader)(const struct buffer *, size_t at, int count);

/* A width followed by a height, each of `count` bytes. */
static bool read_size(const struct buffer *file, number_reader read, size_t at, int count,
                      struct header *header) {
    *header = (struct header){read(file, at, count), read(file, at + count, count), false};
    return at + count + count <= file->size;
}

/* The same in decimal, with `#` comments. */
static bool read_decimal_size(const char *at, struct header *header) {
    int64_t *sides[] = {&header->width, &header->height};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        while (*(at += strspn(at, " \t\r\n")) == '#')
            at += strcspn(at, "\r\n");
        char *end;
        *sides[i] = strtoll(at, &end, 10);
        at = end;
    }
    return *at != '\0';
}

static const char *as_text(const struct buffer *file) {
    return (const char *)file->bytes;
}

static bool measure_png(const struct buffer *file, struct header *header) {
    return read_size(file, read_big_endian, 16, 4, header);
}

static bool measure_jpeg(const struct buffer *file, struct header *header) {
    for (size_t at = 2; at + 9 <= file->size;) {
        unsigned marker = file->bytes[at + 1];
        if (file->bytes[at] != 0xFF || marker == 0xFF || marker <= 1 || (marker & 0xF8) == 0xD0) {
            at++; /* padding, or a marker without a length */
        } else if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            header->height = read_big_endian(file, at + 5, 2);
            header->width = read_big_endian(file, at + 7, 2);
            header->is_cmyk = byte_at(file, at + 9) == 4;
            return true;
        } else {
            at += 2 + read_big_endian(file, at + 2, 2);
        }
    }
    return false;
}

/* The screen, or more if the first frame reaches past it. */
static bool measure_gif(const struct buffer *file, struct header *header) {
    uint32_t flags = byte_at(file, 10);
    size_t at = 13 + (flags & 0x80 ? 6U << (flags & 7) : 0);
    for (; at < file->size && file->bytes[at] != ','; at++)
        if (file->bytes[at] == '!')
            for (at += 2; byte_at(file, at);)
                at += 1 + file->bytes[at];
    struct header screen;
    bool whole = read_size(file, read_little_endian, 6, 2, &screen) &&
                 read_size(file, read_little_endian, at + 5, 2, header);
    if (whole && header->width && header->height) {
        header->width = SDL_max(screen.width, header->width + read_little_endian(file, at + 1, 2));
        header->height =
            SDL_max(screen.height, header->height + read_little_endian(file, at + 3, 2));
    }
    return whole;
}

static bool measure_bitmap_at(const struct buffer *file, size_t bitmap, struct header *header) {
    bool is_old = read_little_endian(file, bitmap, 4) == 12;
    bool whole = read_size(file, read_little_endian, bitmap + 4, is_old ? 2 : 4, header);
    header->height = llabs((int32_t)header->height); /* negative when the top row is first */
    return whole;
}

static bool measure_bmp(const struct buffer *file, struct header *header) {
    return measure_bitmap_at(file, 14, header);
}

/* The largest of the icon's bitmaps, each of which is as tall again for its mask. */
static bool measure_icon(const struct buffer *file, struct header *header) {
    size_t count = read_little_endian(file, 4, 2);
    for (size_t i = 0; i < count; i++) {
        size_t bitmap = read_little_endian(file, 18 + 16 * i, 4);
        struct header one;
        if (!measure_bitmap_at(file, bitmap, &one))
            return false;
        if (read_little_endian(file, bitmap, 4) == 40 &&
            one.width * (one.height / 2) > header->width * header->height)
            *header = (struct header){one.width, one.height / 2, false};
    }
    return true;
}

static bool measure_tga(const struct buffer *file, struct header *header) {
    return read_size(file, read_little_endian, 12, 2, header);
}

static bool measure_pcx(const struct buffer *file, struct header *header) {
    bool whole = read_size(file, read_little_endian, 8, 2, header);
    header->width = (int16_t)header->width - (int16_t)read_little_endian(file, 4, 2) + 1;
    header->height = (int16_t)header->height - (int16_t)read_little_endian(file, 6, 2) + 1;
    /* A palette of 256 colours comes last, and the decoder takes whatever it finds there. */
    bool has_palette = byte_at(file, 3) == 8 && byte_at(file, 65) == 1;
    return whole && (!has_palette || (file->size > 769 && file->bytes[file->size - 769] == 12));
}

static bool measure_tiff(const struct buffer *file, struct header *header) {
    enum {
        WIDTH_TAG = 256,
        HEIGHT_TAG = 257,
        SHORT_TYPE = 3,
    };
    number_reader read = file->bytes[0] == 'M' ? read_big_endian : read_little_endian;
    size_t directory = read(file, 4, 4),
           end = directory + 2 + (size_t)read(file, directory, 2) * 12;
    for (size_t at = directory + 2; at < end; at += 12) {
        uint32_t tag = read(file, at, 2);
        int64_t *side = tag == WIDTH_TAG ? &header->width : &header->height;
        uint32_t value = read(file, at + 8, read(file, at + 2, 2) == SHORT_TYPE ? 2 : 4);
        if ((tag == WIDTH_TAG || tag == HEIGHT_TAG) && value > *side)
            *side = value;
    }
    return end <= file->size;
}

static bool measure_webp(const struct buffer *file, struct header *header) {
    uint32_t kind = byte_at(file, 15), packed = read_little_endian(file, 21, 4);
    if (kind == 'L') {
        *header = (struct header){(packed & 0x3FFF) + 1, (packed >> 14 & 0x3FFF) + 1, false};
    } else if (kind == 'X') {
        read_size(file, read_little_endian, 24, 3, header);
        *header = (struct header){header->width + 1, header->height + 1, false};
    } else {
        read_size(file, read_little_endian, 26, 2, header);
        *header = (struct header){header->width & 0x3FFF, header->height & 0x3FFF, false};
    }
    return (uint64_t)read_little_endian(file, 4, 4) + 8 <= file->size;
}

static bool measure_qoi(const struct buffer *file, struct header *header) {
    return read_size(file, read_big_endian, 4, 4, header) &&
           memcmp(file->bytes + file->size - 8, "\0\0\0\0\0\0\0\1", 8) == 0;
}

static bool measure_xcf(const struct buffer *file, struct header *header) {
    return read_size(file, read_big_endian, 14, 4, header);
}

static bool measure_lbm(const struct buffer *file, struct header *header) {
    size_t at = 12;
    while (at + 4 <= file->size && memcmp(file->bytes + at, "BMHD", 4) != 0)
        at += 8 + ((size_t)read_big_endian(file, at + 4, 4) + 1) / 2 * 2;
    bool whole = read_size(file, read_big_endian, at + 8, 2, header);
    header->width = (header->width + 15) / 16 * 16; /* the decoder keeps the rows' padding */
    return whole;
}

static bool measure_pnm(const struct buffer *file, struct header *header) {
    return read_decimal_size(as_text(file) + strlen("P1"), header);
}

static bool measure_xv(const struct buffer *file, struct header *header) {
    return read_decimal_size(as_text(file) + strlen("P7 332"), header);
}

static bool measure_xpm(const struct buffer *file, struct header *header) {
    const char *quote = strchr(as_text(file), '"');
    return quote && read_decimal_size(quote + 1, header);
}

/* What follows the opening quote of an attribute of the element at `tag`, or NULL. */
static const char *svg_attribute(const char *tag, const char *name) {
    const char *end = tag + strcspn(tag, ">");
    for (const char *at = strstr(tag, name); at && at < end; at = strstr(at + 1, name)) {
        const char *quote = at + strlen(name) + strspn(at + strlen(name), "= ");
        if (strchr(" \t\r\n", at[-1]) && (*quote == '"' || *quote == '\''))
            return quote + 1;
    }
    return NULL;
}

/* `in_view_box` is the place of the number that stands in for a missing attribute. */
static int64_t svg_side(const char *tag, const char *name, int in_view_box) {
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"pt", 96 / 72.0}, {"pc", 16}};
    const char *value = svg_attribute(tag, name);
    char *end = NULL;
    double side = value ? strtod(value, &end) : 0;
    for (size_t i = 0; value && i < COUNT_OF(units); i++)
        if (strncmp(end, units[i].name, 2) == 0)
            side *= units[i].pixels;
    if (!value || side == 0 || *end == '%') {
        value = svg_attribute(tag, "viewBox");
        for (int i = 0; value && i <= in_view_box; i++, value = end + strspn(end, ", "))
            side = strtod(value, &end);
    }
    return side >= 1 ? (int64_t)ceil(fmin(side, 1e15)) : 1;
}

static bool measure_svg(const struct buffer *file, struct header *header) {
    const char *tag = strstr(as_text(file), "<svg");
    *header = (struct header){svg_side(tag, "width", 2), svg_side(tag, "height", 3), false};
    const char *end = strchr(tag, '>');
    return end && (end[-1] == '/' || strstr(end, "</svg"));
}

static bool measure_nothing(const struct buffer *file, struct header *header) {
    (void)file, (void)header;
    return true;
}

static SDL_Surface *load_anything(SDL_RWops *stream) {
    return sdl.IMG_Load_RW(stream, 0);
}

static const decoder decode_anything = load_anything, decode_gif = gif_decode;

/* In a signature, `?` stands for any byte. */
#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct image_format formats[] = {
    {"PNG", MAGIC("\x89PNG"), measure_png, NULL, READS_EXACTLY},
    {"JPEG", MAGIC("\xFF\xD8\xFF"), measure_jpeg, &sdl.IMG_LoadJPG_RW, READS_AHEAD},
    {"GIF", MAGIC("GIF8"), measure_gif, &decode_gif, READS_EXACTLY},
    {"BMP", MAGIC("BM"), measure_bmp, &sdl.IMG_LoadBMP_RW, READS_EXACTLY},
    {"ICO", MAGIC("\0\0\1\0"), measure_icon, &sdl.IMG_LoadICO_RW, READS_EXACTLY},
    {"CUR", MAGIC("\0\0\2\0"), measure_icon, &sdl.IMG_LoadCUR_RW, READS_EXACTLY},
    {"PCX", MAGIC("\x0A\x05"), measure_pcx, &sdl.IMG_LoadPCX_RW, READS_EXACTLY},
    {"TIFF", MAGIC("II*\0"), measure_tiff, &sdl.IMG_LoadTIF_RW, READS_EXACTLY},
    {"TIFF", MAGIC("MM\0*"), measure_tiff, &sdl.IMG_LoadTIF_RW, READS_EXACTLY},
    {"WebP", MAGIC("RIFF????WEBP"), measure_webp, &sdl.IMG_LoadWEBP_RW, READS_ALL},
    {"QOI", MAGIC("qoif"), measure_qoi, &decode_anything, READS_ALL},
    {"AVIF", MAGIC("????ftypavi"), measure_nothing, &decode_anything, READS_ALL},
    {"JPEG XL", MAGIC("\xFF\x0A"), measure_nothing, &decode_anything, READS_ALL},
    {"JPEG XL", MAGIC("\0\0\0\x0CJXL "), measure_nothing, &decode_anything, READS_ALL},
    {"XCF", MAGIC("gimp xcf "), measure_xcf, &sdl.IMG_LoadXCF_RW, READS_EXACTLY},
    {"LBM", MAGIC("FORM????ILBM"), measure_lbm, &sdl.IMG_LoadLBM_RW, READS_EXACTLY},
    {"LBM", MAGIC("FORM????PBM "), measure_lbm, &sdl.IMG_LoadLBM_RW, READS_EXACTLY},
    {"XPM", MAGIC("/* XPM */"), measure_xpm, &sdl.IMG_LoadXPM_RW, READS_EXACTLY},
    {"XV", MAGIC("P7 332"), measure_xv, &sdl.IMG_LoadXV_RW, READS_EXACTLY},
};

static bool has_magic(const struct buffer *file, const struct image_format *format) {
    for (size_t i = 0; i < format->magic_size; i++)
        if (i == file->size || (format->magic[i] != '?' && format->magic[i] != as_text(file)[i]))
            return false;
    return true;
}

const struct image_format *image_format_of(const struct buffer *file, const char *name) {
    static const struct image_format tga = {"TGA", MAGIC(""), measure_tga, &sdl.IMG_LoadTGA_RW,
                                            READS_EXACTLY};
    static const struct image_format pnm = {"PNM", MAGIC(""), measure_pnm, &sdl.IMG_LoadPNM_RW,
                                            READS_EXACTLY};
    static const struct image_format svg = {"SVG", MAGIC(""), measure_svg, &sdl.IMG_LoadSVG_RW,
                                            READS_ALL};
    static const struct image_format other = {"image", MAGIC(""), measure_nothing, &decode_anything,
                                              READS_ALL};

    /* A TGA can start like an icon, but its second byte is 0 or 1, unlike any other signature's. */
    const char *extension = strrchr(name, '.');
    if (extension && strcasecmp(extension, ".tga") == 0 && byte_at(file, 1) <= 1)
        return &tga;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_magic(file, &formats[i]))
            return &formats[i];
    if (byte_at(file, 0) == 'P' && byte_at(file, 1) >= '1' && byte_at(file, 1) <= '6')
        return &pnm;
    return strstr(as_text(file), "<svg") ? &svg : &other;
}
