#include "formats/perf_data/charges.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_WAITING_CHARGES = 1 << 15, ID_BYTES = sizeof ":-2147483648" };

/* The texts of a thread's labels, as perf script prints them. */
struct task_text {
    char name[ID_BYTES], pid[ID_BYTES], tid[ID_BYTES], cpu[ID_BYTES];
};

static struct span spell(char text[static ID_BYTES], const char *prefix, uint32_t id) {
    snprintf(text, ID_BYTES, "%s%" PRId32, prefix, (int32_t)id);
    return span_of(text);
}

static struct perf_task describe(const struct builder *builder, const struct perf_thread *thread,
                                 uint32_t cpu, struct task_text *text) {
    return (struct perf_task){.comm = thread->name ? builder_string(builder, thread->name)
                                                   : spell(text->name, ":", thread->tid),
                              .pid = spell(text->pid, "", thread->pid),
                              .tid = spell(text->tid, "", thread->tid),
                              .cpu = cpu == PERF_NO_ID ? SPAN("") : spell(text->cpu, "", cpu)};
}

static uint32_t event_of(const struct perf_charges *charges, const struct perf_fields *sample) {
    return (uint32_t)(sample->attr - charges->stacks.machine->preamble->attrs.all.items) + 1;
}

/* `sample` is NULL for a wait, which cannot fail. */
static bool find_origin(struct perf_charges *charges, const struct perf_thread *thread,
                        uint32_t cpu, const struct perf_fields *sample, struct perf_origin *origin,
                        struct error *error) {
    const uint32_t key[] = {thread->name, thread->pid, thread->tid, cpu,
                            sample ? event_of(charges, sample) : 0};
    const uint32_t id = intern(&charges->origin_keys, key, sizeof key);
    if (id < charges->origins.count) {
        *origin = charges->origins.items[id];
        return true;
    }
    struct task_text text;
    const struct perf_task task = describe(charges->samples.builder, thread, cpu, &text);
    if (!sample)
        *origin = perf_samples_wait_origin(&charges->samples, &task);
    else if (!perf_samples_origin(&charges->samples, &task,
                                  &(struct perf_header){.event = span_of(sample->attr->name),
                                                        .period = sample->period,
                                                        .has_period = true},
                                  origin, error))
        return false;
    VECTOR_PUSH(charges->origins, *origin);
    return true;
}

/* perf record --off-cpu makes its times up, at the end of the clock's range. */
static int64_t time_of(uint64_t time) {
    return time && time <= INT64_MAX ? (int64_t)time : NO_TIME;
}

bool perf_charges_add_sample(struct perf_charges *charges, struct perf_thread *thread,
                             const struct perf_fields *sample, uint32_t stack,
                             struct error *error) {
    if (sample->period > INT64_MAX)
        return error_set(error, "overflow: a sample's period does not fit 64 bits");
    if (thread->last_event != event_of(charges, sample) || thread->last_cpu != sample->cpu) {
        if (!find_origin(charges, thread, sample->cpu, sample, &thread->last_origin, error))
            return false;
        thread->last_event = event_of(charges, sample);
        thread->last_cpu = sample->cpu;
    }
    VECTOR_PUSH(charges->filling, (struct perf_charge){CHARGE_SAMPLE,
                                                       stack,
                                                       thread->index,
                                                       {thread->last_origin, time_of(sample->time),
                                                        (int64_t)sample->period}});
    return true;
}

void perf_charges_keep_stack(struct perf_charges *charges, const struct perf_thread *thread,
                             uint32_t stack) {
    VECTOR_PUSH(
        charges->filling,
        (struct perf_charge){.kind = CHARGE_KEEP_STACK, .stack = stack, .thread = thread->index});
}

void perf_charges_add_wait(struct perf_charges *charges, const struct perf_thread *thread,
                           uint32_t cpu, bool has_stack, uint64_t start, uint64_t end) {
    if (end <= start || end > INT64_MAX)
        return;
    struct perf_charge charge = {
        CHARGE_WAIT, PERF_KEPT_STACK, thread->index,
        .sample = {.time_ns = time_of(start), .period = (int64_t)(end - start)}};
    find_origin(charges, thread, cpu, NULL, &charge.sample.origin, NULL);
    if (!has_stack)
        charge.stack = perf_stacks_add_lone_frame(
            &charges->stacks,
            (struct frame){.name = builder_add_text(charges->samples.builder, "[off CPU]")});
    VECTOR_PUSH(charges->filling, charge);
}

static bool apply(struct perf_charges *charges, const struct perf_charge *charge,
                  const uint32_t *nodes, struct error *error) {
    if (charge->kind == CHARGE_SAMPLE)
        return perf_samples_add(&charges->samples, &charge->sample, nodes[charge->stack], error);
    uint32_t *kept = id_vector_slot(&charges->kept_nodes, charge->thread);
    const uint32_t node = charge->stack == PERF_KEPT_STACK ? *kept : nodes[charge->stack];
    if (charge->kind == CHARGE_WAIT)
        return perf_samples_add_wait(&charges->samples, &charge->sample, node, error);
    *kept = node;
    return true;
}

static bool exchange(struct perf_charges *charges, struct error *error) {
    const uint32_t *nodes = NULL;
    charge_vector *oldest = &charges->sent[charges->stacks.sent_count % PERF_BATCHES_OUT];
    if (!perf_stacks_exchange(&charges->stacks, &nodes, error))
        return false;
    for (size_t i = 0; i < oldest->count; i++)
        if (!apply(charges, &oldest->items[i], nodes, error))
            return false;
    const charge_vector done = *oldest;
    *oldest = charges->filling;
    charges->filling = done;
    charges->filling.count = 0;
    return true;
}

bool perf_charges_proceed(struct perf_charges *charges, struct error *error) {
    return (charges->filling.count < MOST_WAITING_CHARGES &&
            !perf_stacks_are_full(&charges->stacks)) ||
           exchange(charges, error);
}

bool perf_charges_settle(struct perf_charges *charges, struct error *error) {
    for (int batch = 0; batch <= PERF_BATCHES_OUT; batch++)
        if (!exchange(charges, error))
            return false;
    return true;
}

void perf_charges_release(struct perf_charges *charges) {
    perf_stacks_release(&charges->stacks);
    perf_samples_release(&charges->samples);
    VECTOR_RELEASE(charges->filling);
    for (size_t i = 0; i < PERF_BATCHES_OUT; i++)
        VECTOR_RELEASE(charges->sent[i]);
    VECTOR_RELEASE(charges->kept_nodes);
    intern_release(&charges->origin_keys);
    VECTOR_RELEASE(charges->origins);
}
