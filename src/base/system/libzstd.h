/* What is used of zstd, loaded on first use. */
#pragma once

#include "base/system/dynamic_library.h"

#include <zstd.h>
#include <zstd_errors.h>

/* clang-format off */
#define LIBZSTD_SYMBOLS(X) \
    X(ZSTD_CCtx_setParameter) X(ZSTD_DCtx_setParameter) X(ZSTD_compressStream2) \
    X(ZSTD_createCCtx) X(ZSTD_createDCtx) X(ZSTD_decompress) X(ZSTD_decompressDCtx) \
    X(ZSTD_decompressStream) X(ZSTD_freeCCtx) X(ZSTD_freeDCtx) X(ZSTD_getErrorCode) \
    X(ZSTD_getErrorName) X(ZSTD_isError) X(ZSTD_sizeof_DCtx)
/* clang-format on */

struct libzstd {
    LIBZSTD_SYMBOLS(DYNAMIC_MEMBER)
};

const struct libzstd *libzstd(void);
