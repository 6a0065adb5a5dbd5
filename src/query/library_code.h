/* Recognises code that a program's author calls but did not write. */
#pragma once

#include "query/rows.h"

/* True for the kernel, the C library and the runtimes and standard libraries of Go, Java, C++,
 * Rust, Python and Node, as far as names, files and binaries give them away. */
bool row_is_library_code(const struct row *row);
