#include "workspace/http/request.h"

#include "base/timestamp.h"
#include "base/units.h"

#include <errno.h>
#include <unistd.h>

/* Hiding anything shorter would garble messages and protect little. */
enum { SHORTEST_SECRET = 4 };
#define LONGEST_TIMEOUT_NS (NANOSECONDS_PER_SECOND * 86400 * 365)

/* Headers are told by number, because their text may be a secret. */
static bool check_header(const char *header, size_t number, struct error *error) {
    for (const char *byte = header; *byte; byte++)
        if (((unsigned char)*byte < ' ' && *byte != '\t') || *byte == 0x7f)
            return error_set(error,
                             "--header number %zu holds a line break or another control character",
                             number);
    size_t length = 0;
    while (is_letter(header[length]) || is_digit(header[length]) ||
           (header[length] && strchr("!#$%&'*+-.^_`|~", header[length])))
        length++;
    return (length && header[length] == ':') ||
           error_set(error, "--header number %zu is not of the form 'Name: value'", number);
}

static bool parse_timeout(const char *text, int64_t *timeout_ns, struct error *error) {
    char *in_seconds = string_format("%ss", text);
    const bool ok =
        quantity_parse_as(span_of(*text && is_digit(text[strlen(text) - 1]) ? in_seconds : text),
                          UNIT_TIME, timeout_ns);
    free(in_seconds);
    *timeout_ns = MIN(*timeout_ns, LONGEST_TIMEOUT_NS);
    return (ok && *timeout_ns > 0) ||
           error_set(error, "--timeout takes a duration such as 30s, not \"%s\"", text);
}

bool http_request_configure(struct http_request *request, const struct load_options *options,
                            struct error *error) {
    request->headers = &options->headers;
    request->ca_file = options->ca_file;
    for (size_t i = 0; i < options->headers.count; i++)
        if (!check_header(options->headers.items[i], i + 1, error))
            return false;
    if (options->ca_file && access(options->ca_file, R_OK) != 0)
        return error_set(error, "--ca-file %s: %s", options->ca_file, strerror(errno));
    return !options->timeout || parse_timeout(options->timeout, &request->timeout_ns, error);
}

static void hide(struct buffer *text, struct span secret) {
    if (secret.length < SHORTEST_SECRET || !text->length)
        return;
    for (char *found = text->data;
         (found = memmem(found, text->length - (size_t)(found - text->data), secret.data,
                         secret.length));
         found += secret.length)
        memset(found, '*', secret.length);
}

/* The user and password travel in base64, after this word. */
static void hide_basic_token(struct buffer *text) {
    struct span rest = buffer_span(text);
    while (span_find_text(rest, "Basic ") != SPAN_NOT_FOUND) {
        rest = span_from(rest, span_find_text(rest, "Basic ") + strlen("Basic "));
        char *token = text->data + (text->length - rest.length);
        for (; is_letter(*token) || is_digit(*token) || *token == '+' || *token == '/'; token++)
            *token = '*';
    }
}

void http_request_hide_secrets(const struct http_request *request, struct buffer *text) {
    if (request->user)
        hide_basic_token(text);
    if (request->password)
        hide(text, span_of(request->password));
    for (size_t i = 0; i < request->headers->count; i++) {
        const struct span value = span_trim(span_of(strchr(request->headers->items[i], ':') + 1));
        hide(text, value);
        /* The token of "Bearer TOKEN" may be quoted alone. */
        hide(text, span_from(value, span_find_last(value, ' ') + 1));
    }
}
