#include "model/series.h"

#include "base/key_table.h"
#include "model/readings.h"
#include "model/type_kind.h"

struct snapshot_readings {
    size_t snapshot;
    const struct reading *first, *end;
};

struct series {
    VECTOR(struct snapshot_readings) snapshots;
    bool *starts_process;     /* by place among them */
    struct reading *readings; /* in order of snapshot */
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
        const int64_t at_ns =
            profile->snapshots.items[series->snapshots.items[middle].snapshot].time_ns;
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
    for (size_t place = 0, i = 0; place < series->snapshots.count; place++) {
        series->snapshots.items[place].first = series->readings + i;
        for (; i < samples->count && order[i].key == place; i++) {
            const uint32_t node = samples->node[order[i].id];
            const uint32_t labels = samples->labels[order[i].id];
            series->readings[i] = (struct reading){
                order[i].id, number_pair(&stacks, node, sizeless[labels], &series->stack_count),
                number_pair(&sized_stacks, node, labels, &series->sized_stack_count)};
        }
        series->snapshots.items[place].end = series->readings + i;
    }
    key_table_release(&sized_stacks);
    key_table_release(&stacks);
    free(sizeless);
    free(order);
}

static struct readings readings_of(const struct snapshot_readings *snapshot,
                                   const int64_t *values) {
    return (struct readings){snapshot->first, snapshot->end, values};
}

static void find_restarts(struct series *series, const int64_t *values) {
    int64_t *old = allocate(series->stack_count, sizeof *old);
    int64_t *new = allocate(series->stack_count, sizeof *new);
    for (size_t i = 1; i < series->snapshots.count; i++)
        series->starts_process[i] |=
            readings_have_fallen(readings_of(&series->snapshots.items[i - 1], values),
                                 readings_of(&series->snapshots.items[i], values), old, new);
    free(new);
    free(old);
}

/* Lowers each reading to the next one of its stack, so that the differences add up to the last. */
static void level_dips(const struct snapshot_readings *snapshots, size_t count, int64_t *values,
                       int64_t *room) {
    for (size_t i = 0; i < count; i++)
        for (const struct reading *reading = snapshots[i].first; reading < snapshots[i].end;
             reading++)
            room[reading->stack] = INT64_MAX;
    for (size_t i = count; i--;) {
        for (const struct reading *reading = snapshots[i].first; reading < snapshots[i].end;
             reading++) {
            values[reading->sample] = MIN(values[reading->sample], room[reading->stack]);
            room[reading->stack] -= reading_count(values, reading);
        }
        readings_sum(readings_of(&snapshots[i], values), room);
    }
}

/* By stack and by sized stack, the latest reading; and the same as the next snapshot pays it off.
 */
struct tallies {
    int64_t *stacks, *sized_stacks;
    int64_t *owed, *sized_owed;
};

static int64_t pay(int64_t *value, int64_t most) {
    const int64_t paid = MIN(MAX(*value, 0), most);
    *value -= paid;
    return paid;
}

static void subtract_earlier(const struct snapshot_readings *snapshot, int64_t *values,
                             const struct tallies *tallies) {
    for (const struct reading *reading = snapshot->first; reading < snapshot->end; reading++) {
        tallies->owed[reading->stack] = tallies->stacks[reading->stack];
        tallies->sized_owed[reading->sized_stack] = tallies->sized_stacks[reading->sized_stack];
    }
    readings_sum(readings_of(snapshot, values), tallies->stacks);
    for (const struct reading *reading = snapshot->first; reading < snapshot->end; reading++)
        tallies->sized_stacks[reading->sized_stack] = 0;
    for (const struct reading *reading = snapshot->first; reading < snapshot->end; reading++) {
        int64_t *owed = &tallies->owed[reading->stack];
        int64_t *sized_owed = &tallies->sized_owed[reading->sized_stack];
        tallies->sized_stacks[reading->sized_stack] += reading_count(values, reading);
        const int64_t paid = pay(&values[reading->sample], MIN(*owed, *sized_owed));
        *owed -= paid;
        *sized_owed -= paid;
    }
    for (const struct reading *reading = snapshot->first; reading < snapshot->end; reading++)
        tallies->owed[reading->stack] -=
            pay(&values[reading->sample], tallies->owed[reading->stack]);
}

static void difference_process(const struct snapshot_readings *snapshots, size_t count,
                               int64_t *values, const struct tallies *tallies) {
    level_dips(snapshots, count, values, tallies->stacks);
    for (size_t i = 0; i < count; i++)
        for (const struct reading *reading = snapshots[i].first; reading < snapshots[i].end;
             reading++)
            tallies->stacks[reading->stack] = tallies->sized_stacks[reading->sized_stack] = 0;
    for (size_t i = 0; i < count; i++)
        subtract_earlier(&snapshots[i], values, tallies);
}

static void difference_values(void *context, int64_t *values) {
    const struct series *series = context;
    const struct tallies tallies = {
        .stacks = allocate(series->stack_count, sizeof(int64_t)),
        .owed = allocate(series->stack_count, sizeof(int64_t)),
        .sized_stacks = allocate(series->sized_stack_count, sizeof(int64_t)),
        .sized_owed = allocate(series->sized_stack_count, sizeof(int64_t))};
    for (size_t first = 0, end = 1; first < series->snapshots.count; end++)
        if (end == series->snapshots.count || series->starts_process[end]) {
            difference_process(&series->snapshots.items[first], end - first, values, &tallies);
            first = end;
        }
    free(tallies.stacks);
    free(tallies.owed);
    free(tallies.sized_stacks);
    free(tallies.sized_owed);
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

/* `model` may be NULL. */
static void difference(struct builder *builder, const struct profile *model) {
    const struct profile *profile = builder_profile(builder);
    struct series series = {0};
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i].counting == COUNTING_RUNNING)
            VECTOR_PUSH(series.snapshots, (struct snapshot_readings){.snapshot = i});
    if (!series.snapshots.count)
        return;
    series.starts_process = allocate_zeroed(series.snapshots.count, sizeof(bool));
    gather_readings(&series, profile);
    for (size_t i = 0; model && i < series.snapshots.count; i++)
        series.starts_process[i] =
            model->snapshots.items[series.snapshots.items[i].snapshot].counting ==
            COUNTING_RESTARTED;
    for (uint32_t type = 0; !model && type < profile->types.count; type++)
        if (type_kind_of(profile, type) == TYPE_CUMULATIVE &&
            readings_can_show_restart(profile, type))
            find_restarts(&series, profile_values(profile, type));
    for (uint32_t type = 0; type < profile->types.count; type++)
        if (type_kind_of(profile, type) == TYPE_CUMULATIVE && profile->types.items[type].total)
            builder_lower_values(builder, type, difference_values, &series);
    series_describe(builder, series.starts_process);
    free(series.starts_process);
    free(series.readings);
    VECTOR_RELEASE(series.snapshots);
}

void series_difference(struct builder *builder) {
    difference(builder, NULL);
}

void series_difference_like(struct builder *builder, const struct profile *model) {
    difference(builder, model);
}

size_t series_count_restarts(const struct profile *profile) {
    size_t count = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++)
        count += profile->snapshots.items[i].counting == COUNTING_RESTARTED;
    return count;
}
