#include "types/document/encoding.h"

#include "base/array.h"
#include "os/convert.h"

#include <errno.h>
#include <string.h>

size_t line_at(const uint8_t *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool starts_with(const struct buffer *bytes, const char *mark, size_t size) {
    return bytes->size >= size && memcmp(bytes->bytes, mark, size) == 0;
}

static void set_size(struct buffer *bytes, size_t size) {
    bytes->size = size;
    bytes->bytes[size] = '\0';
}

/* UTF-16 or UTF-32, by its mark, or else by the zero in a first character that is ASCII. */
static const char *wide_encoding(const struct buffer *bytes) {
    static const struct {
        const char *mark, *name;
        size_t size;
    } marks[] = {
        {"\xFF\xFE\0\0", "UTF-32LE", 4},
        {"\0\0\xFE\xFF", "UTF-32BE", 4},
        {"\xFF\xFE", "UTF-16LE", 2},
        {"\xFE\xFF", "UTF-16BE", 2},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(bytes, marks[i].mark, marks[i].size))
            return marks[i].name;
    if (bytes->size < 2 || bytes->size % 2 || !bytes->bytes[0] == !bytes->bytes[1])
        return NULL;
    return bytes->bytes[0] ? "UTF-16LE" : "UTF-16BE";
}

static bool fail_in(const char *encoding, const uint8_t *text, size_t offset, const char *name,
                    struct error *error) {
    return fail(error, ERROR_INVALID, "%s:%zu: this is not %s text; save the file as UTF-8", name,
                line_at(text, offset), encoding);
}

static bool convert(struct buffer *bytes, const char *encoding, const char *name,
                    struct error *error) {
    struct buffer utf8;
    if (bytes->size > SIZE_MAX / MOST_UTF8_PER_BYTE ||
        !buffer_take(&utf8, bytes->pool, bytes->size * MOST_UTF8_PER_BYTE))
        return fail_out_of_memory(error);
    size_t length = 0;
    bool ok = convert_to_utf8(encoding, bytes->bytes, bytes->size, (char *)utf8.bytes, &length);
    int cause = errno;
    set_size(&utf8, length);
    buffer_release(bytes);
    *bytes = utf8;
    if (!ok && cause == EINVAL)
        return fail(error, ERROR_INVALID,
                    "%s: the encoding '%s' is unknown; save the file as UTF-8", name, encoding);
    return ok || (cause == ENOMEM ? fail_out_of_memory(error)
                                  : fail_in(encoding, utf8.bytes, length, name, error));
}

/* Without a declaration, the first character beyond ASCII decides. A file that starts as UTF-8 and
 * then is not has been damaged, and reading it as anything else would garble it. */
static bool convert_unless_utf8(struct buffer *bytes, const char *declared, const char *name,
                                struct error *remark, struct error *error) {
    size_t valid = utf8_valid_length(bytes->bytes, bytes->size);
    if (valid == bytes->size)
        return true;
    if (declared)
        return convert(bytes, declared, name, error);
    for (size_t at = 0; at < valid; at++)
        if (bytes->bytes[at] >= 0x80)
            return fail_in("UTF-8", bytes->bytes, valid, name, error);
    if (remark)
        fail(remark, ERROR_INVALID, "%s: this is not UTF-8, and is read as Windows-1252", name);
    return convert(bytes, "WINDOWS-1252", name, error);
}

static void drop_mark_and_returns(struct buffer *text) {
    size_t from = starts_with(text, "\xEF\xBB\xBF", 3) ? 3 : 0, to = 0;
    if (!from && !memchr(text->bytes, '\r', text->size))
        return;
    for (; from < text->size; from++) {
        if (text->bytes[from] != '\r')
            text->bytes[to++] = text->bytes[from];
        else if (text->bytes[from + 1] != '\n')
            text->bytes[to++] = '\n';
    }
    set_size(text, to);
}

bool encoding_to_utf8(struct buffer *bytes, const char *declared, const char *name,
                      struct error *remark, struct error *error) {
    const char *wide = wide_encoding(bytes);
    if (wide ? !convert(bytes, wide, name, error)
             : !convert_unless_utf8(bytes, declared, name, remark, error))
        return false;
    drop_mark_and_returns(bytes);
    return true;
}
