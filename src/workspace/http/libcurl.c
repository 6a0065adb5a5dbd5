#include "workspace/http/libcurl.h"

#include "base/memory.h"

#define LIBCURL_SYMBOL(function) DYNAMIC_SYMBOL(struct libcurl, function),

bool libcurl_load(struct libcurl *curl, struct error *error) {
    static const struct dynamic_symbol symbols[] = {LIBCURL_FUNCTIONS(LIBCURL_SYMBOL)};
    static const struct dynamic_library library = {"libcurl.so.4", "libcurl4", symbols,
                                                   COUNT_OF(symbols)};
    if (!dynamic_library_load(&library, curl, error))
        return false;
    const CURLcode code = (curl->curl_global_init)(CURL_GLOBAL_DEFAULT);
    return code == CURLE_OK ||
           error_set(error, "cannot start libcurl: %s", curl->curl_easy_strerror(code));
}
