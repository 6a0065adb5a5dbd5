/* Taking URLs apart. */
#pragma once

#include "base/error.h"
#include "workspace/url_text.h"

struct libcurl;

/* An http or https URL, with its credentials set apart. It owns its strings. */
struct url {
    char *text;            /* without credentials */
    char *origin;          /* scheme://host:port */
    char *user, *password; /* NULL if absent */
    bool is_secure, is_loopback;
};

/* The error never quotes the text, which may hold a password. Release the URL in either case. */
bool url_parse(struct url *url, const struct libcurl *curl, const char *text, struct error *error);
void url_release(struct url *url);
