/* One HTTP request for the bytes that a transfer lacks. */
#pragma once

#include "fetch/transfer.h"

enum reply_kind {
    REPLY_WHOLE,       /* the server has nothing more to give */
    REPLY_PIECE,       /* it sent all that it promised, but that stops short of the file's end */
    REPLY_UNSURE,      /* it gave no length, so its end looks just like a broken connection */
    REPLY_INTERRUPTED, /* another try may do better */
    REPLY_FAILED,
};

struct reply {
    enum reply_kind kind;
    bool was_decoded;   /* from a content coding, such as gzip */
    double retry_after; /* how many seconds the server asks to be left alone */
};

/* Adds what arrives to the transfer's part. If the reply is not whole, the transfer says why. */
struct reply request_rest(struct transfer *transfer);
