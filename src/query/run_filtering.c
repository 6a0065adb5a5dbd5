#include "query/run_filtering.h"

#include "base/pool.h"
#include "query/filter/label_filter.h"
#include "query/frame_rows.h"
#include "query/own_code.h"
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

/* By label set; NULL if none has the label. */
static bool *find_base_sets(const struct profile *profile) {
    const uint32_t key = intern_find(&profile->strings, BASE_LABEL, strlen(BASE_LABEL));
    if (key == INTERN_NONE)
        return NULL;
    bool *is_base = allocate_zeroed(intern_count(&profile->label_sets), sizeof *is_base);
    for (uint32_t id = 0; id < intern_count(&profile->label_sets); id++) {
        const struct label_set set = profile_labels(profile, id);
        for (size_t i = 0; i < set.count; i++)
            is_base[id] |= set.items[i].key == key &&
                           span_is(profile_string(profile, set.items[i].text), "true");
    }
    return is_base;
}

/* Sums the samples that count; either test may be NULL. */
static void sum_selected(struct filtered_run *filtered, const bool *set_passes,
                         const bool *in_time) {
    const struct samples *samples = &filtered->profile->samples;
    const int64_t *values = profile_values(filtered->profile, filtered->measure.type);
    bool *is_base = find_base_sets(filtered->profile);
    int64_t whole = 0;
    int64_t net = 0;
    int64_t base = 0;
    for (size_t i = 0; i < samples->count; i++) {
        if ((set_passes && !set_passes[samples->labels[i]]) || (in_time && !in_time[i]))
            continue;
        whole += magnitude(values[i]);
        net += values[i];
        base += is_base && is_base[samples->labels[i]] ? magnitude(values[i]) : 0;
    }
    filtered->whole = whole * filtered->measure.factor;
    filtered->net = net * filtered->measure.factor;
    filtered->base = base * filtered->measure.factor;
    free(is_base);
}

static void gather_entries(struct filtered_run *filtered, const bool *set_passes,
                           const bool *in_time, const uint32_t *new_end) {
    const struct samples *samples = &filtered->profile->samples;
    const uint8_t *states = filtered->states;
    const struct keyed_id *all = filtered->run->indexed->samples;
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
    filtered->entries = entries;
    filtered->count = count;
}

static bool select_samples(struct filtered_run *filtered, const struct run_filtering *filtering,
                           const uint32_t *new_end) {
    const struct profile *profile = filtered->profile;
    const struct query *scope = &filtered->run->scope;
    const struct query *query = filtering->query;
    struct time_range scope_range = ALL_TIME;
    if (!time_range_narrow(&scope_range, filtered->run->indexed, scope->since, scope->until,
                           filtering->error))
        return false;
    if (scope->excludes_times) {
        filtered->gap = scope_range;
        scope_range = (struct time_range){NO_TIME + 1, INT64_MAX};
    }
    filtered->range = scope_range;
    if (!time_range_narrow(&filtered->range, filtered->run->indexed, query->since, query->until,
                           filtering->error))
        return false;

    const uint32_t set_count = intern_count(&profile->label_sets);
    bool *set_passes = memset(allocate(set_count, sizeof *set_passes), true, set_count);
    bool ok = apply_label_filters(profile, scope, set_passes, filtering->error);
    /* A gauge has no total over time, so its whole is that of the readings chosen. */
    const bool is_gauge = profile->types.items[filtered->measure.type].is_gauge;
    bool *in_time = time_range_select_around(filtered->range, filtered->gap, profile,
                                             filtered->measure.type, filtering->every_reading);
    bool *in_scope = is_gauge ? NULL
                              : time_range_select_around(scope_range, filtered->gap, profile,
                                                         filtered->measure.type, true);
    sum_selected(filtered, scope->filters.count ? set_passes : NULL, is_gauge ? in_time : in_scope);
    ok = ok && apply_label_filters(profile, query, set_passes, filtering->error);
    if (ok)
        gather_entries(filtered, memchr(set_passes, false, set_count) ? set_passes : NULL, in_time,
                       new_end);
    free(in_scope);
    free(in_time);
    free(set_passes);
    return ok;
}

/* A key that a sample has twice gives one value, as "a,b", so that groups never overlap. */
static uint32_t group_row(const struct profile *profile, struct label_set set, struct span key,
                          struct rows *rows, struct buffer *value) {
    const size_t found = label_values_join(profile, set, key, value);
    const struct span text = buffer_span(value);
    return rows_add_group(rows, key, found ? &text : NULL);
}

static uint32_t *group_label_sets(const struct profile *profile,
                                  const struct run_filtering *filtering) {
    const uint32_t count = intern_count(&profile->label_sets);
    uint32_t *groups = allocate(count, sizeof *groups);
    id_vector rows = {0};
    struct buffer value = {0};
    for (uint32_t set = 0; set < count; set++) {
        rows.count = 0;
        for (struct span keys = span_of(filtering->query->group_by); keys.length;)
            VECTOR_PUSH(rows,
                        group_row(profile, profile_labels(profile, set),
                                  span_trim(span_take_until(&keys, ',')), filtering->rows, &value));
        groups[set] = intern(filtering->groups, rows.items, rows.count * sizeof *rows.items);
    }
    buffer_release(&value);
    VECTOR_RELEASE(rows);
    return groups;
}

