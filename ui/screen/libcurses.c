#include "ui/screen/libcurses.h"

#include "base/memory.h"

#define SYMBOL(name) DYNAMIC_SYMBOL(struct libcurses, name),

const struct libcurses *libcurses(void) {
    static const struct dynamic_symbol symbols[] = {LIBCURSES_SYMBOLS(SYMBOL)};
    static struct libcurses table;
    static struct needed_library needed = {
        {"libncursesw.so.6", "libncursesw6", symbols, COUNT_OF(symbols)}, .table = &table};
    return dynamic_library_need(&needed);
}
