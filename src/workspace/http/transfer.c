#include "workspace/http/transfer.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "base/units.h"

#include <limits.h>
#include <stdio.h>

/* curl.h defines these two as macros, which the parentheses keep from expanding. */
#define SET_OPTION(transfer, option, value)                                                        \
    (((transfer)->curl->curl_easy_setopt)((transfer)->easy, option, value) == CURLE_OK)
#define GET_INFO(transfer, info, place)                                                            \
    ((void)((transfer)->curl->curl_easy_getinfo)((transfer)->easy, info, place))

enum { RECEIVE_BYTES = 256 << 10, LONGEST_POLL_MS = 1000 };

static size_t on_body(const char *bytes, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    buffer_add(&transfer->body, (struct span){bytes, size * count});
    return size * count;
}

static size_t on_header(const char *bytes, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    struct span line = {bytes, size * count};
    if (span_starts_with(line, "HTTP/")) {
        span_take_word(&line);
        span_take_word(&line);
        const struct span reason = span_trim(span_take_until(&line, '\n'));
        snprintf(transfer->reason, sizeof transfer->reason, "%.*s", SPAN_QUOTE(reason));
    }
    return size * count;
}

static bool set_credentials(struct transfer *transfer, const struct http_request *request) {
    for (size_t i = 0; i < request->headers->count; i++) {
        transfer->headers =
            transfer->curl->curl_slist_append(transfer->headers, request->headers->items[i]);
        if (!transfer->headers)
            memory_exhausted();
    }
    return SET_OPTION(transfer, CURLOPT_HTTPHEADER, transfer->headers) &&
           (!request->user ||
            (SET_OPTION(transfer, CURLOPT_USERNAME, request->user) &&
             SET_OPTION(transfer, CURLOPT_PASSWORD, request->password ? request->password : "")));
}

static bool set_options(struct transfer *transfer, const struct http_request *request,
                        const struct url *url) {
    const long timeout_ms =
        (long)MIN(request->timeout_ns / NANOSECONDS_PER_MILLISECOND + 1, INT_MAX);
    return SET_OPTION(transfer, CURLOPT_URL, url->text) &&
           SET_OPTION(transfer, CURLOPT_ERRORBUFFER, transfer->detail) &&
           SET_OPTION(transfer, CURLOPT_USERAGENT, "profview/" PROFVIEW_VERSION) &&
           SET_OPTION(transfer, CURLOPT_NOSIGNAL, 1L) &&
           SET_OPTION(transfer, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES) &&
           SET_OPTION(transfer, CURLOPT_CONNECTTIMEOUT_MS, timeout_ms) &&
           SET_OPTION(transfer, CURLOPT_TCP_KEEPALIVE, 1L) &&
           SET_OPTION(transfer, CURLOPT_WRITEFUNCTION, on_body) &&
           SET_OPTION(transfer, CURLOPT_WRITEDATA, transfer) &&
           SET_OPTION(transfer, CURLOPT_HEADERFUNCTION, on_header) &&
           SET_OPTION(transfer, CURLOPT_HEADERDATA, transfer) &&
           /* To a proxy, localhost would be another machine. */
           (!url->is_loopback || SET_OPTION(transfer, CURLOPT_PROXY, "")) &&
           (!request->ca_file || SET_OPTION(transfer, CURLOPT_CAINFO, request->ca_file));
}

