#include "base/system/libzstd.h"

#include "base/memory.h"

#define SYMBOL(name) DYNAMIC_SYMBOL(struct libzstd, name),

const struct libzstd *libzstd(void) {
    static const struct dynamic_symbol symbols[] = {LIBZSTD_SYMBOLS(SYMBOL)};
    static struct libzstd table;
    static struct needed_library needed = {{"libzstd.so.1", "libzstd1", symbols, COUNT_OF(symbols)},
                                           .table = &table};
    return dynamic_library_need(&needed);
}
