#include "query/slice_build.h"

#include "query/filter/label_filter.h"
#include "query/recursion.h"

/* Narrows `passes`, by label set, to those that the query's label filters keep. */
static bool apply_label_filters(const struct profile *profile, const struct query *query,
                                bool *passes, struct error *error) {
    const uint32_t count = intern_count(&profile->label_sets);
    bool *matches = allocate(count, sizeof *matches);
    bool ok = true;
    for (size_t i = 0; ok && i < query->filters.count; i++) {
        const struct filter *filter = &query->filters.items[i];
        struct label_filter parsed;
        if (filter->kind < FILTER_WHERE)
            continue;
        ok = label_filter_parse(&parsed, filter->text, error);
        if (!ok)
            break;
        ok = label_filter_match(&parsed, profile, matches, error);
        for (uint32_t set = 0; ok && set < count; set++)
            passes[set] &= matches[set] == (filter->kind == FILTER_WHERE);
        label_filter_release(&parsed);
    }
    free(matches);
    return ok;
}

/* The sum of absolute values of the samples that count; either test may be NULL. */
static int64_t sum_selected(const struct slice *slice, const bool *set_passes,
                            const bool *in_time) {
    const struct samples *samples = &slice->profile->samples;
    const int64_t *values = profile_values(slice->profile, slice->measure.type);
    int64_t sum =
        set_passes || in_time ? 0 : slice->profile->types.items[slice->measure.type].total;
    for (size_t i = 0; (set_passes || in_time) && i < samples->count; i++)
        if ((!set_passes || set_passes[samples->labels[i]]) && (!in_time || in_time[i]))
            sum += magnitude(values[i]);
    return sum * slice->measure.factor;
}

static void gather_entries(struct slice *slice, const bool *set_passes, const bool *in_time,
                           const uint32_t *new_end) {
    const struct samples *samples = &slice->profile->samples;
    const uint8_t *states = slice->states;
    const struct keyed_id *all = slice->run->dataset->samples;
    struct keyed_id *entries = allocate(samples->count, sizeof *entries);
    uint32_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const struct keyed_id entry = all[i];
        entries[count] = (struct keyed_id){new_end ? new_end[entry.key] : entry.key, entry.id};
        count += (!states || !(states[entry.key] & NODE_REJECTED)) &&
                 (!set_passes || set_passes[samples->labels[entry.id]]) &&
                 (!in_time || in_time[entry.id]);
    }
    if (new_end)
        sort_by_key(entries, count);
    slice->entries = entries;
    slice->count = count;
}

static bool select_samples(struct slice *slice, const struct slicing *slicing,
                           const uint32_t *new_end) {
    const struct profile *profile = slice->profile;
    const struct query *scope = &slice->run->scope;
    const struct query *query = slicing->query;
    struct time_range scope_range = ALL_TIME;
    if (!time_range_narrow(&scope_range, slice->run->dataset, scope->since, scope->until,
                           slicing->error))
        return false;
    slice->range = scope_range;
    if (!time_range_narrow(&slice->range, slice->run->dataset, query->since, query->until,
                           slicing->error))
        return false;

    const uint32_t set_count = intern_count(&profile->label_sets);
    bool *set_passes = memset(allocate(set_count, sizeof *set_passes), true, set_count);
    bool ok = apply_label_filters(profile, scope, set_passes, slicing->error);
    /* A gauge has no total over time, so its whole is that of the readings chosen. */
    const bool is_gauge = profile->types.items[slice->measure.type].is_gauge;
    bool *in_time =
        time_range_select(slice->range, profile, slice->measure.type, slicing->every_reading);
    bool *in_scope =
        is_gauge ? NULL : time_range_select(scope_range, profile, slice->measure.type, true);
    slice->whole = sum_selected(slice, scope->filters.count ? set_passes : NULL,
                                is_gauge ? in_time : in_scope);
    ok = ok && apply_label_filters(profile, query, set_passes, slicing->error);
    if (ok)
        gather_entries(slice, memchr(set_passes, false, set_count) ? set_passes : NULL, in_time,
                       new_end);
    free(in_scope);
    free(in_time);
    free(set_passes);
    return ok;
}

/* A key that a sample has twice gives one value, as "a,b", so that groups never overlap. */
static uint32_t group_row(const struct profile *profile, struct label_set set, struct span key,
                          struct rows *rows, struct buffer *value) {
    size_t found = 0;
    buffer_clear(value);
    for (size_t i = 0; i < set.count; i++) {
        struct short_text storage;
        if (!span_equals(profile_string(profile, set.items[i].key), key))
            continue;
        if (found++)
            buffer_add_byte(value, ',');
        buffer_add(value, label_value(profile, &set.items[i], &storage));
    }
    const struct span text = buffer_span(value);
    return rows_add_group(rows, key, found ? &text : NULL);
}

