/* Built without stdio, bzip2 leaves it to its user to say what a broken assertion does. */
#include <stdlib.h>

void bz_internal_error(int code) {
    (void)code;
    abort();
}
