/* The CPU profiles of gperftools: machine words, and then a memory map as text. */
#pragma once

#include "formats/reader.h"

bool cpu_profile_starts(struct span head);
/* Below symbols, the words may be `pprof --raw`'s own rewriting of a profile of any kind. */
bool cpu_profile_read(struct reader *reader, bool is_below_symbols);
