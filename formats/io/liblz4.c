#include "formats/io/liblz4.h"

NEEDED_LIBRARY(liblz4, LIBLZ4_SYMBOLS, "liblz4.so.1", "liblz4-1")
