/* Gives each place in the recorded code one number, whichever process ran it and wherever it was
 * loaded there. Numbering takes one addition; a frame is made only for a place that is asked for.
 */
#pragma once

#include "formats/perf_data/word_map.h"
#include "model/builder.h"

/* A stretch of one segment, whose offsets have places in a row. */
struct perf_window {
    uint64_t offset;
    uint32_t segment;
    uint32_t first_place, length;
};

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
    id_vector mappings;                 /* by segment; 0 until it has a frame */
    VECTOR(struct perf_window) windows; /* in order of place */
    struct word_map window_ids;
};

/* The segment that differs at most in its load address and its process. `device` tells files apart.
 */
uint32_t perf_code_add_segment(struct perf_code *code, struct perf_segment segment,
                               uint64_t device);

/* The window that has this offset, until the next call. NULL once places have run out. */
const struct perf_window *perf_code_window(struct perf_code *code, uint32_t segment,
                                           uint64_t offset);
/* The slower way, which needs no window. */
uint32_t perf_code_any_place(struct perf_code *code, uint32_t segment, uint64_t offset);
/* A place that stands for this frame. */
uint32_t perf_code_place_of_frame(struct perf_code *code, struct frame frame);

/* Call it once for each place. */
uint32_t perf_code_make_frame(struct perf_code *code, uint32_t place);

void perf_code_release(struct perf_code *code);
