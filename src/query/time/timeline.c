#include "query/time/timeline.h"

#include "base/timestamp.h"
#include "base/units.h"
#include "model/type_kind.h"

#include <stdio.h>

/* Times before 2001 are not dates, but time since a machine started, or a snapshot's number. */
#define EARLIEST_DATE_NS (INT64_C(1000000000) * NANOSECONDS_PER_SECOND)

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool timeline_is_continuous(const struct analysis *over_time) {
    for (size_t i = 0; i < over_time->filtered_runs.count; i++)
        if (over_time->filtered_runs.items[i].profile->snapshots.count)
            return false;
    return !over_time->type.is_gauge;
}

uint64_t timeline_clock_step_ns(const struct samples *samples) {
    uint64_t step = 0;
    for (size_t i = 0; i < samples->count && step != 1; i++)
        if (samples->time_ns[i] != NO_TIME)
            step = greatest_common_divisor((uint64_t)samples->time_ns[i], step);
    return MIN(step, 3600 * (uint64_t)NANOSECONDS_PER_SECOND);
}

uint64_t timeline_round_step_ns(uint64_t least_ns) {
    static const uint64_t seconds[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                       600, 900, 1800, 3600, 7200, 21600, 43200, 86400};
    for (uint64_t decade = 1; decade < (uint64_t)NANOSECONDS_PER_SECOND; decade *= 10)
        for (size_t i = 0; i < 3; i++)
            if (decade * seconds[i] >= least_ns)
                return decade * seconds[i];
    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        if (seconds[i] * NANOSECONDS_PER_SECOND >= least_ns)
            return seconds[i] * NANOSECONDS_PER_SECOND;
    return least_ns;
}

static uint64_t time_covered_ns(const struct indexed_profile *indexed) {
    return (uint64_t)indexed->end_ns - (uint64_t)indexed->start_ns;
}

static size_t first_charted_snapshot(const struct filtered_run *filtered) {
    const struct profile *profile = filtered->profile;
    return profile->snapshots.count > 1 && profile->snapshots.items[0].counting == COUNTING_FIRST &&
           type_kind_of(profile, filtered->measure.type) == TYPE_CUMULATIVE;
}

static size_t snapshots_per_column(const struct profile *profile, size_t first,
                                   size_t most_columns) {
    return (profile->snapshots.count - first + most_columns - 1) / most_columns;
}

struct column_size {
    size_t snapshots;
    uint64_t step_ns;
};

static struct column_size size_columns(const struct analysis *over_time, size_t most_columns) {
    struct column_size size = {1, 1};
    for (size_t i = 0; i < over_time->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &over_time->filtered_runs.items[i];
        const struct profile *profile = filtered->profile;
        if (profile->snapshots.count) {
            size.snapshots =
                MAX(size.snapshots,
                    snapshots_per_column(profile, first_charted_snapshot(filtered), most_columns));
            continue;
        }
        /* A few samples to a column, or the chart shows only where each happened to fall. */
        const uint64_t columns = MIN(most_columns, MAX(profile->samples.count / 4, 20));
        const uint64_t step_ns =
            timeline_round_step_ns(MAX(time_covered_ns(filtered->run->indexed) / columns + 1,
                                       timeline_clock_step_ns(&profile->samples)));
        size.step_ns = MAX(size.step_ns, step_ns);
    }
    return size;
}

static void divide_time(struct timeline *timeline, struct column_size size) {
    const struct indexed_profile *indexed = timeline->filtered->run->indexed;
    const struct profile *profile = indexed->profile;
    if (profile->snapshots.count) {
        for (size_t i = first_charted_snapshot(timeline->filtered); i < profile->snapshots.count;
             i += size.snapshots)
            VECTOR_PUSH(timeline->edges_ns, profile->snapshots.items[i].time_ns);
    } else {
        timeline->step_ns = (int64_t)MIN(size.step_ns, INT64_MAX);
        for (uint64_t i = 0; i == 0 || i <= (time_covered_ns(indexed) - 1) / size.step_ns; i++)
            VECTOR_PUSH(timeline->edges_ns,
                        (int64_t)((uint64_t)indexed->start_ns + i * size.step_ns));
    }
    timeline->count = timeline->edges_ns.count;
    VECTOR_PUSH(timeline->edges_ns, indexed->end_ns);
}

size_t timeline_column_at(const struct timeline *timeline, int64_t time_ns) {
    size_t first = 0;
    for (size_t end = timeline->count; end - first > 1;) {
        const size_t middle = (first + end) / 2;
        if (timeline->edges_ns.items[middle] <= time_ns)
            first = middle;
        else
            end = middle;
    }
    return first;
}

