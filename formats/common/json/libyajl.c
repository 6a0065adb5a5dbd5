#include "formats/common/json/libyajl.h"

NEEDED_LIBRARY(libyajl, LIBYAJL_SYMBOLS, "libyajl.so.2", "libyajl2")
