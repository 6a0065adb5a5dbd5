#include "base/system/libzstd.h"

NEEDED_LIBRARY(libzstd, LIBZSTD_SYMBOLS, "libzstd.so.1", "libzstd1")
