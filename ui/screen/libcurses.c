#include "ui/screen/libcurses.h"

NEEDED_LIBRARY(libcurses, LIBCURSES_SYMBOLS, "libncursesw.so.6", "libncursesw6")
