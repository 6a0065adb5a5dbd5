/* Unwinds copies of stacks by the call frame information of the binaries that were running. */
#pragma once

#include "model/unwinder.h"

/* Loads and opens nothing until it is used. `folders` and `binaries` are those of --symbols and
 * --binary, and must outlast it. `written_ns` is the time of the profile's file, or 0. */
struct unwinder *unwinder_new(const string_vector *folders, const string_vector *binaries,
                              int64_t written_ns);
void unwinder_free(struct unwinder *unwinder);
