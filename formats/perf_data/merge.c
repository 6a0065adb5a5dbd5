#include "formats/perf_data/merge.h"

#include "formats/perf_data/time_queue.h"

#include <inttypes.h>

enum {
    /* The parts of a folder do not mark their rounds, so this much waits for stragglers. A part may
     * hold the buffers of many CPUs. */
    HELD_BYTES_OF_FOLDER = 64 << 20,
    HELD_BYTES_PER_PART = 1 << 20,
    /* For a lone source that marks none, as after perf inject. */
    MOST_HELD_BYTES = 1 << 30,
    QUIET_MS = 200,
};

struct merge {
    struct perf_replay *replay;
    /* Loose samples keep their place among the other records, but not among themselves. Staying
     * with one CPU keeps its thread, its maps and its stacks at hand. */
    struct time_queue ordered, loose;
    uint64_t arrivals;
    uint64_t latest_replayed;
    uint64_t latecomers; /* records that came after a later one had been replayed */
    bool is_swapped, has_rounds;
    size_t most_held_bytes;
    uint64_t latest;      /* of all the times so far */
    uint64_t latest_safe; /* the same when the last round ended */
    bool is_between_rounds;
};

static size_t held_bytes(const struct merge *merge) {
    return merge->ordered.held_bytes + merge->loose.held_bytes;
}

static bool replay_record(void *context, uint64_t time, struct span bytes) {
    struct merge *merge = context;
    const struct perf_record record = perf_record_at(bytes, merge->is_swapped);
    merge->latest_replayed = MAX(merge->latest_replayed, time);
    return perf_replay_apply(merge->replay, &record);
}

/* Replays records up to that time, for as long as more than so many bytes wait. */
static bool replay_queued(struct merge *merge, uint64_t latest, size_t kept_bytes) {
    const struct time_stamp end = {latest, UINT64_MAX};
    bool ok = true;
    while (ok && held_bytes(merge) > kept_bytes) {
        const struct time_stamp next = time_queue_first(&merge->ordered);
        const bool is_due = stamp_is_before(next, end);
        if (stamp_is_before(time_queue_first(&merge->loose), is_due ? next : end))
            ok = time_queue_take(&merge->loose, is_due ? next : end, replay_record, merge);
        else if (is_due)
            ok = time_queue_take(&merge->ordered, next, replay_record, merge);
        else
            break;
    }
    return ok;
}

/* A round is one pass over the CPUs' buffers. The next may bring records from before its end, but
 * none from before the end of the round before it. */
static bool end_round(struct merge *merge) {
    const uint64_t safe = merge->latest_safe;
    merge->latest_safe = merge->latest;
    merge->is_between_rounds = true;
    return !merge->has_rounds || replay_queued(merge, safe, 0);
}

/* What perf makes up for things that were there before it has no time, and applies at once. */
static bool take_record(struct merge *merge, const struct perf_record *record,
                        uint64_t *source_time) {
    if (record->type >= RECORD_ATTR)
        return record->type == RECORD_FINISHED_ROUND ? end_round(merge)
                                                     : perf_replay_describe(merge->replay, *record);
    const struct perf_attr *attr = perf_attrs_of_record(&merge->replay->preamble.attrs, record);
    const uint64_t time = attr ? perf_fields_time(attr, record) : 0;
    if (!time || time == UINT64_MAX)
        return perf_replay_apply(merge->replay, record);
    const bool is_loose = record->type == RECORD_SAMPLE && merge->has_rounds &&
                          merge->replay->are_samples_independent;
    merge->latecomers += time < merge->latest_replayed;
    time_queue_add(is_loose ? &merge->loose : &merge->ordered,
                   (struct time_stamp){time, merge->arrivals++},
                   (struct span){record->body.rest.data - RECORD_HEADER_BYTES, record->size});
    *source_time = time;
    merge->latest = MAX(merge->latest, time);
    merge->is_between_rounds = false;
    return true;
}

/* The viewer shows the profile whenever a pipe is read. Once perf has gone quiet after a round,
 * nothing more is waited for, since the next round may be minutes away. */
static bool prepare_to_pause(struct merge *merge) {
    const struct load_monitor *monitor = merge->replay->reader->monitor;
    if (!monitor->on_pause || !monitor->is_live)
        return true;
    const bool is_quiet = merge->is_between_rounds && held_bytes(merge) && !monitor->follow &&
                          !pool_wait_for(monitor->source_fd, QUIET_MS);
    return (!is_quiet || replay_queued(merge, UINT64_MAX, 0)) && perf_replay_settle(merge->replay);
}

/* Takes the records that the source has at hand, and reads more. Its time is UINT64_MAX once it has
 * ended. */
static bool advance(struct merge *merge, struct perf_source *source, uint64_t *source_time) {
    struct perf_record record;
    enum perf_source_step step = SOURCE_RECORD;
    while ((step = perf_source_next(source, &record)) == SOURCE_RECORD)
        if (!take_record(merge, &record, source_time) ||
            (held_bytes(merge) > 2 * merge->most_held_bytes &&
             !replay_queued(merge, UINT64_MAX, merge->most_held_bytes)))
            return false;
    if (step == SOURCE_ENDED) {
        *source_time = UINT64_MAX;
        return true;
    }
    if (!replay_queued(merge, UINT64_MAX, merge->most_held_bytes) || !prepare_to_pause(merge))
        return false;
    input_more(source->input);
    if (source->input->failed)
        *merge->replay->reader->error = source->input->failure;
    return !source->input->failed;
}

bool perf_merge(struct perf_replay *replay, struct perf_source *sources, size_t count) {
    struct merge merge = {.replay = replay,
                          .is_swapped = sources->is_swapped,
                          .has_rounds = count == 1,
                          .most_held_bytes =
                              count == 1 ? MOST_HELD_BYTES
                                         : HELD_BYTES_OF_FOLDER + count * HELD_BYTES_PER_PART};
    uint64_t *times = allocate_zeroed(count, sizeof *times);
    bool ok = true;
    while (ok) {
        size_t furthest_behind = 0;
        for (size_t i = 1; i < count; i++)
            furthest_behind = times[i] < times[furthest_behind] ? i : furthest_behind;
        if (times[furthest_behind] == UINT64_MAX)
            break;
        ok = advance(&merge, &sources[furthest_behind], &times[furthest_behind]);
    }
    ok = ok && replay_queued(&merge, UINT64_MAX, 0);
    if (merge.latecomers)
        builder_note(replay->reader->builder, NOTE_INFO,
                     "%" PRIu64 " records came too late to be put in order of time, so they may "
                     "have met later mappings and names",
                     merge.latecomers);
    time_queue_release(&merge.ordered);
    time_queue_release(&merge.loose);
    free(times);
    return ok;
}
