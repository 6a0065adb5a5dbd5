/* The names that `jeprof --raw` and gperftools' `pprof --raw` put above a profile:
 *
 *     --- symbol
 *     binary=shop
 *     0x0000000000401160 caller--inlined<0000000000401150>
 *     ---
 */
#pragma once

#include "formats/reader.h"

struct listed_symbols {
    struct intern_table addresses;
    id_vector names; /* strings, by id in `addresses` */
};

/* Reads the lines after "--- symbol", up to and with "---". */
bool listed_symbols_read(struct listed_symbols *symbols, struct reader *reader);
/* Names the profile's frames that have no name. */
void listed_symbols_apply(const struct listed_symbols *symbols, struct builder *builder);
void listed_symbols_release(struct listed_symbols *symbols);
