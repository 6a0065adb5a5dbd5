#include "workspace/http/url.h"

#include "base/memory.h"
#include "workspace/http/libcurl.h"

#include <arpa/inet.h>
#include <strings.h>

/* NULL if the URL has no such part. */
static char *copy_part(const struct libcurl *curl, CURLU *parsed, CURLUPart part, unsigned flags) {
    char *text = NULL;
    if (curl->curl_url_get(parsed, part, &text, flags) != CURLUE_OK)
        return NULL;
    char *copy = string_copy(text);
    curl->curl_free(text);
    return copy;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    return strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           (inet_pton(AF_INET, host, &address) == 1 &&
            ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

static bool take_apart(struct url *url, const struct libcurl *curl, CURLU *parsed) {
    char *host = copy_part(curl, parsed, CURLUPART_HOST, 0);
    char *port = copy_part(curl, parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    url->user = copy_part(curl, parsed, CURLUPART_USER, CURLU_URLDECODE);
    url->password = copy_part(curl, parsed, CURLUPART_PASSWORD, CURLU_URLDECODE);
    curl->curl_url_set(parsed, CURLUPART_USER, NULL, 0);
    curl->curl_url_set(parsed, CURLUPART_PASSWORD, NULL, 0);
    url->text = copy_part(curl, parsed, CURLUPART_URL, 0);
    if (host && port) {
        url->origin = string_format("%s://%s:%s", url->is_secure ? "https" : "http", host, port);
        url->is_loopback = is_loopback(host);
    }
    free(host);
    free(port);
    return url->text && url->origin;
}

bool url_parse(struct url *url, const struct libcurl *curl, const char *text, struct error *error) {
    *url = (struct url){.is_secure = url_has_scheme(text, "https")};
    if (!url->is_secure && !url_has_scheme(text, "http"))
        return error_set(error, "only http and https addresses are fetched");
    CURLU *parsed = curl->curl_url();
    if (!parsed)
        memory_exhausted();
    CURLUcode code = curl->curl_url_set(parsed, CURLUPART_URL, text, 0);
    if (code == CURLUE_OK && !take_apart(url, curl, parsed))
        code = CURLUE_MALFORMED_INPUT;
    curl->curl_url_cleanup(parsed);
    return code == CURLUE_OK ||
           error_set(error, "not a valid URL: %s", curl->curl_url_strerror(code));
}

void url_release(struct url *url) {
    free(url->text);
    free(url->origin);
    free(url->user);
    free(url->password);
    *url = (struct url){0};
}
