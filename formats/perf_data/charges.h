/* Charges samples and waits to their stacks, once those have nodes. */
#pragma once

#include "formats/perf_data/stacks.h"

struct perf_charge {
    enum { CHARGE_SAMPLE, CHARGE_WAIT, CHARGE_KEEP_STACK } kind;
    uint32_t stack;  /* in its batch; or PERF_KEPT_STACK */
    uint32_t thread; /* whose kept stack it means */
    struct perf_sample sample;
};

#define PERF_KEPT_STACK UINT32_MAX

typedef VECTOR(struct perf_charge) charge_vector;

/* Start with {.stacks, .samples.builder}. */
struct perf_charges {
    struct perf_stacks stacks;
    struct perf_samples samples;
    charge_vector filling, sent[PERF_BATCHES_OUT]; /* as the batches of stacks */
    id_vector kept_nodes;                          /* by thread */
    struct intern_table origin_keys;
    VECTOR(struct perf_origin) origins;
};

/* `stack` is from the batch that is being filled. */
bool perf_charges_add_sample(struct perf_charges *charges, struct perf_thread *thread,
                             const struct perf_fields *sample, uint32_t stack, struct error *error);
/* Keeps the stack for the thread's later waits. */
void perf_charges_keep_stack(struct perf_charges *charges, const struct perf_thread *thread,
                             uint32_t stack);
/* Charges time off the CPU to the stack that was kept, or else to a frame that says so. */
void perf_charges_add_wait(struct perf_charges *charges, const struct perf_thread *thread,
                           uint32_t cpu, bool has_stack, uint64_t start, uint64_t end);

/* Call it between records. It sends a full batch off. */
bool perf_charges_proceed(struct perf_charges *charges, struct error *error);
/* Brings the builder up to date. */
bool perf_charges_settle(struct perf_charges *charges, struct error *error);

void perf_charges_release(struct perf_charges *charges);
