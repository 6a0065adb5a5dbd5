#pragma once

#include "base/buffer.h"

/* A C++ demangler leaves a Rust symbol with its escapes and its hash, as in
 * "a::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef". Appends the name as Rust writes it, or is
 * false for any other symbol. */
bool rust_name_tidy(struct span symbol, struct buffer *out);
