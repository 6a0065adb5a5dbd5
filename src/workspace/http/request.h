/* What to fetch, and how. */
#pragma once

#include "workspace/load.h"

/* Borrows its strings. */
struct http_request {
    const char *url;
    const char *user, *password; /* NULL for none; those in the URL win */
    const string_vector *headers;
    const char *ca_file;
    int64_t timeout_ns;   /* the longest silence */
    int64_t recording_ns; /* how long the server is expected to work before it answers */
};

/* Checks and applies the user's options. `timeout_ns` is kept unless they set it. */
bool http_request_configure(struct http_request *request, const struct load_options *options,
                            struct error *error);

/* Blanks out the password and the values of the headers, should a server have quoted them. */
void http_request_hide_secrets(const struct http_request *request, struct buffer *text);
