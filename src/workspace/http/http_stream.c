#include "workspace/http/http_stream.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "workspace/http/transfer.h"

#include <strings.h>

enum { MOST_REDIRECTS = 10, MOST_IGNORED_BYTES = 1 << 20, QUOTED_BYTES = 700 };

struct http_stream {
    struct stream stream;
    struct libcurl curl;
    struct transfer *transfer;
    size_t delivered; /* of the transfer's body */
};

static ssize_t read_body(struct stream *stream, char *bytes, size_t capacity, struct error *error) {
    struct http_stream *self = (struct http_stream *)stream;
    struct transfer *transfer = self->transfer;
    if (self->delivered == transfer->body.length) {
        buffer_clear(&transfer->body);
        self->delivered = 0;
        if (!transfer_receive(transfer, error))
            return -1;
    }
    const struct span taken =
        span_head(span_from(buffer_span(&transfer->body), self->delivered), capacity);
    memcpy(bytes, taken.data, taken.length);
    self->delivered += taken.length;
    transfer->monitor->bytes_read += taken.length;
    return (ssize_t)taken.length;
}

static void free_stream(struct stream *stream) {
    struct http_stream *self = (struct http_stream *)stream;
    transfer_free(self->transfer);
    free(self);
}

/* The body of a reply that is no profile is of use however much of it arrives. */
static void receive_the_rest(struct transfer *transfer) {
    struct error ignored;
    const int64_t start_ns = monotonic_ns();
    while (!transfer->has_ended && transfer->body.length < MOST_IGNORED_BYTES &&
           monotonic_ns() - start_ns < transfer->timeout_ns && transfer_receive(transfer, &ignored))
        continue;
}

/* Appends the start of `text` on one line. */
static void add_excerpt(struct buffer *out, struct span text) {
    while (text.length && out->length < QUOTED_BYTES) {
        const struct span line = span_trim(span_take_until(&text, '\n'));
        if (line.length)
            buffer_printf(out, " %.*s", (int)MIN(line.length, QUOTED_BYTES), line.data);
    }
    if (out->length > QUOTED_BYTES) {
        buffer_set_length(out, QUOTED_BYTES);
        buffer_add_text(out, "...");
    }
}

static bool explain_status(struct transfer *transfer, const struct http_request *request,
                           struct error *error) {
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", *transfer->reason ? " " : "", transfer->reason);
    http_request_hide_secrets(request, &text);
    http_request_hide_secrets(request, &transfer->body);
    if (transfer->body.length && sniff_is_text(buffer_span(&transfer->body))) {
        buffer_add_byte(&text, ':');
        add_excerpt(&text, buffer_span(&transfer->body));
    }
    error_format(error, "the server answered %ld%s", transfer_status(transfer), buffer_text(&text));
    buffer_release(&text);
    return false;
}

static bool redirect(struct http_stream *self, struct url *url, const char *location,
                     struct error *error) {
    const bool was_secure = url->is_secure;
    url_release(url);
    if (!url_parse(url, &self->curl, location, error))
        return error_wrap(error, "a redirect was refused");
    return url->is_secure || !was_secure ||
           error_set(error, "a redirect was refused: it leads from https to plain http");
}

/* `url` starts as the request's, and ends as the last one tried. */
static bool follow(struct http_stream *self, const struct http_request *request, const char *home,
                   struct url *url, struct load_monitor *monitor, struct error *error) {
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        transfer_free(self->transfer);
        self->transfer = transfer_start(&self->curl, request, url,
                                        strcasecmp(url->origin, home) == 0, monitor, error);
        if (!self->transfer)
            return false;
        const bool has_answer = transfer_receive(self->transfer, error);
        const long status = transfer_status(self->transfer);
        if (!has_answer && (status < 300 || task_is_cancelled()))
            return false;
        if (status == 200 || status == 203)
            return self->transfer->body.length || error_set(error, "the server's reply is empty");
        if (has_answer)
            receive_the_rest(self->transfer);
        const char *location = status / 100 == 3 ? transfer_location(self->transfer) : NULL;
        if (!location)
            return explain_status(self->transfer, request, error);
        if (!redirect(self, url, location, error))
            return false;
    }
    return error_set(error, "more than %d redirects", MOST_REDIRECTS);
}

static bool begin(struct http_stream *self, struct http_request request,
                  struct load_monitor *monitor, struct error *error) {
    struct url home = {0};
    struct url url = {0};
    bool ok = libcurl_load(&self->curl, error) &&
              url_parse(&home, &self->curl, request.url, error) &&
              url_parse(&url, &self->curl, request.url, error);
    if (home.user) {
        request.user = home.user;
        request.password = home.password ? home.password : request.password;
    }
    ok = ok && follow(self, &request, home.origin, &url, monitor, error);
    if (!ok && url.origin && strcasecmp(url.origin, home.origin) != 0)
        error_prepend(
            error, "redirected to %s%s", url.origin,
            request.user || request.headers->count ? ", which gets no credentials or headers" : "");
    url_release(&home);
    url_release(&url);
    return ok;
}

struct stream *http_stream_open(const struct http_request *request, struct load_monitor *monitor,
                                struct error *error) {
    struct http_stream *self = allocate(1, sizeof *self);
    *self = (struct http_stream){.stream = {.read = read_body, .free = free_stream}};
    monitor->bytes_read = 0;
    monitor->bytes_expected = 0;
    if (!begin(self, *request, monitor, error)) {
        free_stream(&self->stream);
        return NULL;
    }
    monitor->bytes_expected = transfer_length(self->transfer);
    return &self->stream;
}
