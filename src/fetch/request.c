#include "fetch/request.h"

#include "fetch/head.h"
#include "os/clock.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_REDIRECTS = 10,
    LONGEST_RETRY_AFTER = 120, /* in seconds; to wait for more would look like a hang */
    POLL_MILLISECONDS = 20,    /* how soon a stop is noticed */
};

enum {
    HTTP_OK = 200,
    HTTP_BY_PROXY = 203,
    HTTP_PARTIAL = 206,
    HTTP_REDIRECTS = 300,
    HTTP_CLIENT_ERRORS = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMEOUT = 408,
    HTTP_GONE = 410,
    HTTP_BAD_RANGE = 416,
    HTTP_TOO_MANY = 429,
    HTTP_SERVER_ERRORS = 500,
};

struct request {
    struct transfer *transfer;
    CURL *curl;
    struct curl_slist *fields;
    struct head head;
    bool asks_for_range, has_body;
    int64_t overlap;  /* how many of the bytes to come the part has already */
    bool was_stopped; /* by a callback, which has told the transfer why */
    enum reply_kind stopped_as;
    double last_news;
    char error[CURL_ERROR_SIZE];
};

static long status_of(const struct request *request) {
    long status = 0;
    curl_easy_getinfo(request->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* Negative if the reply gives none. */
static int64_t length_of(const struct request *request) {
    curl_off_t length = -1;
    curl_easy_getinfo(request->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    return length;
}

/* In seconds, whether the server gave those or a date. */
static double retry_after(const struct request *request) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(request->curl, CURLINFO_RETRY_AFTER, &seconds);
    return seconds > 0 ? (double)seconds : 0;
}

static bool is_success(long status) {
    return status == HTTP_OK || status == HTTP_BY_PROXY || status == HTTP_PARTIAL;
}

static bool is_decoded(const struct request *request) {
    return request->head.is_coded && !request->transfer->keeps_coding;
}

/* Returns false. */
static bool stop_as(struct request *request, enum reply_kind kind) {
    request->was_stopped = true;
    request->stopped_as = kind;
    return false;
}

static bool stop_for_store(struct request *request) {
    transfer_fail_to_store(request->transfer);
    return stop_as(request, REPLY_FAILED);
}

/* Fails if the server asks for a longer wait than we have patience for. */
static bool check_retry_after(const struct request *request) {
    return retry_after(request) <= LONGEST_RETRY_AFTER ||
           transfer_fail(request->transfer, "io",
                         "the server answered %ld, and asks to try again in %.0f s",
                         status_of(request), retry_after(request));
}

/* libcurl follows a redirect as soon as this returns, so one that asks for a wait gets it here. */
static size_t receive_head(char *line, size_t size, size_t count, void *context) {
    struct request *request = context;
    if (request->has_body) /* a trailer */
        return size * count;
    head_add_line(&request->head, line, size * count);
    long status = status_of(request);
    if (request->head.is_complete && status >= HTTP_REDIRECTS && status < HTTP_CLIENT_ERRORS) {
        if (!check_retry_after(request) || !transfer_rest(request->transfer, retry_after(request)))
            return stop_as(request, REPLY_FAILED);
        request->last_news = clock_seconds();
    }
    return size * count;
}

/* A server may ignore the range, or send another than was asked for. One that leaves a gap is of no
 * use, and nor is a range of coded bytes, so the next request asks for the whole file. */
static bool begin_body(struct request *request) {
    struct transfer *transfer = request->transfer;
    struct store *store = &transfer->store;
    struct head *head = &request->head;
    request->has_body = true;
    if (status_of(request) != HTTP_PARTIAL)
        head->start = head->end = head->total = 0;
    else if (head->end == 0)
        head->start = store->size;
    bool fits = head->start == 0 || (head->start <= store->size && !is_decoded(request));
    if ((head->start == 0 || !fits) && !store_start_over(store))
        return stop_for_store(request);
    if (!fits) {
        transfer_fail(transfer, "io", "the server sent a range that cannot be joined to the rest");
        return stop_as(request, REPLY_INTERRUPTED);
    }
    request->overlap = store->size - head->start;
    int64_t length = length_of(request);
    if (head->end == 0 && length >= 0 && length <= INT64_MAX - head->start)
        head->total = head->start + length;
    transfer->received = store->size;
    transfer->total = is_decoded(request) ? 0 : head->total;
    return true;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    struct request *request = context;
    struct transfer *transfer = request->transfer;
    size_t length = size * count;
    if (!is_success(status_of(request)) || !(request->has_body || begin_body(request)))
        return 0;
    size_t known = request->overlap < (int64_t)length ? (size_t)request->overlap : length;
    request->overlap -= (int64_t)known;
    if (!store_add(&transfer->store, bytes + known, length - known))
        return stop_for_store(request);
    transfer->received = transfer->store.size;
    request->last_news = clock_seconds();
    return length;
}

static CURLcode allow_only_http(CURL *curl) {
#if LIBCURL_VERSION_NUM >= 0x075500
    CURLcode code = curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    return code ? code : curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
#else
    long protocols = CURLPROTO_HTTP | CURLPROTO_HTTPS;
    CURLcode code = curl_easy_setopt(curl, CURLOPT_PROTOCOLS, protocols);
    return code ? code : curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS, protocols);
#endif
}

/* The hash is of the file's very bytes, and ranges count those, so nobody is to recode them. */
static CURLcode set_up(struct request *request) {
    CURL *curl = request->curl;
    const char *authorities = request->transfer->authorities;
    char range[sizeof "9223372036854775807-"];
    snprintf(range, sizeof range, "%" PRId64 "-", request->transfer->store.size);
    request->fields = curl_slist_append(NULL, "Cache-Control: no-transform");
    const CURLcode codes[] = {
        request->fields ? CURLE_OK : CURLE_OUT_OF_MEMORY,
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, request->fields),
        curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "identity"),
        curl_easy_setopt(curl, CURLOPT_HTTP_CONTENT_DECODING,
                         (long)!request->transfer->keeps_coding),
        allow_only_http(curl),
        curl_easy_setopt(curl, CURLOPT_URL, request->transfer->url),
        curl_easy_setopt(curl, CURLOPT_RANGE, request->asks_for_range ? range : NULL),
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 1L),
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 2L),
        authorities ? curl_easy_setopt(curl, CURLOPT_CAINFO, authorities) : CURLE_OK,
        curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L),
        curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS),
        curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L),
        curl_easy_setopt(curl, CURLOPT_USERAGENT, "resman"),
        curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, request->error),
        curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L),
        curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_head),
        curl_easy_setopt(curl, CURLOPT_HEADERDATA, request),
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive),
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, request),
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (codes[i])
            return codes[i];
    return CURLE_OK;
}

