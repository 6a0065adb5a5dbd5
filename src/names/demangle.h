#pragma once

#include "base/buffer.h"

/* Appends the C++ or Rust name for a symbol, without parameters, template arguments or hash, as
 * pprof gives it. False, appending nothing, if it is not mangled. */
bool name_demangle(struct span symbol, struct buffer *out);
/* The same for C++ alone, with its parameters and template arguments. */
bool name_demangle_whole(struct span symbol, struct buffer *out);
