/* Names for the kernel and its modules from a list of their symbols: the running kernel's, the one
 * saved with a recording, or the one in perf's cache. */
#pragma once

#include "symbols/lookup.h"

/* Where the kernel or a module was, and its addresses as they were sampled, sorted. */
struct kernel_part {
    const struct mapping *mapping;
    struct lookup *lookup;
};

/* Adds their frames, or a warning that says how to get them. `recorded_ns` is 0 if unknown. */
void kallsyms_resolve(const struct profile *profile, const struct kernel_part *parts, size_t count,
                      const string_vector *folders, int64_t recorded_ns, struct builder *notes);
