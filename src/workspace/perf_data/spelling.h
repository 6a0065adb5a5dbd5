/* The symbols that only perf would have demangled: OCaml's, and those of Java in a jitdump. */
#pragma once

#include "base/buffer.h"

/* Appends the name that perf shows, unless the symbol is of neither kind. */
bool perf_spelling_add(struct span symbol, struct buffer *out);
