/* How far a profile can be trusted: the weight that is not where it belongs, before any filter. */
#pragma once

#include "query/analysis.h"
#include "query/results/stack_flaws.h"

/* A binary with frames that have no name. */
struct missing_binary {
    struct span path; /* empty if the frames have no mapping */
    enum frame_kind kind;
    bool has_addresses; /* by which its frames could still be named */
    int64_t self;       /* of the samples that fall in those frames */
    int64_t weight;     /* of the stacks whose innermost such frame is in it */
    int64_t stretches;  /* the part of that in stacks with several nameless frames in a row */
};

struct health {
    int64_t total;
    int64_t cut, shallow, empty;           /* the weight of stacks that are so */
    int64_t nameless;                      /* of samples that fall in code without a name */
    int64_t unsymbolized;                  /* of stacks with such code anywhere */
    uint32_t depth_cap;                    /* 0 if the producer marked the cuts itself */
    VECTOR(struct missing_binary) missing; /* the largest first */
};

#define SHALLOW_STACKS "stacks that stop after a frame or two"
#define SHALLOW_CURE                                                                               \
    "build with frame pointers (-fno-omit-frame-pointer) or record with --call-graph dwarf"

struct health health_new(const struct filtered_run *filtered);
void health_release(struct health *health);
/* Whether there are enough shallow stacks to advise the cure. */
bool health_is_shallow(const struct health *health);

/* One sentence for each thing worth knowing about the analysis' runs, their warnings included.
 * A share below `least_share` of the weight is not worth a sentence. */
string_vector health_concerns(const struct analysis *analysis, double least_share);

/* The flawed samples of profiles, which no query changes. Start zeroed, and release it before any
 * of them is. */
struct known_flaws {
    const struct indexed_profile *indexed;
    flawed_samples flawed;
};
typedef VECTOR(struct known_flaws) health_memory;

/* Finds those that need no analysis, so that it can be done beside one. */
void health_foresee(health_memory *memory, const struct run_set *run_set);
/* As health_concerns, but faster for what the memory has. */
string_vector health_concerns_again(const struct analysis *analysis, double least_share,
                                    health_memory *memory);
void health_memory_release(health_memory *memory);
