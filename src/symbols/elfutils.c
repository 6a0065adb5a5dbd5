#include "symbols/elfutils.h"

#include "base/memory.h"

#define ELFUTILS_SYMBOL(function) DYNAMIC_SYMBOL(struct elfutils, function),
static const struct dynamic_symbol symbols[] = {ELFUTILS_FUNCTIONS(ELFUTILS_SYMBOL)};

/* libelf's functions are found through libdw, which depends on it. */
static const struct dynamic_library libdw = {"libdw.so.1", "libdw1", symbols, COUNT_OF(symbols)};

bool elfutils_load(struct elfutils *api, struct error *error) {
    return dynamic_library_load(&libdw, api, error) &&
           (api->elf_version(EV_CURRENT) != EV_NONE || error_set(error, "libelf is too old"));
}
