#include "vfs/solid/layout.h"

#include <physfs.h>
#include <stdlib.h>
#include <string.h>

enum {
    START_BYTES = 32, /* places in the archive count from after these */
    LARGEST_HEADER = 64 << 20,
    LONGEST_NAME = 4096,
};

enum record {
    END = 0x00,
    HEADER = 0x01,
    MAIN_STREAMS = 0x04,
    FILES = 0x05,
    PACK_INFO = 0x06,
    UNPACK_INFO = 0x07,
    SUBSTREAMS = 0x08,
    SIZES = 0x09,
    CRCS = 0x0A,
    FOLDERS = 0x0B,
    UNPACK_SIZES = 0x0C,
    FILE_COUNTS = 0x0D,
    EMPTY_FILES = 0x0E,
    NAMES = 0x11,
    PACKED_HEADER = 0x17,
};

/* ---- Numbers and lists ---- */

/* Each leading 1 of the first byte announces one more byte, and the rest of it is the top part. */
static uint64_t take_size(struct cursor *from) {
    uint64_t first = take_number(from, 1);
    int more = 0;
    while (more < 8 && (first << more & 0x80))
        more++;
    uint64_t low = take_number(from, more);
    return more < 8 ? (first & (0x7FU >> more)) << (8 * more) | low : low;
}

/* Of things that each take at least a byte of what follows, which bounds loops and memory. */
static size_t take_count(struct cursor *from) {
    uint64_t count = take_size(from);
    from->ran_out |= count > from->left;
    return from->ran_out ? 0 : (size_t)count;
}

static struct cursor take_part(struct cursor *from) {
    size_t size = take_count(from);
    return (struct cursor){.at = take_bytes(from, size), .left = size};
}

/* Takes the next byte only if it is that one. */
static bool take_if(struct cursor *from, enum record record) {
    return from->left > 0 && *from->at == record && take_bytes(from, 1);
}

static bool bit_at(struct cursor bits, size_t index) {
    return index / 8 < bits.left && (bits.at[index / 8] << index % 8 & 0x80);
}

/* A list of CRCs begins by saying which of its items have one. Zero is a list without any. */
struct crc_list {
    bool has_all;
    struct cursor bits;
};

static struct crc_list take_crc_list(struct cursor *from, size_t count) {
    struct crc_list list = {0};
    if (!take_if(from, CRCS))
        return list;
    list.has_all = take_number(from, 1) != 0;
    if (!list.has_all && (list.bits.at = take_bytes(from, (count + 7) / 8)))
        list.bits.left = (count + 7) / 8;
    return list;
}

/* False if that item has none. */
static bool take_crc(struct cursor *from, struct crc_list list, size_t index, uint32_t *crc) {
    bool has_crc = list.has_all || bit_at(list.bits, index);
    *crc = has_crc ? (uint32_t)take_number(from, 4) : 0;
    return has_crc;
}

/* ---- Blocks ---- */

/* The packed streams lie back to back, and each block takes the next few. */
struct packed_streams {
    uint64_t start;
    struct cursor sizes;
};

static bool take_packed_streams(struct cursor *from, struct packed_streams *packed) {
    if (!take_if(from, PACK_INFO))
        return false;
    packed->start = START_BYTES + take_size(from);
    size_t count = take_count(from);
    if (!take_if(from, SIZES))
        return false;
    packed->sizes = *from;
    for (size_t i = 0; i < count; i++)
        take_size(from);
    struct crc_list crcs = take_crc_list(from, count);
    for (size_t i = 0; i < count; i++)
        take_crc(from, crcs, i, &(uint32_t){0});
    return take_if(from, END);
}

/* Returns how many inputs it has. */
static size_t take_coder(struct cursor *from, struct coder *coder) {
    enum {
        METHOD_BYTES = 0x0F,
        HAS_MANY_STREAMS = 0x10,
        HAS_PROPERTIES = 0x20,
    };
    uint64_t flags = take_number(from, 1);
    *coder = (struct coder){0};
    for (uint64_t i = 0; i < (flags & METHOD_BYTES); i++)
        coder->method = coder->method << 8 | take_number(from, 1);
    size_t inputs = 1;
    if (flags & HAS_MANY_STREAMS) {
        inputs = take_count(from);
        from->ran_out |= take_size(from) != 1; /* its outputs */
    }
    if (flags & HAS_PROPERTIES)
        coder->properties = take_part(from);
    return inputs;
}

