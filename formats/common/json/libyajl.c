#include "formats/common/json/libyajl.h"

#include "base/memory.h"

#define SYMBOL(name) DYNAMIC_SYMBOL(struct libyajl, name),

const struct libyajl *libyajl(void) {
    static const struct dynamic_symbol symbols[] = {LIBYAJL_SYMBOLS(SYMBOL)};
    static struct libyajl table;
    static struct needed_library needed = {{"libyajl.so.2", "libyajl2", symbols, COUNT_OF(symbols)},
                                           .table = &table};
    return dynamic_library_need(&needed);
}
