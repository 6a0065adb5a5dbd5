/* What a recording knows of its binaries, and the text of `perf script` leaves out. */
#pragma once

#include "model/builder.h"

/* Gives mappings their build ids. Takes away the names that perf read from a file that has none in
 * the recording and has changed since. Takes over the builder, and returns it or its replacement.
 */
struct builder *perf_binaries_settle(struct builder *builder, const char *input);
