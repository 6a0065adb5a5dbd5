/* What is used of lz4, loaded on first use. */
#pragma once

#include "base/system/dynamic_library.h"

#include <lz4frame.h>

/* clang-format off */
#define LIBLZ4_SYMBOLS(X) \
    X(LZ4F_compressBegin) X(LZ4F_compressBound) X(LZ4F_compressEnd) X(LZ4F_compressUpdate) \
    X(LZ4F_createCompressionContext) X(LZ4F_createDecompressionContext) X(LZ4F_decompress) \
    X(LZ4F_freeCompressionContext) X(LZ4F_freeDecompressionContext) X(LZ4F_getErrorName) \
    X(LZ4F_isError)
/* clang-format on */

struct liblz4 {
    LIBLZ4_SYMBOLS(DYNAMIC_MEMBER)
};

const struct liblz4 *liblz4(void);
