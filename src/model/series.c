#include "model/series.h"

#include "base/key_table.h"
#include "model/readings.h"
#include "model/type_kind.h"

struct series {
    id_vector snapshots;      /* those with running counts */
    bool *starts_process;     /* by place among them */
    struct reading *readings; /* in order of snapshot */
    size_t *starts;           /* of each place's readings, and then their end */
    uint32_t stack_count, sized_stack_count;
};

static uint32_t number_pair(struct key_table *table, uint32_t node, uint32_t labels,
                            uint32_t *count) {
    uint32_t *id = key_table_pair(table, node, labels);
    if (*id == KEY_TABLE_NEW)
        *id = (*count)++;
    return *id;
}

/* Its place in the series; past the end if no snapshot of that time is to be differenced. */
static uint32_t find_snapshot(const struct series *series, const struct profile *profile,
                              int64_t time_ns) {
    for (size_t first = 0, end = series->snapshots.count; first < end;) {
        const size_t middle = (first + end) / 2;
        const int64_t at_ns = profile->snapshots.items[series->snapshots.items[middle]].time_ns;
        if (at_ns == time_ns)
            return (uint32_t)middle;
        if (at_ns < time_ns)
            first = middle + 1;
        else
            end = middle;
    }
    return (uint32_t)series->snapshots.count;
}

static void gather_readings(struct series *series, const struct profile *profile) {
    const struct samples *samples = &profile->samples;
    struct keyed_id *order = allocate(samples->count, sizeof *order);
    for (uint32_t i = 0; i < samples->count; i++)
        order[i] = (struct keyed_id){find_snapshot(series, profile, samples_time(samples, i)), i};
    sort_by_key(order, samples->count);
    struct intern_table sets = {0};
    uint32_t *sizeless = allocate(intern_count(&profile->label_sets), sizeof *sizeless);
    for (uint32_t id = 0; id < intern_count(&profile->label_sets); id++)
        sizeless[id] = readings_sizeless_labels(profile, id, &sets);
    intern_release(&sets);
    struct key_table stacks = {0};
    struct key_table sized_stacks = {0};
    series->readings = allocate(samples->count + 1, sizeof *series->readings);
    series->starts = allocate_zeroed(series->snapshots.count + 1, sizeof *series->starts);
    for (size_t place = 0, i = 0; place < series->snapshots.count; place++) {
        for (; i < samples->count && order[i].key == place; i++) {
            const uint32_t node = samples->node[order[i].id];
            const uint32_t labels = samples->labels[order[i].id];
            series->readings[i] = (struct reading){
                order[i].id, number_pair(&stacks, node, sizeless[labels], &series->stack_count),
                number_pair(&sized_stacks, node, labels, &series->sized_stack_count)};
        }
        series->starts[place + 1] = i;
    }
    key_table_release(&sized_stacks);
    key_table_release(&stacks);
    free(sizeless);
    free(order);
}

/* Of the snapshots from one place up to another. */
static struct readings readings_of(const struct series *series, size_t first, size_t end,
                                   const int64_t *values) {
    return (struct readings){series->readings + series->starts[first],
                             series->readings + series->starts[end], values};
}

static void find_restarts(struct series *series, const int64_t *values) {
    int64_t *old = allocate(series->stack_count, sizeof *old);
    int64_t *new = allocate(series->stack_count, sizeof *new);
    for (size_t i = 1; i < series->snapshots.count; i++)
        series->starts_process[i] |= readings_have_fallen(
            readings_of(series, i - 1, i, values), readings_of(series, i, i + 1, values), old, new);
    free(new);
    free(old);
}

/* Lowers each reading to the next one of its stack, so that the differences add up to the last. */
static void level_dips(const struct series *series, size_t first, size_t end, int64_t *values,
                       int64_t *room) {
    for (size_t i = series->starts[first]; i < series->starts[end]; i++)
        room[series->readings[i].stack] = INT64_MAX;
    for (size_t i = end; i-- > first;) {
        const struct readings snapshot = readings_of(series, i, i + 1, values);
        for (const struct reading *reading = snapshot.first; reading < snapshot.end; reading++) {
            values[reading->sample] = MIN(values[reading->sample], room[reading->stack]);
            room[reading->stack] -= reading_count(values, reading);
        }
        readings_sum(snapshot, room);
    }
}

static void difference_values(void *context, int64_t *values) {
    const struct series *series = context;
    struct reading_tallies tallies =
        reading_tallies_new(series->stack_count, series->sized_stack_count);
    for (size_t first = 0, end = 1; first < series->snapshots.count; end++)
        if (end == series->snapshots.count || series->starts_process[end]) {
            level_dips(series, first, end, values, tallies.stacks);
            reading_tallies_clear(&tallies, readings_of(series, first, end, values));
            for (; first < end; first++)
                readings_subtract_earlier(readings_of(series, first, first + 1, values), values,
                                          &tallies);
        }
    reading_tallies_release(&tallies);
}

void series_describe(struct builder *builder, const bool *starts_process) {
    const struct profile *profile = builder_profile(builder);
    int64_t before_ns = 0;
    size_t count = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        struct snapshot snapshot = profile->snapshots.items[i];
        if (snapshot.counting != COUNTING_RUNNING)
            continue;
        snapshot.counting = !count                  ? COUNTING_FIRST
                            : starts_process[count] ? COUNTING_RESTARTED
                                                    : COUNTING_DIFFERENCE;
        if (!count++ || __builtin_sub_overflow(snapshot.time_ns, before_ns, &snapshot.duration_ns))
            snapshot.duration_ns = 0;
        before_ns = snapshot.time_ns;
        builder_replace_snapshot(builder, i, snapshot);
        if (snapshot.counting == COUNTING_RESTARTED)
            builder_note(builder, NOTE_INFO, "the counts start again at snapshot %zu, %s", i + 1,
                         profile_text(profile, snapshot.name));
    }
    const size_t restarts = series_count_restarts(profile);
    if (restarts > 1 && 3 * restarts >= count)
        builder_note(builder, NOTE_WARNING,
                     "the counts start again %zu times in %zu snapshots; if these are not of one "
                     "process at a time, --merge adds them",
                     restarts, count);
}

void series_difference(struct builder *builder) {
    const struct profile *profile = builder_profile(builder);
    struct series series = {0};
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i].counting == COUNTING_RUNNING)
            VECTOR_PUSH(series.snapshots, (uint32_t)i);
    if (!series.snapshots.count)
        return;
    series.starts_process = allocate_zeroed(series.snapshots.count, sizeof(bool));
    gather_readings(&series, profile);
    for (uint32_t type = 0; type < profile->types.count; type++)
        if (type_kind_of(profile, type) == TYPE_CUMULATIVE &&
            readings_can_show_restart(profile, type))
            find_restarts(&series, profile_values(profile, type));
    for (uint32_t type = 0; type < profile->types.count; type++)
        if (type_kind_of(profile, type) == TYPE_CUMULATIVE && profile->types.items[type].total)
            builder_lower_values(builder, type, difference_values, &series);
    series_describe(builder, series.starts_process);
    free(series.starts_process);
    free(series.readings);
    free(series.starts);
    VECTOR_RELEASE(series.snapshots);
}

size_t series_count_restarts(const struct profile *profile) {
    size_t count = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++)
        count += profile->snapshots.items[i].counting == COUNTING_RESTARTED;
    return count;
}
