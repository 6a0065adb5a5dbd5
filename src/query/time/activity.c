#include "query/time/activity.h"

#include "base/timestamp.h"
#include "base/units.h"

/* Rows under a coarse clock are sums, whose values are not periods. */
static double find_ns_per_value(const struct activity *activity) {
    const struct common_type *type = &activity->analysis->type;
    const struct unit unit = unit_lookup(span_of(type->unit));
    const bool lasts = activity->has_exact_lengths ||
                       activity->clock_step_ns <= 10 * (uint64_t)NANOSECONDS_PER_MILLISECOND;
    return unit.family == UNIT_TIME && lasts
               ? (double)unit.size / (double)power_of_ten(type->places)
               : 0;
}

static size_t count_used(const struct tracks *tracks) {
    size_t count = 0;
    for (size_t i = 0; i < tracks->count; i++)
        count += tracks->sizes[i] > 0;
    return count;
}

static void divide_among_threads(struct activity *activity) {
    const struct threads *threads = &activity->threads;
    struct tracks *tracks = activity->tracks;
    const uint32_t set_count = intern_count(&activity->filtered->profile->label_sets);
    tracks[LANE_THREAD] = tracks_divide(&tracks[LANE_ALL], threads->of_labels, threads->all.count);
    bool *is_used = allocate_zeroed(threads->processes.count, sizeof *is_used);
    size_t used = 0;
    for (size_t i = 0; i < threads->all.count; i++) {
        const uint32_t process = threads->all.items[i].process;
        used += tracks[LANE_THREAD].sizes[i] > 0 && !is_used[process];
        is_used[process] |= tracks[LANE_THREAD].sizes[i] > 0;
    }
    free(is_used);
    if (used < 2 || used == count_used(&tracks[LANE_THREAD]))
        return;
    uint32_t *processes = allocate(set_count, sizeof *processes);
    for (uint32_t set = 0; set < set_count; set++)
        processes[set] = threads->all.items[threads->of_labels[set]].process;
    tracks[LANE_PROCESS] = tracks_divide(&tracks[LANE_ALL], processes, threads->processes.count);
    free(processes);
}

const struct activity *activity_new(const struct analysis *over_time, size_t run) {
    struct activity *activity = allocate_zeroed(1, sizeof *activity);
    const struct filtered_run *filtered = activity->filtered = &over_time->filtered_runs.items[run];
    const struct profile *profile = filtered->profile;
    activity->analysis = over_time;
    activity->holders = holders_new(filtered, &over_time->rows);
    activity->has_exact_lengths =
        profile->types.items[filtered->measure.type].timing == TIMING_LENGTH;
    if (!timeline_is_continuous(over_time))
        return activity;
    activity->clock_step_ns = timeline_clock_step_ns(&profile->samples);
    activity->tracks[LANE_ALL] = tracks_new(filtered, find_ns_per_value(activity));
    if (over_time->filtered_runs.count > 1)
        return activity;
    activity->threads = threads_find(profile);
    if (activity->threads.all.count > 1)
        divide_among_threads(activity);
    return activity;
}

void activity_free(const struct activity *made) {
    struct activity *activity = (struct activity *)made;
    if (!activity)
        return;
    for (size_t kind = 0; kind < LANE_KIND_COUNT; kind++)
        tracks_release(&activity->tracks[kind]);
    threads_release(&activity->threads);
    free(activity->holders);
    free(activity);
}

int64_t activity_end_ns(const struct activity *activity) {
    const int64_t end_ns = activity->filtered->run->indexed->end_ns;
    return activity->has_exact_lengths
               ? MAX(end_ns, tracks_extent(&activity->tracks[LANE_ALL]).until_ns)
               : end_ns;
}

struct tally {
    const struct activity *activity;
    uint32_t only;  /* the holder whose leaves are counted; ROW_ALL to count holders */
    double *sizes;  /* by row */
    id_vector rows; /* those that have a size */
};

static void count_entry(void *context, uint32_t entry, double size) {
    struct tally *tally = context;
    const struct activity *activity = tally->activity;
    const struct holder holder = activity->holders[activity->filtered->entries[entry].key];
    const uint32_t row = tally->only ? holder.leaf : holder.row;
    if (!row || (tally->only && holder.row != tally->only))
        return;
    if (tally->sizes[row] == 0)
        VECTOR_PUSH(tally->rows, row);
    tally->sizes[row] += size;
}

static struct work_share take_largest(struct tally *tally) {
    struct work_share best = {0};
    for (size_t i = 0; i < tally->rows.count; i++)
        if (tally->sizes[tally->rows.items[i]] > best.size)
            best = (struct work_share){tally->rows.items[i], tally->sizes[tally->rows.items[i]]};
    tally->sizes[best.row] = 0;
    return best;
}

bool activity_find_works(const struct activity *activity, struct lane lane, struct time_range range,
                         size_t most, struct works *works) {
    const struct tracks *tracks = &activity->tracks[lane.kind];
    const bool spreads = activity->has_exact_lengths;
    struct tally tally = {
        activity, .sizes = allocate_zeroed(rows_count(&activity->analysis->rows), sizeof(double))};
    *works = (struct works){0};
    bool ok = tracks_visit(tracks, lane.track, range, spreads, most, count_entry, &tally);
    while (ok && works->count < MIN(MOST_WORKS, tally.rows.count))
        works->top[works->count++] = take_largest(&tally);
    while (tally.rows.count)
        tally.sizes[tally.rows.items[--tally.rows.count]] = 0;
    tally.only = works->top[0].row;
    ok = ok && (!tally.only ||
                tracks_visit(tracks, lane.track, range, spreads, most, count_entry, &tally));
    works->leaf = take_largest(&tally);
    VECTOR_RELEASE(tally.rows);
    free(tally.sizes);
    return ok;
}
