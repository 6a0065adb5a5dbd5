/* The body of a URL as a stream of bytes. */
#pragma once

#include "workspace/http/request.h"

/* Follows redirects and returns once the body has begun. Credentials and the user's headers go
 * only to the origin of the URL given. NULL on failure, which any status but success is; a body
 * that is cut short makes a read fail. */
struct stream *http_stream_open(const struct http_request *request, struct load_monitor *monitor,
                                struct error *error);