struct transfer *transfer_start(const struct libcurl *curl, const struct http_request *request,
                                const struct url *url, bool is_trusted,
                                struct load_monitor *monitor, struct error *error) {
    struct transfer *transfer = allocate(1, sizeof *transfer);
    *transfer = (struct transfer){.curl = curl,
                                  .monitor = monitor,
                                  .multi = curl->curl_multi_init(),
                                  .easy = curl->curl_easy_init(),
                                  .timeout_ns = request->timeout_ns,
                                  .answer_due_ns = monotonic_ns() + request->recording_ns};
    if (!transfer->multi || !transfer->easy || !set_options(transfer, request, url) ||
        (is_trusted && !set_credentials(transfer, request)) ||
        curl->curl_multi_add_handle(transfer->multi, transfer->easy) != CURLM_OK) {
        error_format(error, "libcurl cannot make this request");
        transfer_free(transfer);
        return NULL;
    }
    /* Only the given certificates are trusted. Not every TLS library has a folder to turn off. */
    if (request->ca_file)
        (void)SET_OPTION(transfer, CURLOPT_CAPATH, (const char *)NULL);
    monitor->answer_due_ns = request->recording_ns ? transfer->answer_due_ns : 0;
    return transfer;
}

void transfer_free(struct transfer *transfer) {
    if (!transfer)
        return;
    const struct libcurl *curl = transfer->curl;
    transfer->monitor->answer_due_ns = 0;
    curl->curl_multi_remove_handle(transfer->multi, transfer->easy);
    curl->curl_easy_cleanup(transfer->easy);
    curl->curl_multi_cleanup(transfer->multi);
    curl->curl_slist_free_all(transfer->headers);
    buffer_release(&transfer->body);
    free(transfer);
}

static bool explain_failure(const struct transfer *transfer, struct error *error) {
    const char *detail =
        *transfer->detail ? transfer->detail : transfer->curl->curl_easy_strerror(transfer->result);
    if (transfer->result == CURLE_PEER_FAILED_VERIFICATION)
        return error_set(
            error,
            "the server's certificate is not trusted (%s); name a private authority with --ca-file",
            detail);
    if (transfer_status(transfer))
        return error_set(error, "the reply was cut short: %s", detail);
    return error_set(error, "cannot fetch: %s", detail);
}

static void advance(struct transfer *transfer) {
    int count = 0;
    const CURLMcode code = transfer->curl->curl_multi_perform(transfer->multi, &count);
    if (code == CURLM_OK && count)
        return;
    const CURLMsg *message = transfer->curl->curl_multi_info_read(transfer->multi, &count);
    transfer->result = message ? message->data.result : CURLE_FAILED_INIT;
    transfer->has_ended = true;
}

bool transfer_receive(struct transfer *transfer, struct error *error) {
    const size_t length_before = transfer->body.length;
    const int64_t now_ns = monotonic_ns();
    const int64_t deadline_ns = MAX(now_ns, transfer->answer_due_ns) + transfer->timeout_ns;
    while (task_check(error)) {
        if (!transfer->has_ended)
            advance(transfer);
        if (transfer->body.length > length_before) {
            transfer->monitor->answer_due_ns = 0;
            /* A failure is reported by the next call, after the bytes that came before it. */
            return true;
        }
        if (transfer->has_ended)
            return transfer->result == CURLE_OK || explain_failure(transfer, error);
        const int64_t left_ns = deadline_ns - monotonic_ns();
        if (left_ns <= 0)
            return error_set(error,
                             "timed out: the server sent nothing for %s; allow more with --timeout",
                             quantity_format((double)(deadline_ns - now_ns), "ns").text);
        struct curl_waitfd cancel = {.fd = pool_begin_wait(), .events = CURL_WAIT_POLLIN};
        transfer->curl->curl_multi_poll(
            transfer->multi, &cancel, 1,
            (int)MIN(left_ns / NANOSECONDS_PER_MILLISECOND + 1, LONGEST_POLL_MS), NULL);
        pool_end_wait();
    }
    return false;
}

long transfer_status(const struct transfer *transfer) {
    long status = 0;
    GET_INFO(transfer, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

uint64_t transfer_length(const struct transfer *transfer) {
    curl_off_t length = 0;
    GET_INFO(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    return length > 0 ? (uint64_t)length : 0;
}

const char *transfer_location(const struct transfer *transfer) {
    char *location = NULL;
    GET_INFO(transfer, CURLINFO_REDIRECT_URL, &location);
    return location;
}