/* A stack's samples mostly come in order of time, so the columns from the last on are tried first.
 */
static size_t column_after(const struct timeline *timeline, size_t last, int64_t time_ns) {
    const int64_t *edges_ns = timeline->edges_ns.items;
    for (size_t column = last; column < MIN(last + 3, timeline->count); column++)
        if (edges_ns[column] <= time_ns && time_ns < edges_ns[column + 1])
            return column;
    return timeline_column_at(timeline, time_ns);
}

/* A snapshot replaces all earlier ones in its column. */
static void keep_last_snapshots(const struct timeline *timeline) {
    const struct filtered_run *filtered = timeline->filtered;
    const struct profile *profile = filtered->profile;
    int64_t *latest_ns = allocate_zeroed(timeline->count, sizeof *latest_ns);
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        const int64_t time_ns = profile->snapshots.items[i].time_ns;
        latest_ns[timeline_column_at(timeline, time_ns)] = time_ns;
    }
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        uint32_t *column = &timeline->entry_columns[entry];
        if (*column != NO_COLUMN &&
            profile->samples.time_ns[filtered->entries[entry].id] != latest_ns[*column])
            *column = NO_COLUMN;
    }
    free(latest_ns);
}

/* A reading replaces the earlier ones of its own stack and labels in its column. */
static void keep_last_readings(const struct timeline *timeline) {
    const struct filtered_run *filtered = timeline->filtered;
    const struct profile *profile = filtered->profile;
    struct intern_table gauges = {0};
    VECTOR(int64_t) latest_ns = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t entry = 0; entry < filtered->count; entry++) {
            const uint32_t sample = filtered->entries[entry].id;
            const uint32_t key[] = {timeline->entry_columns[entry], profile->samples.node[sample],
                                    profile->samples.labels[sample]};
            const uint32_t gauge = intern(&gauges, key, sizeof key);
            if (gauge >= latest_ns.count)
                VECTOR_PUSH(latest_ns, NO_TIME);
            if (!pass && filtered_run_value(filtered, entry))
                latest_ns.items[gauge] =
                    MAX(latest_ns.items[gauge], profile->samples.time_ns[sample]);
            if (pass && profile->samples.time_ns[sample] != latest_ns.items[gauge])
                timeline->entry_columns[entry] = NO_COLUMN;
        }
    VECTOR_RELEASE(latest_ns);
    intern_release(&gauges);
}

static void narrow(struct timeline *timeline, struct time_range range) {
    size_t first = timeline_column_at(timeline, range.since_ns);
    first += timeline->filtered->profile->snapshots.count &&
             timeline->edges_ns.items[first] < range.since_ns && first + 1 < timeline->count;
    const size_t last = range.until_ns > range.since_ns
                            ? MAX(timeline_column_at(timeline, range.until_ns - 1), first)
                            : first;
    for (uint32_t entry = 0; entry < timeline->filtered->count; entry++) {
        uint32_t *column = &timeline->entry_columns[entry];
        *column = *column >= first && *column <= last ? *column - (uint32_t)first : NO_COLUMN;
    }
    timeline->count = last - first + 1;
    timeline->edges_ns.count = timeline->count + 1;
    memmove(timeline->edges_ns.items, timeline->edges_ns.items + first,
            timeline->edges_ns.count * sizeof(int64_t));
}

const struct run *timeline_run_of(const struct run_set *run_set, enum side side) {
    for (size_t i = 0; i < run_set->runs.count; i++)
        if (run_set->runs.items[i].side == side &&
            run_set->runs.items[i].indexed->start_ns != NO_TIME)
            return &run_set->runs.items[i];
    return NULL;
}

static bool differ_only_in_time(const struct run *base, const struct run *new) {
    return base->indexed == new->indexed && !base->scope.filters.count &&
           !new->scope.filters.count && !base->scope.type && !new->scope.type &&
           (base->scope.since || base->scope.until || new->scope.since || new->scope.until);
}

/* A new reference. Of an overview, as much of the series as the columns can show. */
static const struct indexed_profile *with_times(const struct analysis *analysis,
                                                const struct run *run, size_t most_columns) {
    const struct profile *profile = run->indexed->profile;
    if (!profile->fuller)
        return indexed_profile_retain(run->indexed);
    const struct filtered_run *filtered =
        &analysis->filtered_runs.items[run - analysis->run_set.runs.items];
    const size_t first = first_charted_snapshot(filtered);
    const size_t length = snapshots_per_column(profile, first, most_columns);
    bool *ends_part = allocate(profile->snapshots.count, sizeof *ends_part);
    for (size_t i = 0; i < profile->snapshots.count; i++)
        ends_part[i] = (i + 1 - first) % length == 0;
    const struct indexed_profile *abridged =
        indexed_profile_abridge(run->indexed, ends_part, filtered->measure.type);
    free(ends_part);
    return abridged;
}

