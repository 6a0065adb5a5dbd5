/* Taking URLs apart and putting them together. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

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

/* Whether `text` starts with `scheme` and "://", in any letter case. */
bool url_has_scheme(const char *text, const char *scheme);
/* What lies between '?' and any '#'. */
struct span url_query(const char *text);

/* Both append. A '%' that starts no escape, and '+', stand for themselves. */
void url_decode(struct buffer *out, struct span text);
void url_encode(struct buffer *out, struct span text);
