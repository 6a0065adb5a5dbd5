/* Recognises code that a program's author calls but did not write. */
#pragma once

#include "model/profile.h"

/* True for the kernel, the C library and the runtimes and standard libraries of Go, Java, C++,
 * Rust, Python and Node, as far as names, files and binaries give them away. */
bool is_library_code(struct span name, struct span file, struct span binary, enum frame_kind kind);