static uint32_t *group_label_sets(const struct profile *profile, const struct slicing *slicing) {
    const uint32_t count = intern_count(&profile->label_sets);
    uint32_t *groups = allocate(count, sizeof *groups);
    id_vector rows = {0};
    struct buffer value = {0};
    for (uint32_t set = 0; set < count; set++) {
        rows.count = 0;
        for (struct span keys = span_of(slicing->query->group_by); keys.length;)
            VECTOR_PUSH(rows,
                        group_row(profile, profile_labels(profile, set),
                                  span_trim(span_take_until(&keys, ',')), slicing->rows, &value));
        groups[set] = intern(slicing->groups, rows.items, rows.count * sizeof *rows.items);
    }
    buffer_release(&value);
    VECTOR_RELEASE(rows);
    return groups;
}

/* Stacks that a filter starts lower down have lost nothing that is shown. */
static const bool *cut_samples(const struct slice *slice, const struct query *query) {
    for (size_t i = 0; i < query->filters.count; i++)
        if (query->filters.items[i].kind == FILTER_SHOW_FROM)
            return NULL;
    return slice->run->dataset->is_cut;
}

static void divide_into_segments(struct slice *slice, const struct slicing *slicing) {
    const bool *is_cut = cut_samples(slice, slicing->query);
    if (!is_cut && !slicing->query->group_by) {
        if (slice->count)
            VECTOR_PUSH(slice->segments, (struct segment){.end = slice->count});
        return;
    }
    uint32_t *groups = slicing->query->group_by ? group_label_sets(slice->profile, slicing) : NULL;
    struct keyed_id *order = allocate(slice->count, sizeof *order);
    for (uint32_t i = 0; i < slice->count; i++) {
        const uint32_t sample = slice->entries[i].id;
        order[i] =
            (struct keyed_id){(groups ? groups[slice->profile->samples.labels[sample]] : 0) * 2 +
                                  (is_cut && is_cut[sample]),
                              i};
    }
    sort_by_key(order, slice->count);
    for (uint32_t i = 0, last_key = 0; i < slice->count; i++) {
        if (!i || order[i].key != last_key)
            VECTOR_PUSH(slice->segments,
                        (struct segment){i, i, order[i].key / 2, order[i].key % 2});
        VECTOR_LAST(slice->segments).end++;
        last_key = order[i].key;
        order[i] = slice->entries[order[i].id];
    }
    free(slice->entries);
    slice->entries = order;
    free(groups);
}

static void sum_entries(struct slice *slice) {
    const int64_t *values = profile_values(slice->profile, slice->measure.type);
    int64_t *sums = allocate((size_t)slice->count + 1, sizeof *sums);
    int64_t sum = sums[0] = 0;
    int64_t signs = 0;
    for (uint32_t i = 0; i < slice->count; i++) {
        const int64_t value = values[slice->entries[i].id] * slice->measure.factor;
        sums[i + 1] = sum += value;
        signs |= value;
    }
    slice->sums = slice->sizes = sums;
    if (signs >= 0)
        return;
    slice->sizes = allocate_zeroed((size_t)slice->count + 1, sizeof *slice->sizes);
    for (uint32_t i = 0; i < slice->count; i++)
        slice->sizes[i + 1] = slice->sizes[i] + magnitude(slice_value(slice, i));
}

bool slice_build(struct slice *slice, const struct run *run, struct measure measure,
                 const struct slicing *slicing) {
    const struct profile *profile = run->dataset->profile;
    const struct query *query = slicing->query;
    *slice = (struct slice){
        .run = run, .profile = profile, .measure = measure, .forest = run->dataset->forest};
    struct names names = {.profile = profile, .raw = query->raw_names};
    struct stack_filter_result filtered;
    bool ok = stack_filter_apply(&slice->forest, &names, &query->filters, query->no_inlines,
                                 &filtered, slicing->error);
    slice->states = filtered.states;
    ok = ok && select_samples(slice, slicing, filtered.new_end);
    free(filtered.new_end);
    if (ok) {
        slice->frame_rows = rows_add_frames(slicing->rows, &names, query->granularity);
        slice->frame_is_inlined = allocate(intern_count(&profile->frames), sizeof(bool));
        for (uint32_t i = 0; i < intern_count(&profile->frames); i++)
            slice->frame_is_inlined[i] = profile_frame(profile, i)->inlined && !query->no_inlines;
        if (query->fold_recursion)
            recursion_fold(slice, rows_count(slicing->rows));
        divide_into_segments(slice, slicing);
        sum_entries(slice);
    }
    names_release(&names);
    return ok;
}
