/* A jdk.ObjectAllocationSample weighs what its thread allocated since the sample before, or since
 * the thread began. So a thread that is older than the recording has a head start, which its first
 * sample must lose. */
#pragma once

#include "formats/jfr/chunk.h"
#include "formats/jfr/stacks.h"

/* Start with {0}. */
struct jfr_head_starts {
    struct intern_table ids;               /* of Java threads */
    VECTOR(struct jfr_head_start) threads; /* by the same index */
    VECTOR(int64_t) carriers;              /* the head starts of carriers, until they are taken */
    bool has_roster, has_unmeasured_carriers;

    int64_t bytes_left_out;
    uint64_t samples_cut;
    bool may_be_inflated;
};

/* Before a chunk's samples are weighed. `is_first` if it does not continue the one before. */
void jfr_head_starts_survey(struct jfr_head_starts *starts, const struct jfr_chunk *chunk,
                            struct jfr_stacks *stacks, bool is_first);
/* The part of a sample's weight that was allocated during the recording. */
int64_t jfr_head_starts_deduct(struct jfr_head_starts *starts, const struct jfr_thread *thread,
                               uint64_t event_offset, int64_t weight);
/* Notes what was left out, and releases them. */
void jfr_head_starts_finish(struct jfr_head_starts *starts, struct builder *builder);
