#include "query/filter/time_range.h"

#include "base/key_table.h"
#include "base/pool.h"
#include "base/timestamp.h"
#include "base/units.h"
#include "model/type_kind.h"

bool time_point_parse(const char *text, struct time_point *point, struct error *error) {
    point->origin = *text == '+' ? TIME_FROM_START : *text == '-' ? TIME_FROM_END : TIME_ABSOLUTE;
    const bool ok = point->origin == TIME_ABSOLUTE
                        ? timestamp_parse(span_of(text), &point->offset_ns)
                        : quantity_parse_as(span_of(text), UNIT_TIME, &point->offset_ns);
    return ok || error_set(error,
                           "\"%s\" is no time; write +30s from the start, -30s before the end, or "
                           "2024-01-02T03:04:05Z",
                           text);
}

static bool resolve(const struct indexed_profile *indexed, const char *text, int64_t *time_ns,
                    struct error *error) {
    struct time_point point;
    if (!time_point_parse(text, &point, error))
        return false;
    if (indexed->start_ns == NO_TIME)
        return error_set(
            error,
            "this profile does not say when its samples were taken, so it has no range of time");
    const int64_t origin_ns = point.origin == TIME_FROM_START ? indexed->start_ns
                              : point.origin == TIME_FROM_END ? indexed->end_ns - 1
                                                              : 0;
    if (__builtin_add_overflow(origin_ns, point.offset_ns, time_ns))
        *time_ns = point.offset_ns < 0 ? INT64_MIN : INT64_MAX;
    return true;
}

bool time_range_narrow(struct time_range *range, const struct indexed_profile *indexed,
                       const char *since, const char *until, struct error *error) {
    struct time_range bounds = ALL_TIME;
    if ((since && !resolve(indexed, since, &bounds.since_ns, error)) ||
        (until && !resolve(indexed, until, &bounds.until_ns, error)))
        return false;
    if (since || until)
        bounds.since_ns =
            MAX(bounds.since_ns, NO_TIME + 1); /* a sample without a time is in no range */
    *range = (struct time_range){MAX(range->since_ns, bounds.since_ns),
                                 MIN(range->until_ns, bounds.until_ns)};
    return true;
}

const struct snapshot *time_range_last_snapshot(struct time_range range,
                                                const struct profile *profile) {
    for (size_t i = profile->snapshots.count; i--;)
        if (time_range_holds(range, profile->snapshots.items[i].time_ns))
            return &profile->snapshots.items[i];
    return NULL;
}

const struct snapshot *time_range_shown_snapshot(struct time_range range,
                                                 const struct profile *profile) {
    for (size_t i = profile->snapshots.count; i--;)
        if (profile->snapshots.items[i].is_peak &&
            time_range_holds(range, profile->snapshots.items[i].time_ns))
            return &profile->snapshots.items[i];
    return time_range_last_snapshot(range, profile);
}

int64_t time_range_snapshots_ns(struct time_range range, const struct profile *profile) {
    int64_t sum_ns = 0;
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (time_range_holds(range, profile->snapshots.items[i].time_ns) &&
            __builtin_add_overflow(sum_ns, profile->snapshots.items[i].duration_ns, &sum_ns))
            return 0;
    return sum_ns;
}

bool time_range_reaches_back(struct time_range range, const struct profile *profile,
                             uint32_t type) {
    for (size_t i = 0; i < profile->snapshots.count; i++)
        if (profile->snapshots.items[i].counting == COUNTING_FIRST &&
            time_range_holds(range, profile->snapshots.items[i].time_ns))
            return type_kind_of(profile, type) == TYPE_CUMULATIVE;
    return false;
}

static void keep_last_readings(const struct profile *profile, uint32_t type, bool *selected) {
    const struct samples *samples = &profile->samples;
    const int64_t *values = profile_values(profile, type);
    struct key_table latest = {0};
    for (uint32_t i = 0; i < samples->count; i++) {
        /* A row of another type reads 0 here, and is no reading of this one. */
        for (uint32_t other = 0; selected[i] && !values[i] && other < profile->types.count; other++)
            selected[i] = !profile_values(profile, other)[i];
        if (!selected[i])
            continue;
        uint32_t *last = key_table_pair(&latest, samples->node[i], samples->labels[i]);
        if (*last == KEY_TABLE_NEW || samples->time_ns[i] > samples->time_ns[*last])
            *last = i;
    }
    for (uint32_t i = 0; i < samples->count; i++)
        selected[i] =
            selected[i] &&
            samples->time_ns[i] ==
                samples->time_ns[*key_table_pair(&latest, samples->node[i], samples->labels[i])];
    key_table_release(&latest);
}

struct selecting {
    struct time_range range, gap;
    const int64_t *times_ns;
    bool *selected;
};

static void select_range(void *context, size_t first, size_t end) {
    const struct selecting by = *(const struct selecting *)context;
    for (size_t i = first; i < end; i++) {
        const int64_t time_ns = by.times_ns[i];
        const bool is_in_range = time_range_holds(by.range, time_ns);
        const bool is_in_gap = time_range_holds(by.gap, time_ns);
        by.selected[i] = is_in_range && !is_in_gap;
    }
}

bool *time_range_select(struct time_range range, const struct profile *profile, uint32_t type,
                        bool every_reading) {
    return time_range_select_around(range, NO_GAP, profile, type, every_reading);
}

bool *time_range_select_around(struct time_range range, struct time_range gap,
                               const struct profile *profile, uint32_t type, bool every_reading) {
    const struct samples *samples = &profile->samples;
    const bool is_gauge = profile->types.items[type].is_gauge && !every_reading;
    if (!samples->time_ns || (!is_gauge && time_range_is_empty(gap) &&
                              range.since_ns == INT64_MIN && range.until_ns == INT64_MAX))
        return NULL;
    if (is_gauge && profile->snapshots.count) {
        const struct snapshot *last = time_range_shown_snapshot(range, profile);
        if (last && time_range_holds(gap, last->time_ns))
            last = time_range_shown_snapshot((struct time_range){range.since_ns, gap.since_ns},
                                             profile);
        range.since_ns = last ? last->time_ns : INT64_MAX;
        if (last && last->time_ns < INT64_MAX)
            range.until_ns = last->time_ns + 1;
    }
    bool *selected = allocate(samples->count, sizeof *selected);
    pool_for_ranges(samples->count, select_range,
                    &(struct selecting){range, gap, samples->time_ns, selected});
    if (is_gauge && !profile->snapshots.count)
        keep_last_readings(profile, type, selected);
    return selected;
}
