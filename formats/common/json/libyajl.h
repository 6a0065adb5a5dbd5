/* What is used of yajl, loaded on first use. */
#pragma once

#include "base/system/dynamic_library.h"

#include <yajl/yajl_parse.h>

/* clang-format off */
#define LIBYAJL_SYMBOLS(X) \
    X(yajl_alloc) X(yajl_config) X(yajl_free) X(yajl_free_error) X(yajl_get_bytes_consumed) \
    X(yajl_get_error) X(yajl_parse)
/* clang-format on */

struct libyajl {
    LIBYAJL_SYMBOLS(DYNAMIC_MEMBER)
};

const struct libyajl *libyajl(void);
