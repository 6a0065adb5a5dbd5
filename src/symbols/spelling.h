/* The symbols that only perf would have demangled: OCaml's, and those of Java in a jitdump. */
#pragma once

#include "base/buffer.h"
#include "model/builder.h"

/* Appends the name that perf shows, unless the symbol is of neither kind. */
bool perf_spelling_add(struct span symbol, struct buffer *out);

/* In a perf recording, the string that perf shows for a symbol; in other profiles, the symbol. */
uint32_t perf_spelling_of(struct builder *builder, uint32_t symbol);
