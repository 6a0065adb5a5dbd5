/* The parts of a name that a build or a run decides, and the programmer does not. */
#pragma once

#include "base/regex.h"

enum generated_kind {
    /* Copies of one function: a compiler's clones, a JIT's tiers, proxies, hashes. */
    GENERATED_VARIANT,
    /* Numbers that tell closures apart, and shift when one is added above them. */
    GENERATED_ORDINAL,
    /* Ids of threads, processes and builds, which tell things apart within one recording only. */
    GENERATED_ID,
    GENERATED_KIND_COUNT,
};

/* Start zeroed. For one thread at a time. */
struct generated_parts {
    struct regex *patterns[GENERATED_KIND_COUNT];
    struct buffer texts[GENERATED_KIND_COUNT];
};

/* Does now what the first use would, for a thread that has nothing else to do. */
void generated_parts_prepare(void);

/* The name without its parts of that kind; valid until the next call for the kind. The numbers
 * that were left out make `ordinal`, unless it is NULL. */
struct span generated_parts_remove(struct generated_parts *parts, enum generated_kind kind,
                                   struct span name, int32_t *ordinal);
void generated_parts_release(struct generated_parts *parts);

/* The routine of the C library that a name such as "__strlen_avx2" is a version of, as a part of
 * the name; else the name. */
struct span c_routine_of(struct span name);
