/* Gives names, lines and inlined calls to the frames that have only an address. */
#pragma once

#include "model/builder.h"

/* Takes over the builder, and returns it or its replacement. What cannot be named stays as it was,
 * and files that are refused leave warnings. `written_ns` is the time of the profile's file, or 0.
 * NULL only if the load is cancelled. */
struct builder *symbolize_profile(struct builder *builder, const string_vector *folders,
                                  const string_vector *binaries, int64_t written_ns,
                                  struct error *error);
