#include "base/timestamp.h"
#include "base/units.h"
#include "workspace/http/http_stream.h"
#include "workspace/http/url.h"

enum { DEFAULT_TIMEOUT_S = 30, GO_DEFAULT_RECORDING_S = 30, LONGEST_RECORDING_S = 86400 };

static bool claims_url(const char *input) {
    return url_has_scheme(input, "http") || url_has_scheme(input, "https");
}

/* ytprof's, such as 15s. */
static bool parse_length(struct span text, int64_t *length_ns) {
    return quantity_parse_as(text, UNIT_TIME, length_ns) && *length_ns > 0;
}

static int64_t recording_ns(const char *url) {
    for (struct span query = url_query(url); query.length;) {
        struct span parameter = span_take_until(&query, '&');
        struct decimal seconds;
        int64_t length_ns = 0;
        if (span_take_prefix(&parameter, "d=") && parse_length(parameter, &length_ns))
            return MIN(length_ns, LONGEST_RECORDING_S * NANOSECONDS_PER_SECOND);
        if (span_take_prefix(&parameter, "seconds=") &&
            decimal_parse(parameter, &seconds) == DECIMAL_EXACT && seconds.digits > 0)
            return (int64_t)(MIN(decimal_to_double(seconds), LONGEST_RECORDING_S) *
                             (double)NANOSECONDS_PER_SECOND);
    }
    const struct span path = {url, strcspn(url, "?#")};
    return span_ends_with(path, "/pprof/profile") ? GO_DEFAULT_RECORDING_S * NANOSECONDS_PER_SECOND
                                                  : 0;
}

static struct builder *open_url(const char *input, const struct load_options *options,
                                struct load_monitor *monitor, struct error *error) {
    struct http_request request = {.url = input,
                                   .timeout_ns = DEFAULT_TIMEOUT_S * NANOSECONDS_PER_SECOND,
                                   .recording_ns = recording_ns(input)};
    if (!http_request_configure(&request, options, error))
        return NULL;
    struct stream *stream = http_stream_open(&request, monitor, error);
    return stream ? registry_read(stream, &options->read, monitor, error) : NULL;
}

const struct opener opener_http = {.claims = claims_url, .open = open_url};
