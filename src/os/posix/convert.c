#include "os/convert.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>

bool convert_to_utf8(const char *encoding, const void *bytes, size_t size, char *utf8,
                     size_t *length) {
    errno = 0;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        errno = errno == ENOMEM ? ENOMEM : EINVAL;
        return false;
    }
    char *from = (char *)bytes, *to = utf8;
    size_t room = size * MOST_UTF8_PER_BYTE;
    iconv(converter, &from, &size, &to, &room);
    iconv_close(converter);
    *length = (size_t)(to - utf8);
    errno = EILSEQ;
    return size == 0;
}