const struct analysis *timeline_analyse(const struct analysis *analysis, size_t most_columns,
                                        struct error *error) {
    const struct run *runs[SIDE_COUNT] = {timeline_run_of(&analysis->run_set, SIDE_BASE),
                                          timeline_run_of(&analysis->run_set, SIDE_NEW)};
    if (!runs[SIDE_BASE] && !runs[SIDE_NEW]) {
        error_format(error, "this profile does not say when its samples were taken; a folder of "
                            "snapshots, or --series, has time");
        return NULL;
    }
    if (runs[SIDE_BASE] && runs[SIDE_NEW] && differ_only_in_time(runs[SIDE_BASE], runs[SIDE_NEW]))
        runs[SIDE_NEW] = NULL;
    struct query timeless = analysis->query;
    timeless.since = timeless.until = NULL;
    timeless.fold_recursion = false;
    struct run_set run_set = {0};
    const bool are_alike = runs[SIDE_BASE] && runs[SIDE_NEW] &&
                           runs[SIDE_BASE]->indexed == runs[SIDE_NEW]->indexed &&
                           !runs[SIDE_BASE]->scope.type && !runs[SIDE_NEW]->scope.type;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (!runs[side])
            continue;
        struct query scope = runs[side]->scope;
        scope.since = scope.until = NULL;
        scope.excludes_times = false;
        const struct indexed_profile *indexed =
            are_alike && side ? indexed_profile_retain(run_set.runs.items[0].indexed)
                              : with_times(analysis, runs[side], MAX(most_columns, 1));
        run_set_add(&run_set, indexed, run_set.runs.count ? SIDE_NEW : SIDE_BASE, &scope);
        indexed_profile_release(indexed);
    }
    const struct analysis *over_time =
        analysis_new_over_time(&run_set, &timeless, analysis->names, error);
    run_set_release(&run_set);
    return over_time;
}

static struct timeline *new_bare(const struct analysis *over_time, size_t run) {
    struct timeline *timeline = allocate_zeroed(1, sizeof *timeline);
    timeline->analysis = over_time;
    timeline->filtered = &over_time->filtered_runs.items[run];
    timeline->run = run;
    return timeline;
}

const struct timeline *timeline_new(const struct analysis *over_time, size_t run,
                                    size_t most_columns, struct time_range range) {
    struct timeline *timeline = new_bare(over_time, run);
    const struct filtered_run *filtered = timeline->filtered;
    divide_time(timeline, size_columns(over_time, MAX(most_columns, 1)));
    timeline->entry_columns = allocate(filtered->count, sizeof *timeline->entry_columns);
    for (uint32_t entry = 0, column = 0; entry < filtered->count; entry++) {
        const int64_t time_ns =
            samples_time(&filtered->profile->samples, filtered->entries[entry].id);
        const bool is_before = time_ns < timeline->edges_ns.items[0];
        column = (uint32_t)column_after(timeline, column, time_ns);
        timeline->entry_columns[entry] = is_before ? NO_COLUMN : column;
        if (is_before && time_ns != NO_TIME)
            timeline->counted_before += filtered_run_value(filtered, entry);
    }
    if (over_time->type.is_gauge)
        (filtered->profile->snapshots.count ? keep_last_snapshots : keep_last_readings)(timeline);
    if (range.since_ns != INT64_MIN || range.until_ns != INT64_MAX)
        narrow(timeline, range);
    return timeline;
}

const struct timeline *timeline_new_undivided(const struct analysis *over_time, size_t run,
                                              int64_t end_ns) {
    struct timeline *timeline = new_bare(over_time, run);
    VECTOR_PUSH(timeline->edges_ns, timeline->filtered->run->indexed->start_ns);
    VECTOR_PUSH(timeline->edges_ns, end_ns);
    timeline->count = 1;
    return timeline;
}

