/* What a reply's header fields say about the bytes that follow them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is a reply of which nothing has come yet. */
struct head {
    bool is_complete;
    bool is_coded; /* it has a Content-Encoding, such as gzip */

    /* From Content-Range: the file's bytes from `start` up to `end`. Zero if that is not given. */
    int64_t start, end;
    int64_t total; /* likewise */
};

/* Takes in one line. A status line begins anew, as after a redirect. */
void head_add_line(struct head *head, const char *line, size_t length);
