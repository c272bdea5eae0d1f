#include "types/document/xml_prolog.h"

#include "types/document/encoding.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SPACE " \t\r\n"

struct declaration {
    char *start, *end; /* equal if there is none */
};

/* It belongs at the very start, but is often found after a blank line or a licence. */
static struct declaration find_declaration(const struct buffer *bytes) {
    char *at = (char *)bytes->bytes;
    while (strncmp(at += strspn(at, SPACE), "<!--", 4) == 0 && strstr(at + 4, "-->"))
        at = strstr(at + 4, "-->") + 3;
    char *end = strncmp(at, "<?xml", 5) == 0 && strspn(at + 5, SPACE) ? strstr(at, "?>") : NULL;
    return (struct declaration){at, end ? end + 2 : at};
}

/* What the file is in if it turns out not to be Unicode, or NULL. Editors leave "UTF-8" standing
 * when they save in a code page, and what calls itself Latin-1 often has that code page's quotation
 * marks. */
static const char *declared_encoding(const struct buffer *bytes, char *declared, size_t capacity) {
    struct declaration declaration = find_declaration(bytes);
    const char *at =
        declaration.start < declaration.end ? strstr(declaration.start, "encoding") : NULL;
    if (!at || at > declaration.end)
        return NULL;
    at += strlen("encoding");
    at += strspn(at, SPACE "=\"'");
    (void)snprintf(declared, capacity, "%.*s", (int)strcspn(at, "\"'/?"), at);
    bool says_nothing = !*declared || strncasecmp(declared, "UTF", 3) == 0 ||
                        strcasecmp(declared, "US-ASCII") == 0 ||
                        strcasecmp(declared, "ISO-8859-1") == 0;
    return says_nothing ? NULL : declared;
}

bool xml_prolog_tidy(struct buffer *bytes, const char *name, struct error *remark,
                     struct error *error) {
    char declared[40];
    if (!encoding_to_utf8(bytes, declared_encoding(bytes, declared, sizeof declared), name, remark,
                          error))
        return false;
    if (bytes->size == 0)
        return fail(error, ERROR_INVALID, "%s: the file is empty", name);
    struct declaration declaration = find_declaration(bytes);
    for (char *at = declaration.start; at < declaration.end; at++)
        if (*at != '\n')
            *at = ' ';
    return true;
}
