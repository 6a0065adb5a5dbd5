#include "formats/io/liblz4.h"

#include "base/memory.h"

#define SYMBOL(name) DYNAMIC_SYMBOL(struct liblz4, name),

const struct liblz4 *liblz4(void) {
    static const struct dynamic_symbol symbols[] = {LIBLZ4_SYMBOLS(SYMBOL)};
    static struct liblz4 table;
    static struct needed_library needed = {{"liblz4.so.1", "liblz4-1", symbols, COUNT_OF(symbols)},
                                           .table = &table};
    return dynamic_library_need(&needed);
}