/* libcurl's own blocking call looks up only once a second, which is too slow for `close`. */
static CURLcode perform(struct request *request, CURLM *multi) {
    const struct transfer *transfer = request->transfer;
    request->last_news = clock_seconds();
    while (!transfer->stop) {
        int count = 0;
        if (curl_multi_perform(multi, &count))
            return CURLE_OUT_OF_MEMORY;
        const CURLMsg *end = curl_multi_info_read(multi, &count);
        if (end)
            return end->data.result;
        if (clock_seconds() - request->last_news > transfer->patience.timeout) {
            snprintf(request->error, sizeof request->error, "timed out: no data for %g s",
                     transfer->patience.timeout);
            return CURLE_OPERATION_TIMEDOUT;
        }
        if (curl_multi_poll(multi, NULL, 0, POLL_MILLISECONDS, NULL))
            return CURLE_OUT_OF_MEMORY;
    }
    return CURLE_ABORTED_BY_CALLBACK;
}

static enum reply_kind judge_status(const struct request *request, long status) {
    if (status == HTTP_BAD_RANGE && request->asks_for_range)
        return REPLY_WHOLE;
    const char *code = "io";
    if (status == HTTP_NOT_FOUND || status == HTTP_GONE)
        code = "not_found";
    else if (status == HTTP_UNAUTHORIZED || status == HTTP_FORBIDDEN)
        code = "denied";
    transfer_fail(request->transfer, code, "the server answered %ld", status);
    bool may_pass = status >= HTTP_SERVER_ERRORS || status == HTTP_TIMEOUT ||
                    status == HTTP_TOO_MANY || retry_after(request) > 0;
    return may_pass && check_retry_after(request) ? REPLY_INTERRUPTED : REPLY_FAILED;
}

