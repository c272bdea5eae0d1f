#include "fetch/head.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 127 /* of those that matter here */
};

/* What follows `start`, in any case, and the spaces after it. NULL if `text` begins otherwise. */
static const char *after(const char *text, const char *start) {
    if (!text || !curl_strnequal(text, start, strlen(start)))
        return NULL;
    text += strlen(start);
    return text + strspn(text, " \t");
}

/* Gives what follows the digits. NULL if there are none, or too many. */
static const char *take_number(const char *text, int64_t *number) {
    if (!text || *text < '0' || *text > '9')
        return NULL;
    char *rest = NULL;
    *number = strtoll(text, &rest, 10);
    return *number < INT64_MAX ? rest : NULL;
}

/* "bytes 100-199/1000", with a star for a total that the server does not know. */
static void read_range(struct head *head, const char *value) {
    int64_t first = 0, last = 0, total = 0;
    const char *rest = take_number(after(value, "bytes"), &first);
    rest = after(take_number(after(rest, "-"), &last), "/");
    if (!rest || last < first)
        return;
    head->start = first;
    head->end = last + 1;
    head->total = take_number(rest, &total) && total > last ? total : 0;
}

void head_add_line(struct head *head, const char *line, size_t length) {
    char text[LONGEST_LINE + 1] = "";
    memcpy(text, line, length < LONGEST_LINE ? length : LONGEST_LINE);
    text[strcspn(text, "\r\n")] = '\0';
    const char *coding = after(text, "Content-Encoding:");
    if (after(text, "HTTP/"))
        *head = (struct head){0};
    else if (!*text)
        head->is_complete = true;
    else if (coding)
        head->is_coded = head->is_coded || (*coding && !after(coding, "identity"));
    else
        read_range(head, after(text, "Content-Range:"));
}
