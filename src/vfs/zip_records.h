/* The records of a zip, after PKWARE's APPNOTE.TXT. Sizes are of their fixed parts. */
#pragma once

#define LOCAL_SIGNATURE "PK\3\4"
#define CENTRAL_SIGNATURE "PK\1\2"
#define END64_SIGNATURE "PK\6\6"
#define LOCATOR_SIGNATURE "PK\6\7"
#define END_SIGNATURE "PK\5\6"

enum {
    SIGNATURE_SIZE = 4,
    LOCAL_SIZE = 30,
    CENTRAL_SIZE = 46,

    /* These end a zip, in this order. The first two are Zip64's. */
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    END_SIZE = 22,
    LONGEST_COMMENT = 65535,

    ZIP64_EXTRA = 1, /* the extra field that holds the numbers too large for their places */
    UNICODE_PATH_EXTRA = 0x7075, /* Info-ZIP's, with the name in UTF-8 */

    FLAG_ENCRYPTED = 1,
    MADE_ON_UNIX = 3 << 8,

    METHOD_STORE = 0,
    METHOD_DEFLATE = 8,
    METHOD_BZIP2 = 12,
    BEST_DEFLATE_RATIO = 1032,
};
