#include "formats/perf_data/waits.h"

#include "formats/perf/event.h"

#include <inttypes.h>

/* Beyond this share, waits whose end was not seen are worth a warning. */
enum { WAITS_PER_ESTIMATE = 100 };

void perf_waits_prepare(struct perf_waits *waits, const struct perf_preamble *preamble) {
    bool has_records = false;
    bool has_samples = false;
    bool is_measured = false;
    for (size_t i = 0; i < preamble->attrs.all.count; i++) {
        const struct perf_attr *attr = &preamble->attrs.all.items[i];
        has_records |= attr->records_switches;
        has_samples |= attr->role == ROLE_SWITCH && attr->fields & FIELD_RAW &&
                       perf_event_is_tracepoint(span_of(attr->name));
        is_measured |= attr->role == ROLE_OFF_CPU;
        waits->has_clock |= attr->role == ROLE_CLOCK || strstr(attr->name, "cycles");
    }
    waits->source = is_measured   ? WAITS_UNKNOWN
                    : has_records ? WAITS_FROM_RECORDS
                    : has_samples ? WAITS_FROM_SAMPLES
                                  : WAITS_UNKNOWN;
}

static struct perf_wait *wait_of(struct perf_waits *waits, const struct perf_thread *thread) {
    while (waits->of_thread.count <= thread->index)
        VECTOR_PUSH(waits->of_thread, (struct perf_wait){0});
    return &waits->of_thread.items[thread->index];
}

/* The idle thread waits for nothing, and one that has exited never comes back. */
static void begin_wait(struct perf_waits *waits, const struct perf_thread *thread,
                       const struct perf_fields *fields) {
    struct perf_wait *wait = wait_of(waits, thread);
    if (thread->tid && thread->tid != PERF_NO_ID && !thread->has_exited) {
        wait->start = fields->time;
        wait->cpu = fields->cpu;
    }
}

/* Returns whether the thread was waiting. */
static bool end_wait(struct perf_waits *waits, const struct perf_thread *thread, uint64_t time) {
    struct perf_wait *wait = wait_of(waits, thread);
    waits->last_time = MAX(waits->last_time, time);
    if (!wait->start)
        return false;
    perf_charges_add_wait(waits->charges, thread, wait->cpu, wait->has_stack, wait->start, time);
    waits->count++;
    waits->count_without_stack += !wait->has_stack;
    *wait = (struct perf_wait){0};
    return true;
}

void perf_waits_see_running(struct perf_waits *waits, const struct perf_thread *thread,
                            uint64_t time) {
    if (waits->source == WAITS_UNKNOWN)
        return;
    const uint64_t first_seen = wait_of(waits, thread)->first_seen;
    waits->count_estimated += end_wait(waits, thread, first_seen ? first_seen : time);
}

static void wake_next_thread(struct perf_waits *waits, const struct perf_fields *sample) {
    struct perf_machine *machine = waits->charges->stacks.machine;
    struct perf_cursor field = {span_from(sample->raw, machine->preamble->next_pid_offset),
                                sample->is_swapped, false};
    const uint32_t tid = perf_take_u32(&field);
    if (tid && machine->preamble->next_pid_offset)
        end_wait(waits, perf_machine_thread(machine, PERF_NO_ID, tid), sample->time);
}

void perf_waits_see_sample(struct perf_waits *waits, const struct perf_thread *thread,
                           const struct perf_fields *sample, uint32_t stack) {
    struct perf_wait *wait = wait_of(waits, thread);
    const bool is_tracepoint = sample->raw.length;
    waits->last_time = MAX(waits->last_time, sample->time);
    /* A thread may be sampled in the middle of its switch, so only the next switch proves that its
     * return was missed. */
    if (sample->attr->role != ROLE_SWITCH) {
        if (wait->start && !wait->first_seen)
            wait->first_seen = sample->time;
        return;
    }
    if (waits->source == WAITS_FROM_RECORDS || is_tracepoint)
        perf_waits_see_running(waits, thread, sample->time);
    if (sample->chain.length || sample->registers.length) {
        perf_charges_keep_stack(waits->charges, thread, stack);
        wait->has_stack = true;
    }
    if (waits->source == WAITS_FROM_SAMPLES && is_tracepoint) {
        begin_wait(waits, thread, sample);
        wake_next_thread(waits, sample);
    }
}

void perf_waits_see_switch(struct perf_waits *waits, const struct perf_thread *thread,
                           const struct perf_fields *trailer, bool is_leaving) {
    if (waits->source != WAITS_FROM_RECORDS)
        return;
    if (!is_leaving) {
        end_wait(waits, thread, trailer->time);
        return;
    }
    perf_waits_see_running(waits, thread, trailer->time);
    begin_wait(waits, thread, trailer);
}

void perf_waits_finish(struct perf_waits *waits) {
    const struct perf_machine *machine = waits->charges->stacks.machine;
    struct builder *builder = machine->code.builder;
    for (size_t i = 0; i < waits->of_thread.count; i++) {
        if (waits->of_thread.items[i].first_seen)
            perf_waits_see_running(waits, machine->threads.items[i], waits->last_time);
        else
            end_wait(waits, machine->threads.items[i], waits->last_time);
    }
    if (waits->count_without_stack)
        builder_note(builder, NOTE_INFO,
                     "%" PRIu64 " of %" PRIu64 " waits have no stack, and are under [off CPU]; "
                     "record with -g --switch-events -e sched:sched_switch",
                     waits->count_without_stack, waits->count);
    const bool is_doubtful = waits->count_estimated * WAITS_PER_ESTIMATE > waits->count &&
                             (!waits->has_clock || waits->source == WAITS_FROM_RECORDS);
    if (waits->count_estimated)
        builder_note(builder, is_doubtful ? NOTE_WARNING : NOTE_INFO,
                     PERF_OFF_CPU_EVENT " is too high: the end of %" PRIu64 " of %" PRIu64
                                        " waits was not recorded, so they last until the thread "
                                        "was next seen%s",
                     waits->count_estimated, waits->count,
                     waits->source == WAITS_FROM_SAMPLES ? "; record with --switch-events too"
                                                         : "");
}

void perf_waits_release(struct perf_waits *waits) {
    VECTOR_RELEASE(waits->of_thread);
}
