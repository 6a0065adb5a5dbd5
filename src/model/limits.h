/* Limits on input, set well above what real profiles need. Past one, loading stops and names it. */
#pragma once

enum {
    LIMIT_RECORD_BYTES = 64 << 20, /* a line of text, or one record of a binary format */
    LIMIT_STACK_DEPTH = 1000000,
    LIMIT_WRAPPINGS = 8, /* layers of compression */
    LIMIT_SAMPLE_TYPES = 256,
    /* Of a live input in the viewer, which goes on past it with coarser times. */
    LIMIT_LIVE_TIMED_SAMPLES = 1 << 21,
};

#define PAST_DEPTH_LIMIT "a stack is deeper than the limit of %d frames"