/* Returns how many coders it has, of any kind. */
static size_t take_block(struct cursor *from, struct packed_streams *packed, struct block *block) {
    size_t coders = take_count(from), inputs = 0;
    for (size_t i = 0; i < coders; i++)
        inputs += take_coder(from, &block->coders[i % MOST_CODERS]);
    bool is_chain = coders <= MOST_CODERS && inputs == coders;
    for (size_t i = 1; i < coders; i++) {
        uint64_t input = take_size(from), output = take_size(from);
        is_chain &= input == i && output == i - 1;
    }
    block->coder_count = is_chain ? coders : 0;
    block->file_count = 1;
    block->packed_start = packed->start;
    /* An input that no coder feeds is a packed stream. If there are several, each has an index. */
    for (size_t i = coders; i <= inputs && !from->ran_out; i++) {
        block->packed_size = take_size(&packed->sizes);
        packed->start += block->packed_size;
        if (inputs > coders)
            take_size(from);
    }
    return coders;
}

static bool take_blocks(struct cursor *from, struct layout *layout) {
    struct packed_streams packed;
    if (!take_packed_streams(from, &packed) || !take_if(from, UNPACK_INFO) ||
        !take_if(from, FOLDERS))
        return false;
    size_t count = take_count(from);
    layout->blocks = calloc(count + 1, sizeof *layout->blocks);
    if (!layout->blocks || take_number(from, 1) != 0) /* which would put them elsewhere */
        return false;
    layout->block_count = count;
    size_t *coders = calloc(count + 1, sizeof *coders);
    for (size_t i = 0; coders && i < count; i++)
        coders[i] = take_block(from, &packed, &layout->blocks[i]);
    bool ok = coders && take_if(from, UNPACK_SIZES);
    for (size_t i = 0; ok && i < count; i++)
        for (size_t coder = 0; coder < coders[i]; coder++)
            layout->blocks[i].size = take_size(from);
    free(coders);
    struct crc_list crcs = take_crc_list(from, count);
    for (size_t i = 0; i < count; i++)
        layout->blocks[i].has_crc = take_crc(from, crcs, i, &(uint32_t){0});
    return ok && take_if(from, END);
}

/* ---- Files ---- */

static bool count_files(struct cursor *from, struct layout *layout) {
    bool has_counts = take_if(from, FILE_COUNTS);
    size_t total = 0;
    for (size_t i = 0; i < layout->block_count && total <= from->left; i++) {
        layout->blocks[i].file_count = has_counts ? take_count(from) : 1;
        total += layout->blocks[i].file_count;
    }
    layout->files = total <= from->left ? calloc(total + 1, sizeof *layout->files) : NULL;
    layout->file_count = layout->files ? total : 0;
    return layout->files != NULL;
}

/* The last file of a block has what is left of it. */
static void take_file_sizes(struct cursor *from, struct layout *layout) {
    struct solid_file *file = layout->files;
    take_if(from, SIZES);
    for (size_t i = 0; i < layout->block_count; i++) {
        uint64_t offset = 0;
        for (size_t left = layout->blocks[i].file_count; left > 0; left--) {
            uint64_t size = left > 1 ? take_size(from) : layout->blocks[i].size - offset;
            *file++ = (struct solid_file){.block = i, .offset = offset, .size = size};
            offset += size;
        }
    }
}

/* The list leaves out a file that is a whole block with a CRC. */
static bool is_in_crc_list(const struct layout *layout, const struct solid_file *file) {
    const struct block *block = &layout->blocks[file->block];
    return block->file_count > 1 || !block->has_crc;
}

static bool take_files(struct cursor *from, struct layout *layout) {
    if (!take_if(from, SUBSTREAMS) || !count_files(from, layout))
        return false;
    take_file_sizes(from, layout);
    struct solid_file *end = layout->files + layout->file_count;
    size_t count = 0, index = 0;
    for (const struct solid_file *file = layout->files; file < end; file++)
        count += is_in_crc_list(layout, file);
    struct crc_list crcs = take_crc_list(from, count);
    for (struct solid_file *file = layout->files; file < end; file++)
        file->has_crc = is_in_crc_list(layout, file) && take_crc(from, crcs, index++, &file->crc);
    return take_if(from, END);
}