const struct timeline *timeline_new_window(const struct timeline *whole,
                                           struct time_window window) {
    struct timeline *timeline = new_bare(whole->analysis, whole->run);
    const int64_t *edges_ns = whole->edges_ns.items;
    const uint64_t covered_ns = (uint64_t)edges_ns[whole->count] - (uint64_t)edges_ns[0];
    const uint64_t all =
        window.step_ns ? (MAX(covered_ns, 1) - 1) / window.step_ns + 1 : whole->count;
    const uint64_t first = MIN(window.first, all);
    timeline->counted_before = whole->counted_before;
    timeline->step_ns = window.step_ns ? (int64_t)MIN(window.step_ns, INT64_MAX) : whole->step_ns;
    timeline->count = MIN(window.count, all - first);
    for (uint64_t i = first; i <= first + timeline->count; i++) {
        uint64_t from_start_ns = 0;
        int64_t edge_ns = 0;
        if (!window.step_ns)
            edge_ns = edges_ns[i];
        else if (__builtin_mul_overflow(i, window.step_ns, &from_start_ns) ||
                 __builtin_add_overflow(edges_ns[0], from_start_ns, &edge_ns))
            edge_ns = INT64_MAX;
        VECTOR_PUSH(timeline->edges_ns, edge_ns);
    }
    return timeline;
}

void timeline_free(const struct timeline *made) {
    struct timeline *timeline = (struct timeline *)made;
    if (!timeline)
        return;

    VECTOR_RELEASE(timeline->edges_ns);
    free(timeline->entry_columns);
    free(timeline);
}

static int64_t offset_ns(const struct indexed_profile *indexed, int64_t time_ns) {
    int64_t offset = 0;
    return __builtin_sub_overflow(time_ns, indexed->start_ns, &offset) ? INT64_MAX : offset;
}

static struct short_text offset_text(int64_t from_start_ns) {
    struct short_text text;
    snprintf(text.text, sizeof text.text, "+%.40ss",
             decimal_format((struct decimal){from_start_ns, 9}).text);
    return text;
}

struct short_text timeline_bound_text(const struct indexed_profile *indexed, int64_t time_ns) {
    /* A series that keeps only recent history has a start that moves. */
    return indexed->profile->snapshots.count && indexed->start_ns >= EARLIEST_DATE_NS
               ? timestamp_format(time_ns)
               : offset_text(offset_ns(indexed, time_ns));
}

struct short_text timeline_shared_bound_text(const struct timeline *timeline, size_t column) {
    const struct indexed_profile *indexed = timeline->filtered->run->indexed;
    const int64_t edge_ns = timeline->edges_ns.items[column];
    const struct snapshot *before =
        time_range_last_snapshot((struct time_range){INT64_MIN, edge_ns}, indexed->profile);
    const int64_t latest_ns = offset_ns(indexed, edge_ns);
    return offset_text(before ? latest_ns - (latest_ns - offset_ns(indexed, before->time_ns)) / 2
                              : latest_ns);
}

bool timeline_shows_dates(const struct timeline *timeline) {
    const struct indexed_profile *indexed = timeline->filtered->run->indexed;
    const size_t snapshots = indexed->profile->snapshots.count;
    return indexed->start_ns >= EARLIEST_DATE_NS &&
           (snapshots ? offset_ns(indexed, indexed->end_ns) / (int64_t)snapshots >=
                            NANOSECONDS_PER_SECOND / 2
                      : timeline->step_ns >= NANOSECONDS_PER_SECOND);
}

/* Exact, so that neighbours differ however far one zooms; in the unit that suits the whole. */
static struct short_text offset_label(int64_t from_start_ns, int64_t covered_ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    unsigned unit = 0;
    while (unit + 1 < COUNT_OF(units) && covered_ns >= power_of_ten(3 * unit + 3))
        unit++;
    struct short_text label;
    snprintf(label.text, sizeof label.text, "+%.40s%s",
             decimal_format((struct decimal){from_start_ns, 3 * unit}).text, units[unit]);
    return label;
}

struct short_text timeline_label(const struct timeline *timeline, int64_t time_ns) {
    const struct indexed_profile *indexed = timeline->filtered->run->indexed;
    const struct profile *profile = indexed->profile;
    const int64_t covered_ns = offset_ns(indexed, indexed->end_ns);
    struct short_text label;
    if (timeline_shows_dates(timeline)) {
        const struct short_text date = timestamp_format(time_ns);
        if (covered_ns > 86400 * NANOSECONDS_PER_SECOND)
            snprintf(label.text, sizeof label.text, "%.5s %.5s", date.text + 5, date.text + 11);
        else
            snprintf(label.text, sizeof label.text, "%.8s", date.text + 11);
    } else if (profile->snapshots.count) {
        size_t number = 0;
        while (number < profile->snapshots.count &&
               profile->snapshots.items[number].time_ns <= time_ns)
            number++;
        snprintf(label.text, sizeof label.text, "#%zu", number);
    } else {
        label = offset_label(offset_ns(indexed, time_ns), covered_ns);
    }
    return label;
}
