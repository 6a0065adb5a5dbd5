/* Libraries that few runs need, loaded on first use so that they do not slow every start.
 *
 *     struct zlib { DYNAMIC_POINTER(crc32); };
 *     static const struct dynamic_symbol symbols[] = {DYNAMIC_SYMBOL(struct zlib, crc32)};
 *     static const struct dynamic_library zlib = {"libz.so.1", "zlib1g", symbols, 1};
 */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stddef.h>

struct dynamic_symbol {
    const char *name;
    size_t offset; /* of its pointer in the table */
};

/* A member that points to the declared function of the same name. */
#define DYNAMIC_POINTER(function) __typeof__ (&(function))(function)
#define DYNAMIC_MEMBER(function) DYNAMIC_POINTER(function);
#define DYNAMIC_SYMBOL(table_type, function)                                                       \
    { #function, offsetof(table_type, function) }

struct dynamic_library {
    const char *soname;
    const char *package; /* Debian's name for it */
    const struct dynamic_symbol *symbols;
    size_t symbol_count;
};

/* Fills the caller's table of function pointers, or names the package to install. Any thread may
 * call it, any number of times. The library stays loaded, so the pointers never go stale. */
bool dynamic_library_load(const struct dynamic_library *library, void *table, struct error *error);

/* One that profview cannot do without, though most runs never call it. */
struct needed_library {
    struct dynamic_library library;
    void *table;
    atomic_bool is_loaded;
};

/* Its table, which the first call fills. If that fails the program ends, naming the package. */
const void *dynamic_library_need(struct needed_library *needed);

/* Defines `const struct name *name(void)`, which gives that table. SYMBOLS(X) lists its members. */
#define NEEDED_LIBRARY(name, SYMBOLS, soname, package)                                             \
    const struct name *name(void) {                                                                \
        typedef struct name needed_table;                                                          \
        static const struct dynamic_symbol symbols[] = {SYMBOLS(NEEDED_SYMBOL)};                   \
        static needed_table table;                                                                 \
        static struct needed_library needed = {{soname, package, symbols, COUNT_OF(symbols)},      \
                                               .table = &table};                                   \
        return dynamic_library_need(&needed);                                                      \
    }
#define NEEDED_SYMBOL(member) DYNAMIC_SYMBOL(needed_table, member),
