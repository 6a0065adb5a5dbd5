/* Finds the nodes of samples' stacks, a batch at a time. While the reader fills one batch, another
 * thread looks up those before it, and touches nothing else. */
#pragma once

#include "base/system/next_pages.h"
#include "base/system/relay.h"
#include "formats/perf_data/chain.h"
#include "model/unwinder.h"

/* A stack whose user part is still to be unwound. */
struct awaited_stack {
    size_t stack, bytes_offset;
    uint64_t leaf; /* the sampled address, if it is the user's; else 0 */
    struct perf_space *process;
};

enum { PERF_BATCHES_OUT = 6 };

/* Start with {.machine, .unwinder}; the second may be NULL. It adds all the builder's nodes. */
struct perf_stacks {
    struct perf_machine *machine;
    struct unwinder *unwinder;
    bool has_skipped_copies; /* of stacks, that it cannot unwind */

    id_vector frames; /* by the number of their place */
    struct stack_batch filling;
    VECTOR(struct stack_copy) copies;
    VECTOR(struct awaited_stack) awaited; /* for each copy */
    struct buffer copied_bytes;
    struct relay relay;
    size_t sent_count;
    struct next_pages next_pages;

    char gap[128]; /* keeps the rest off the cache lines that the reader writes */

    /* The relay's, while it is at work on them. */
    struct stack_batch sent[PERF_BATCHES_OUT]; /* by their number, round and round */
    struct stack_tree tree;
};

/* Each returns the stack's index in the batch that is being filled. */
uint32_t perf_stacks_add(struct perf_stacks *stacks, const struct perf_thread *thread,
                         const struct perf_fields *sample);
uint32_t perf_stacks_add_lone_frame(struct perf_stacks *stacks, struct frame frame);

bool perf_stacks_are_full(const struct perf_stacks *stacks);

/* Sends the batch off, and gives the nodes of the one that was sent PERF_BATCHES_OUT before it, by
 * index. They last until the next stack is added. It fails only if the task is cancelled. */
bool perf_stacks_exchange(struct perf_stacks *stacks, const uint32_t **nodes, struct error *error);

void perf_stacks_release(struct perf_stacks *stacks);