/* For a reply that libcurl saw nothing wrong with. */
static enum reply_kind judge_end(const struct request *request) {
    const struct head *head = &request->head;
    int64_t size = request->transfer->store.size;
    bool is_whole =
        is_decoded(request) ? head->end == head->total || head->end == 0 : size >= head->total;
    if (is_whole && (head->total > 0 || (head->end == 0 && length_of(request) == 0)))
        return REPLY_WHOLE;
    transfer_fail(request->transfer, "io", "the reply ended after %" PRId64 " bytes of the file",
                  size);
    if (head->end == 0)
        return REPLY_UNSURE;
    return size >= head->end ? REPLY_PIECE : REPLY_INTERRUPTED;
}

/* The code of a failure that another try would only repeat; NULL for any other. */
static const char *lasting_failure(CURLcode result) {
    switch (result) {
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return "denied";
    case CURLE_URL_MALFORMAT:
        return "invalid";
    case CURLE_OUT_OF_MEMORY:
    case CURLE_TOO_MANY_REDIRECTS:
        return "limit";
    case CURLE_ABORTED_BY_CALLBACK:
        return "cancelled";
    default:
        return NULL;
    }
}

static enum reply_kind judge(struct request *request, CURLcode result) {
    long status = status_of(request);
    bool has_status =
        request->head.is_complete &&
        (result == CURLE_OK || result == CURLE_WRITE_ERROR || result == CURLE_BAD_CONTENT_ENCODING);
    if (has_status && is_success(status) && !request->has_body) /* no byte reached `receive` */
        begin_body(request);
    if (request->was_stopped)
        return request->stopped_as;
    if (has_status && !is_success(status))
        return judge_status(request, status);
    if (result == CURLE_OK && request->has_body)
        return judge_end(request);
    if (result == CURLE_OK) {
        transfer_fail(request->transfer, "io", "the reply ended within its header");
        return REPLY_INTERRUPTED;
    }
    if (result == CURLE_BAD_CONTENT_ENCODING && is_decoded(request))
        return REPLY_WHOLE; /* its hash is wrong, and it is then asked for undecoded */
    const char *code = lasting_failure(result);
    transfer_fail(request->transfer, code ? code : "io", "%s",
                  *request->error ? request->error : curl_easy_strerror(result));
    return code ? REPLY_FAILED : REPLY_INTERRUPTED;
}

struct reply request_rest(struct transfer *transfer) {
    struct request request = {
        .transfer = transfer,
        .curl = curl_easy_init(),
        .asks_for_range = transfer->store.size > 0,
    };
    CURLM *multi = curl_multi_init();
    CURLcode result = request.curl && multi ? set_up(&request) : CURLE_OUT_OF_MEMORY;
    if (result == CURLE_OK) {
        bool is_added = curl_multi_add_handle(multi, request.curl) == CURLM_OK;
        result = is_added ? perform(&request, multi) : CURLE_OUT_OF_MEMORY;
        curl_multi_remove_handle(multi, request.curl);
    }
    struct reply reply = {.kind = judge(&request, result)};
    if (request.head.is_complete && is_success(status_of(&request)))
        reply.was_decoded = is_decoded(&request);
    else if (request.head.is_complete)
        reply.retry_after = retry_after(&request);
    curl_easy_cleanup(request.curl);
    curl_multi_cleanup(multi);
    curl_slist_free_all(request.fields);
    return reply;
}
