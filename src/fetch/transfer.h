/* Brings one file into a cache, on a thread of its own. It shares only src/os with the core. */
#pragma once

#include "fetch/store.h"
#include "os/system.h"

struct patience {
    double timeout; /* seconds without a byte */
    double pause;   /* seconds before the first retry; it doubles with each in a row */
    int in_a_row;   /* tries that may fail without getting further */
    int in_all;
};

struct transfer {
    /* Set before it runs. */
    const char *url;
    const char *authorities; /* a file of certificates to trust; NULL for libcurl's own */
    struct patience patience;
    struct store store;

    /* Its thread's. */
    bool keeps_coding; /* a reply's Content-Encoding is not to be undone */

    /* Any thread may use these. */
    atomic_bool stop, is_done;
    _Atomic int64_t received, total; /* the total is 0 until it is known */

    /* To be read once it is done. */
    const char *code; /* one of the manager's; NULL for success */
    char message[LONGEST_PATH + 256];
};

/* A thread's function; its argument is the transfer. */
void transfer_run(void *argument);

/* Sets the outcome, and returns false. */
bool transfer_fail(struct transfer *transfer, const char *code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Sleeps. Fails if the transfer is stopped meanwhile. */
bool transfer_rest(struct transfer *transfer, double seconds);

/* Fails with errno, as a fault of the cache. */
bool transfer_fail_to_store(struct transfer *transfer);
