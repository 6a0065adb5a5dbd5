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

struct flawed_sample {
    struct keyed_id sample;
    uint8_t flaws; /* enum stack_flaw */
    /* The rest is of the stack without its dropped frames. */
    uint8_t kept_flaws;
    uint32_t nameless_frame; /* the innermost, plus one; 0 if all have names */
};
typedef VECTOR(struct flawed_sample) flawed_samples;

/* Those with a flaw or a nameless frame, in order of node. `dropped` is by node: not 0 where frames
 * are left off the ends of stacks. It may be NULL. */
flawed_samples stack_flaws_find(const struct indexed_profile *indexed, const uint8_t *dropped);

/* The path of a nameless frame's binary; empty if it is not known. */
struct span stack_flaws_binary(const struct profile *profile, const struct frame *frame);