/* Stacks that a filter starts lower down have lost nothing that is shown. */
static const uint64_t *find_cut_samples(const struct filtered_run *filtered,
                                        const struct query *query) {
    for (size_t i = 0; i < query->filters.count; i++)
        if (query->filters.items[i].kind == FILTER_SHOW_FROM)
            return NULL;
    return filtered->run->indexed->cut_samples;
}

/* Without groups there are two segments at most, and few entries are cut. */
static void set_cut_entries_apart(struct filtered_run *filtered, const uint64_t *cut_samples) {
    VECTOR(struct keyed_id) cut = {0};
    struct keyed_id *entries = filtered->entries;
    uint32_t whole = cut_samples ? 0 : filtered->count;
    for (uint32_t i = whole; i < filtered->count; i++)
        if (bit_set_has(cut_samples, entries[i].id))
            VECTOR_PUSH(cut, entries[i]);
        else
            entries[whole++] = entries[i];
    if (whole)
        VECTOR_PUSH(filtered->segments, (struct segment){.end = whole});
    if (cut.count) {
        memcpy(entries + whole, cut.items, cut.count * sizeof *entries);
        VECTOR_PUSH(filtered->segments, (struct segment){whole, filtered->count, .is_cut = true});
    }
    VECTOR_RELEASE(cut);
}

static void divide_into_segments(struct filtered_run *filtered,
                                 const struct run_filtering *filtering) {
    const uint64_t *cut_samples = find_cut_samples(filtered, filtering->query);
    if (!filtering->query->group_by) {
        set_cut_entries_apart(filtered, cut_samples);
        return;
    }
    uint32_t *groups = group_label_sets(filtered->profile, filtering);
    struct keyed_id *order = allocate(filtered->count, sizeof *order);
    for (uint32_t i = 0; i < filtered->count; i++) {
        const uint32_t sample = filtered->entries[i].id;
        order[i] = (struct keyed_id){groups[filtered->profile->samples.labels[sample]] * 2 +
                                         bit_set_has(cut_samples, sample),
                                     i};
    }
    sort_by_key(order, filtered->count);
    for (uint32_t i = 0, last_key = 0; i < filtered->count; i++) {
        if (!i || order[i].key != last_key)
            VECTOR_PUSH(filtered->segments,
                        (struct segment){i, i, order[i].key / 2, order[i].key % 2});
        VECTOR_LAST(filtered->segments).end++;
        last_key = order[i].key;
        order[i] = filtered->entries[order[i].id];
    }
    free(filtered->entries);
    filtered->entries = order;
    free(groups);
}

/* Into the places of the sums. Each is a cache miss. */
static void fetch_values(void *context, size_t first, size_t end) {
    const struct filtered_run *filtered = context;
    const int64_t *values = profile_values(filtered->profile, filtered->measure.type);
    const struct keyed_id *entries = filtered->entries;
    int64_t *sums = filtered->sums;
    for (size_t i = first; i < end; i++)
        sums[i + 1] = values[entries[i].id];
}

static void sum_entries(struct filtered_run *filtered) {
    int64_t *sums = filtered->sums = allocate((size_t)filtered->count + 1, sizeof *sums);
    const int64_t factor = filtered->measure.factor;
    int64_t sum = sums[0] = 0;
    int64_t signs = 0;
    pool_for_ranges(filtered->count, fetch_values, filtered);
    for (uint32_t i = 1; i <= filtered->count; i++) {
        signs |= sums[i];
        sums[i] = sum += sums[i] * factor;
    }
    filtered->sizes = sums;
    if (signs >= 0)
        return;
    filtered->sizes = allocate_zeroed((size_t)filtered->count + 1, sizeof *filtered->sizes);
    for (uint32_t i = 0; i < filtered->count; i++)
        filtered->sizes[i + 1] = filtered->sizes[i] + magnitude(filtered_run_value(filtered, i));
}

bool run_filtering_apply(struct filtered_run *filtered, const struct run *run, size_t index,
                         struct measure measure, const struct run_filtering *filtering) {
    const struct profile *profile = run->indexed->profile;
    const struct query *query = filtering->query;
    const struct named_frames frames = {filtering->functions, index,
                                        query->granularity == BY_PACKAGE};
    *filtered = (struct filtered_run){.run = run,
                                      .profile = profile,
                                      .frames = frames,
                                      .measure = measure,
                                      .tree = run->indexed->tree};
    struct stack_filter_result stacks;
    bool ok = stack_filter_apply(&filtered->tree, frames, &query->filters, query->no_inlines,
                                 &stacks, filtering->error);
    filtered->states = stacks.states;
    ok = ok && select_samples(filtered, filtering, stacks.new_end) && task_check(filtering->error);
    free(stacks.new_end);
    if (!ok)
        return false;
    const uint32_t frame_count = intern_count(&profile->frames);
    filtered->frame_rows = frame_rows_new(filtering->rows, frames, filtering->origins, query);
    filtered->frame_is_inlined = allocate_zeroed(filtered_run_frame_count(filtered), sizeof(bool));
    for (uint32_t i = 0; !query->no_inlines && i < frame_count; i++)
        filtered->frame_is_inlined[i] = profile_frame(profile, i)->inlined;
    if (query->own_only)
        own_code_keep(filtered, frames, filtering->origins);
    if (query->fold_recursion)
        recursion_fold(filtered, rows_count(filtering->rows));
    divide_into_segments(filtered, filtering);
    sum_entries(filtered);
    return true;
}
