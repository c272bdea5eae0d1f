/* Windows converts by way of UTF-16, and knows encodings by the numbers of their code pages. */
#include "os/convert.h"

#include "os/windows/native.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    UTF16_LE = 1200,
    UTF16_BE = 1201,
    UTF32_LE = 12000,
    UTF32_BE = 12001,
    ISO_8859_0 = 28590,
};

/* Those whose names do not hold their numbers. Names are in lower case, without punctuation. */
static const struct {
    const char *name;
    UINT page;
} PAGES[] = {
    {"utf16le", UTF16_LE}, {"utf16be", UTF16_BE}, {"utf32le", UTF32_LE}, {"utf32be", UTF32_BE},
    {"latin1", 28591},     {"latin2", 28592},     {"latin9", 28605},     {"koi8r", 20866},
    {"koi8u", 21866},      {"macintosh", 10000},  {"tis620", 874},       {"shiftjis", 932},
    {"sjis", 932},         {"windows31j", 932},   {"eucjp", 20932},      {"gb2312", 936},
    {"gbk", 936},          {"gb18030", 54936},    {"euckr", 949},        {"big5", 950},
};

/* 0 if there is none. */
static UINT code_page_of(const char *encoding) {
    char name[32] = "";
    for (size_t length = 0; *encoding && length < sizeof name - 1; encoding++)
        if (isalnum((unsigned char)*encoding))
            name[length++] = (char)tolower((unsigned char)*encoding);
    for (size_t i = 0; i < sizeof PAGES / sizeof *PAGES; i++)
        if (strcmp(name, PAGES[i].name) == 0)
            return PAGES[i].page;
    UINT page = 0;
    if (sscanf(name, "iso8859%2u", &page) == 1)
        page += ISO_8859_0;
    else if (sscanf(name, "windows%5u", &page) != 1 && sscanf(name, "cp%5u", &page) != 1)
        (void)sscanf(name, "ibm%5u", &page);
    return IsValidCodePage(page) ? page : 0;
}

/* Each of these two fills `wide` for as long as the bytes are in the encoding, and returns how
 * many of them that was. */
static int widen_unicode(UINT page, const uint8_t *bytes, int size, wchar_t *wide, int *count) {
    int width = page == UTF16_LE || page == UTF16_BE ? 2 : 4, at = 0;
    bool is_big = page == UTF16_BE || page == UTF32_BE;
    for (; size - at >= width; at += width) {
        uint32_t unit = 0;
        for (int i = 0; i < width; i++)
            unit = unit << 8 | bytes[at + (is_big ? i : width - 1 - i)];
        if (width == 4 && (unit > 0x10ffff || IS_HIGH_SURROGATE(unit) || IS_LOW_SURROGATE(unit)))
            break;
        if (unit > 0xffff)
            wide[(*count)++] = (wchar_t)(0xd800 + ((unit - 0x10000) >> 10));
        wide[(*count)++] = (wchar_t)(unit > 0xffff ? 0xdc00 + (unit & 0x3ff) : unit);
    }
    return at;
}

/* Line by line, so that a failure can be placed. No code page has a line feed inside a character.
 */
static int widen_page(UINT page, const uint8_t *bytes, int size, wchar_t *wide, int *count) {
    int at = 0;
    while (at < size) {
        const uint8_t *end = memchr(bytes + at, '\n', (size_t)(size - at));
        int length = end ? (int)(end + 1 - bytes) - at : size - at;
        int made = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)bytes + at, length,
                                       wide + *count, size - *count);
        if (made == 0)
            break;
        *count += made;
        at += length;
    }
    return at;
}

/* How many come before the first half of a pair that stands alone, or before a control of the
 * kind that Windows makes of the bytes that a code page of its own leaves undefined. */
static int count_valid(const wchar_t *wide, int count, bool refuses_controls) {
    for (int at = 0; at < count; at++) {
        if (at + 1 < count && IS_SURROGATE_PAIR(wide[at], wide[at + 1]))
            at++;
        else if (IS_HIGH_SURROGATE(wide[at]) || IS_LOW_SURROGATE(wide[at]) ||
                 (refuses_controls && wide[at] >= 0x80 && wide[at] <= 0x9f))
            return at;
    }
    return count;
}

bool convert_to_utf8(const char *encoding, const void *bytes, size_t size, char *utf8,
                     size_t *length) {
    UINT page = code_page_of(encoding);
    if (page == 0)
        return fail_as(EINVAL);
    wchar_t *wide = size < INT_MAX / MOST_UTF8_PER_BYTE ? malloc((size + 1) * sizeof *wide) : NULL;
    if (!wide)
        return fail_as(ENOMEM);
    bool is_unicode = page == UTF16_LE || page == UTF16_BE || page == UTF32_LE || page == UTF32_BE;
    int count = 0;
    int taken = (is_unicode ? widen_unicode : widen_page)(page, bytes, (int)size, wide, &count);
    int valid = count_valid(wide, count, page >= 1250 && page <= 1258);
    *length = (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, valid, utf8,
                                          (int)size * MOST_UTF8_PER_BYTE, NULL, NULL);
    free(wide);
    return ((size_t)taken == size && valid == count) || fail_as(EILSEQ);
}
