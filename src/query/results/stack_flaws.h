/* What is wrong with each stack of a profile, found in one pass down its tree. */
#pragma once

#include "model/indexed_profile.h"

enum stack_flaw {
    FLAW_TRUNCATED = 1 << 0,        /* the profiler says so */
    FLAW_FILLER = 1 << 1,           /* it holds nothing but filler */
    FLAW_ENDS_NAMELESS = 1 << 2,    /* its cost is that of code without a name */
    FLAW_NAMELESS_STRETCH = 1 << 3, /* more nameless frames in a row than a start-up routine has */
    FLAW_SHALLOW = 1 << 4,          /* native code whose callers were not found */
};

struct stack_flaws {
    uint32_t nameless_frame; /* the innermost, plus one; 0 if all have names */
    uint8_t flaws;           /* enum stack_flaw */
    /* What the pass carries down. */
    uint8_t nameless_run, calls, traits;
};

struct flaw_finder;

/* NULL if no stack can have a flaw. */
struct flaw_finder *flaw_finder_new(const struct indexed_profile *indexed);
void flaw_finder_free(struct flaw_finder *finder);
/* Nodes must be asked about in order, but for the ancestors of the last one. */
struct stack_flaws flaw_finder_at(struct flaw_finder *finder, uint32_t node);

/* The path of a nameless frame's binary; empty if it is not known. */
struct span stack_flaws_binary(const struct profile *profile, const struct frame *frame);
