/* URLs as text, which needs no library. */
#pragma once

#include "base/buffer.h"

/* Whether `text` starts with `scheme` and "://", in any letter case. */
bool url_has_scheme(const char *text, const char *scheme);
/* What lies between '?' and any '#'. */
struct span url_query(const char *text);

/* Both append. A '%' that starts no escape, and '+', stand for themselves. */
void url_decode(struct buffer *out, struct span text);
void url_encode(struct buffer *out, struct span text);
