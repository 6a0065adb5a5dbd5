#include "formats/perf_data/replay.h"

#include "base/processor.h"

#include <inttypes.h>

enum {
    MISC_LEAVING_CPU = 1 << 13,
    MISC_DROPPED_BY_FILTER = 1 << 15,
    /* A few throttles are usual while the kernel looks for the period that gives the frequency. */
    SAMPLES_PER_USUAL_THROTTLE = 100,
};

void perf_replay_start(struct perf_replay *replay, struct reader *reader) {
    struct builder *builder = reader->builder;
    const struct perf_surroundings *surroundings = &reader->options->perf;
    *replay = (struct perf_replay){
        .reader = reader,
        .preamble = {.builder = builder},
        .machine = {.preamble = &replay->preamble,
                    .code.builder = builder,
                    .has_avx2 = processor_has_avx2(),
                    .kallsyms = surroundings->kallsyms
                                    ? builder_add_text(builder, surroundings->kallsyms)
                                    : 0},
        .charges = {.stacks = {.machine = &replay->machine, .unwinder = surroundings->unwinder},
                    .samples.builder = builder},
        .waits = {.charges = &replay->charges}};
    builder_metadata(builder)->is_perf_recording = true;
}

bool perf_replay_check_decoding(const struct perf_replay *replay) {
    return !replay->preamble.undecoded || !replay->reader->options->perf.undecoded ||
           error_set(replay->reader->error, "only perf decodes %s", replay->preamble.undecoded);
}

bool perf_replay_describe(struct perf_replay *replay, struct perf_record record) {
    replay->unreadable_records += !perf_preamble_add_record(&replay->preamble, record);
    replay->is_prepared = replay->are_samples_independent = false;
    if (record.type == RECORD_BUILD_ID)
        perf_machine_learn_build_ids(&replay->machine);
    return perf_replay_check_decoding(replay);
}

static void prepare(struct perf_replay *replay) {
    struct metadata *meta = builder_metadata(replay->reader->builder);
    size_t event_count = 0; /* their types are in the order of their first samples */
    bool has_counters = false;
    for (size_t i = 0; i < replay->preamble.attrs.all.count; i++) {
        const struct perf_attr *attr = &replay->preamble.attrs.all.items[i];
        meta->has_call_graphs |= attr->role != ROLE_DUMMY && attr->fields & FIELD_CALLCHAIN;
        event_count += attr->role != ROLE_DUMMY;
        has_counters |= (attr->fields & FIELD_READ) != 0;
        if (!(attr->fields & FIELD_STACK_USER))
            meta->depth_cap = MAX(meta->depth_cap, attr->most_frames);
    }
    perf_waits_prepare(&replay->waits, &replay->preamble);
    replay->are_samples_independent =
        event_count == 1 && !has_counters && replay->waits.source == WAITS_UNKNOWN;
    replay->is_prepared = true;
}

/* With -e '{a,b}:S', a sample has each member's running count, and stands for what they gained. */
static bool add_counters(struct perf_replay *replay, struct perf_thread *thread,
                         struct perf_fields *sample, uint32_t stack) {
    struct perf_fields member = *sample;
    for (uint64_t id, value; perf_fields_take_counter(sample, &id, &value);) {
        const uint64_t key[] = {id, sample->attr->is_inherited ? sample->tid : 0};
        const uint32_t counter = intern(&replay->counter_keys, key, sizeof key);
        if (counter == replay->counter_values.count)
            VECTOR_PUSH(replay->counter_values, 0);
        uint64_t *last = &replay->counter_values.items[counter];
        member.attr = perf_attrs_find(&replay->preamble.attrs, id);
        member.period = value >= *last ? value - *last : value;
        *last = value;
        replay->unreadable_records += !member.attr;
        if (member.attr && member.period &&
            !perf_charges_add_sample(&replay->charges, thread, &member, stack,
                                     replay->reader->error))
            return false;
    }
    return true;
}

static bool add_sample(struct perf_replay *replay, struct perf_fields *sample) {
    struct perf_thread *thread = perf_machine_thread(&replay->machine, sample->pid, sample->tid);
    const uint32_t stack = perf_stacks_add(&replay->charges.stacks, thread, sample);
    replay->samples++;
    if (replay->waits.source != WAITS_UNKNOWN)
        perf_waits_see_sample(&replay->waits, thread, sample, stack);
    return sample->counters.length ? add_counters(replay, thread, sample, stack)
                                   : perf_charges_add_sample(&replay->charges, thread, sample,
                                                             stack, replay->reader->error);
}

