#include "fetch/transfer.h"

#include "fetch/request.h"
#include "os/clock.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static const double nap_seconds = 0.02;

bool transfer_fail(struct transfer *transfer, const char *code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(transfer->message, sizeof transfer->message, format, values);
    va_end(values);
    transfer->code = code;
    return false;
}

bool transfer_fail_to_store(struct transfer *transfer) {
    return transfer_fail(transfer, "io", "cannot write %s: %s", transfer->store.part_path,
                         os_describe(errno));
}

bool transfer_rest(struct transfer *transfer, double seconds) {
    for (double end = clock_seconds() + seconds; !transfer->stop && clock_seconds() < end;)
        clock_nap(nap_seconds);
    return !transfer->stop || transfer_fail(transfer, "cancelled", "it was cancelled");
}

/* What else than the server's file may be to blame for a wrong hash. */
struct suspects {
    bool joining;  /* the part is made of pieces, and an earlier one may be bad */
    bool decoding; /* servers give a wrong coding, or one that belongs to the file, as of a .tar.gz
                    */
};

/* Asks until the part has the wanted hash, or the server has no more. A reply without a length is
 * taken to be cut short, unless the one before it ended at the same place. */
static bool fill(struct transfer *transfer, struct suspects *suspects) {
    struct store *store = &transfer->store;
    const struct patience *patience = &transfer->patience;
    int64_t furthest = store->size, unsure_end = -1;
    int in_a_row = 0, in_all = 0;
    while (!store_has_wanted(store)) {
        suspects->joining = store->size > 0;
        transfer->received = store->size;
        struct reply reply = request_rest(transfer);
        suspects->decoding = suspects->decoding || reply.was_decoded;
        if (reply.kind == REPLY_WHOLE || store_has_wanted(store) ||
            (reply.kind == REPLY_UNSURE && store->size == unsure_end && store->size > 0))
            return true;
        unsure_end = reply.kind == REPLY_UNSURE ? store->size : -1;
        if (store->size > furthest) {
            furthest = store->size;
            in_a_row = 0;
            if (reply.kind == REPLY_PIECE)
                continue;
        }
        if (reply.kind == REPLY_FAILED || ++in_a_row >= patience->in_a_row ||
            ++in_all >= patience->in_all)
            return false;
        double pause = patience->pause * (1 << (in_a_row - 1));
        if (!transfer_rest(transfer, pause > reply.retry_after ? pause : reply.retry_after))
            return false;
    }
    return true;
}

/* After a wrong hash the file gets one more chance for each suspect. */
static bool download(struct transfer *transfer) {
    struct store *store = &transfer->store;
    char hash[HASH_DIGITS + 1];
    for (bool has_blamed_joining = false;;) {
        struct suspects suspects = {0};
        if (!fill(transfer, &suspects))
            return false;
        if (store_has_wanted(store))
            return store_finish(store) || transfer_fail_to_store(transfer);
        store_spell_hash(store, hash);
        if (!store_start_over(store))
            return transfer_fail_to_store(transfer);
        if (suspects.decoding)
            transfer->keeps_coding = true;
        else if (suspects.joining && !has_blamed_joining)
            has_blamed_joining = true;
        else
            return transfer_fail(transfer, "invalid", "its SHA-256 is %s, not %s", hash,
                                 store->wanted);
    }
}

/* Another download of the same file, in any process, is waited for. */
static bool obtain(struct transfer *transfer) {
    while (!store_is_finished(&transfer->store)) {
        if (store_open_part(&transfer->store))
            return download(transfer);
        if (errno != EBUSY)
            return transfer_fail_to_store(transfer);
        if (!transfer_rest(transfer, nap_seconds))
            return false;
    }
    return true;
}

void transfer_run(void *argument) {
    struct transfer *transfer = argument;
    if (obtain(transfer)) {
        transfer->code = NULL;
        transfer->total = transfer->received = transfer->store.size;
    }
    store_close(&transfer->store);
    transfer->is_done = true;
}
