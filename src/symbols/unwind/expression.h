/* The DWARF expressions of call frame information. libdw decodes them, but evaluates them only
 * inside libdwfl. */
#pragma once

#include "symbols/unwind/thread_state.h"

/* False if it is malformed, runs too long, or needs what the thread's state lacks. */
bool expression_evaluate(const Dwarf_Op *operations, size_t count, struct thread_state *thread,
                         uint64_t *result);