static bool end_thread(struct perf_replay *replay, struct perf_cursor body, uint64_t time) {
    const uint32_t pid = perf_take_u32(&body);
    perf_take_u32(&body); /* the parent's */
    const uint32_t tid = perf_take_u32(&body);
    if (body.has_overrun)
        return false;
    /* It stays known, since it runs a little longer. */
    struct perf_thread *thread = perf_machine_thread(&replay->machine, pid, tid);
    perf_waits_see_running(&replay->waits, thread, time);
    thread->has_exited = true;
    return true;
}

/* False if the record is damaged. */
static bool apply_other(struct perf_replay *replay, const struct perf_attr *attr,
                        struct perf_record record) {
    struct perf_machine *machine = &replay->machine;
    const struct perf_fields trailer = perf_fields_of_trailer(attr, &record);
    switch (record.type) {
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return perf_machine_map(machine, record);
    case RECORD_KSYMBOL:
        return perf_machine_add_kernel_symbol(machine, record);
    case RECORD_COMM:
        return perf_machine_name_thread(machine, record);
    case RECORD_FORK:
        return perf_machine_fork(machine, record);
    case RECORD_EXIT:
        return end_thread(replay, record.body, trailer.time);
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        perf_waits_see_switch(&replay->waits,
                              perf_machine_thread(machine, trailer.pid, trailer.tid), &trailer,
                              record.misc & MISC_LEAVING_CPU);
        return true;
    case RECORD_LOST:
        perf_take_u64(&record.body); /* the event's id */
        replay->lost_records += perf_take_u64(&record.body);
        return !record.body.has_overrun;
    case RECORD_LOST_SAMPLES:
        if (!(record.misc & MISC_DROPPED_BY_FILTER))
            replay->lost_samples += perf_take_u64(&record.body);
        return !record.body.has_overrun;
    default:
        replay->throttles += record.type == RECORD_THROTTLE;
        return true;
    }
}

bool perf_replay_apply(struct perf_replay *replay, const struct perf_record *record) {
    if (!replay->is_prepared)
        prepare(replay);
    const struct perf_attrs *attrs = &replay->preamble.attrs;
    const struct perf_attr *attr = perf_attrs_of_record(attrs, record);
    struct perf_fields sample;
    if (record->type != RECORD_SAMPLE)
        replay->unreadable_records +=
            !attrs->all.count || !apply_other(replay, attr ? attr : attrs->all.items, *record);
    else if (!attr || !perf_fields_of_sample(attr, record, &sample))
        replay->unreadable_records++;
    else if (!add_sample(replay, &sample))
        return false;
    return perf_charges_proceed(&replay->charges, replay->reader->error);
}

bool perf_replay_settle(struct perf_replay *replay) {
    return perf_charges_settle(&replay->charges, replay->reader->error);
}

static void note_gaps(const struct perf_replay *replay) {
    struct builder *builder = replay->reader->builder;
    /* perf counts the same losses in two ways, and either may miss the last of them. */
    const uint64_t lost = MAX(replay->lost_records, replay->lost_samples);
    if (lost)
        perf_samples_note_lost(builder, lost);
    if (replay->throttles)
        builder_note(builder,
                     replay->throttles > replay->samples / SAMPLES_PER_USUAL_THROTTLE ? NOTE_WARNING
                                                                                      : NOTE_INFO,
                     "the kernel throttled sampling %" PRIu64
                     " time%s, and took no samples meanwhile; record with a lower -F",
                     replay->throttles, replay->throttles == 1 ? "" : "s");
    if (replay->samples && !builder_metadata(builder)->has_call_graphs)
        perf_samples_note_no_call_graphs(builder);
    if (replay->charges.stacks.has_skipped_copies)
        builder_note(builder, NOTE_WARNING,
                     "the stacks of --call-graph dwarf were not unwound, so callers in user space "
                     "are missing");
}

bool perf_replay_finish(struct perf_replay *replay) {
    perf_waits_finish(&replay->waits);
    note_gaps(replay);
    return perf_replay_settle(replay);
}

void perf_replay_release(struct perf_replay *replay) {
    perf_waits_release(&replay->waits);
    perf_charges_release(&replay->charges);
    perf_machine_release(&replay->machine);
    perf_preamble_release(&replay->preamble);
    intern_release(&replay->counter_keys);
    VECTOR_RELEASE(replay->counter_values);
}
