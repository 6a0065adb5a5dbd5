/* One GET and its reply, with no redirects followed. */
#pragma once

#include "workspace/http/libcurl.h"
#include "workspace/http/request.h"
#include "workspace/http/url.h"

struct transfer {
    struct buffer body; /* received, for the caller to read and clear */
    bool has_ended;
    char reason[64]; /* as in "Not Found" */

    const struct libcurl *curl;
    struct load_monitor *monitor;
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;
    int64_t timeout_ns, answer_due_ns;
    CURLcode result;
    char detail[CURL_ERROR_SIZE];
};

/* The request's credentials and headers are sent only if `is_trusted`. NULL on failure. */
struct transfer *transfer_start(const struct libcurl *curl, const struct http_request *request,
                                const struct url *url, bool is_trusted,
                                struct load_monitor *monitor, struct error *error);
void transfer_free(struct transfer *transfer);

/* Waits until `body` has grown or the reply has ended as it should. */
bool transfer_receive(struct transfer *transfer, struct error *error);

/* Once something has been received. */
long transfer_status(const struct transfer *transfer);
/* Of the body; 0 if unknown. */
uint64_t transfer_length(const struct transfer *transfer);
/* Once the reply has ended: where it redirects to, or NULL. */
const char *transfer_location(const struct transfer *transfer);
