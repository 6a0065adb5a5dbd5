/* Gives each place in the recorded code one number, whichever process ran it and wherever it was
 * loaded there. Numbering takes one addition; a frame is made only for a place that is asked for.
 */
#pragma once

#include "model/builder.h"

/* A place is a segment and an offset in it. One that fits no segment is its frame's id. */
enum { PLACE_OFFSET_BITS = 47 };

/* A piece of a binary, or all the generated code of a process, at the address where it was first
 * seen. */
struct perf_segment {
    struct mapping mapping;
    enum frame_kind kind;
    uint32_t name; /* of all its frames, if the recording gives one */
};

/* Start with {.builder}. */
struct perf_code {
    struct builder *builder;
    struct intern_table identities;
    VECTOR(struct perf_segment) segments;
    id_vector mappings; /* by segment; 0 until it has a frame */
};

/* The segment that differs at most in its load address and its process. `device` tells files apart.
 */
uint32_t perf_code_add_segment(struct perf_code *code, struct perf_segment segment,
                               uint64_t device);

/* Whether a place can be made of the segment and any offset below `limit`. */
static inline bool perf_code_fits(uint32_t segment, uint64_t limit) {
    return segment < UINT64_MAX >> PLACE_OFFSET_BITS && limit <= UINT64_C(1) << PLACE_OFFSET_BITS;
}

static inline uint64_t perf_code_place(uint32_t segment, uint64_t offset) {
    return ((uint64_t)segment + 1) << PLACE_OFFSET_BITS | offset;
}

/* The slower way, for any segment and offset. */
uint64_t perf_code_any_place(struct perf_code *code, uint32_t segment, uint64_t offset);
/* A place that stands for this frame. */
uint64_t perf_code_place_of_frame(struct perf_code *code, struct frame frame);

/* Call it once for each place. */
uint32_t perf_code_make_frame(struct perf_code *code, uint64_t place);

void perf_code_release(struct perf_code *code);