/* PhysFS converts it, so that it is the name under which PhysFS lists the file. */
static bool take_name(struct cursor *from, char *name, size_t capacity) {
    PHYSFS_uint16 wide[LONGEST_NAME];
    for (size_t i = 0; i < LONGEST_NAME; i++) {
        wide[i] = (PHYSFS_uint16)take_number(from, 2);
        if (wide[i] == 0) {
            PHYSFS_utf8FromUtf16(wide, name, capacity);
            return !from->ran_out;
        }
    }
    return false;
}

/* Refuses a second entry of one name, and so leaves the choice between them to PhysFS. */
static bool name_file(struct layout *layout, struct solid_file *file, const char *name) {
    char *key = layout_find(layout, name) ? NULL : string_copy(name, strlen(name));
    if (key && map_add(&layout->by_name, &file->by_name, key, strlen(key)))
        return true;
    free(key);
    return false;
}

/* The entries that are not empty are the files of the blocks, in order. */
static bool take_names(struct cursor *from, struct layout *layout) {
    if (!take_if(from, FILES))
        return false;
    size_t entries = take_count(from), named = 0;
    struct cursor empty = {0}, names = {0};
    for (uint64_t record; (record = take_size(from)) != END;) {
        struct cursor part = take_part(from);
        if (record == EMPTY_FILES)
            empty = part;
        else if (record == NAMES)
            names = part;
    }
    bool ok = !from->ran_out && take_number(&names, 1) == 0; /* else they are elsewhere */
    for (size_t i = 0; ok && i < entries; i++) {
        char name[3 * LONGEST_NAME];
        ok = take_name(&names, name, sizeof name) &&
             (bit_at(empty, i) ||
              (named < layout->file_count && name_file(layout, &layout->files[named++], name)));
    }
    return ok && named == layout->file_count;
}

/* ---- The header ---- */

static bool add_to_text(void *text, const uint8_t *bytes, size_t count) {
    text_add_bytes(text, (const char *)bytes, count);
    return text_string(text) != NULL;
}

static struct cursor cursor_over(const struct text *text) {
    return (struct cursor){.at = (const uint8_t *)text->chars, .left = text->length};
}

static bool read_header(struct text *header, struct slice archive) {
    uint8_t bytes[4096];
    archive.position = 0;
    if (slice_read(&archive, bytes, START_BYTES) != START_BYTES ||
        memcmp(bytes, "7z\xBC\xAF\x27\x1C", 6) != 0)
        return false;
    archive.position = START_BYTES + little_endian(bytes + 12, 8);
    uint64_t left = little_endian(bytes + 20, 8);
    while (left > 0 && left <= LARGEST_HEADER) {
        int64_t got = slice_read(&archive, bytes, left < sizeof bytes ? left : sizeof bytes);
        if (got <= 0 || !add_to_text(header, bytes, (size_t)got))
            return false;
        left -= (uint64_t)got;
    }
    return left == 0;
}

/* Most headers only describe a block that holds the real one. */
static bool unpack_header(struct text *header, struct slice archive) {
    struct cursor from = cursor_over(header);
    if (!take_if(&from, PACKED_HEADER))
        return true;
    struct layout outer = {.header = *header};
    *header = (struct text){0};
    bool ok = take_blocks(&from, &outer) && outer.blocks[0].size <= LARGEST_HEADER &&
              block_unpack(&outer.blocks[0], archive, add_to_text, header);
    layout_clear(&outer);
    return ok;
}

bool layout_read(struct layout *layout, struct slice archive) {
    if (!read_header(&layout->header, archive) || !unpack_header(&layout->header, archive))
        return false;
    struct cursor from = cursor_over(&layout->header);
    return take_if(&from, HEADER) && take_if(&from, MAIN_STREAMS) && take_blocks(&from, layout) &&
           take_files(&from, layout) && take_if(&from, END) && take_names(&from, layout);
}

static void free_name(struct map_entry *entry) {
    free((char *)entry->key);
}

void layout_clear(struct layout *layout) {
    map_clear(&layout->by_name, free_name);
    free(layout->files);
    free(layout->blocks);
    text_clear(&layout->header);
    *layout = (struct layout){0};
}

const struct solid_file *layout_find(const struct layout *layout, const char *name) {
    return (const struct solid_file *)map_find(&layout->by_name, name, strlen(name));
}
