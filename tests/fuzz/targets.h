/* What a fuzzer calls: one target for each input format, under that format's name, and those for
 * the other parsers. A target takes any bytes, and aborts if a result breaks a contract.
 * Linking them in makes every file that an input names seem to be missing. */
#pragma once

#include "base/span.h"

/* NULL past the last. */
const char *fuzz_target_name(size_t index);
/* False if there is no such target. */
bool fuzz_target_run(const char *name, struct span bytes);
