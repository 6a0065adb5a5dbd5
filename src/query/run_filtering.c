#include "query/run_filtering.h"

#include "base/pool.h"
#include "query/entries.h"
#include "query/filter/label_filter.h"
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
    const bool takes_all = !set_passes && !in_time && !is_base;
    if (takes_all)
        whole = filtered->profile->types.items[filtered->measure.type].total;
    for (size_t i = 0; takes_all && i < samples->count; i++)
        net += values[i];
    for (size_t i = 0; !takes_all && i < samples->count; i++) {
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

/* Which samples pass the filters that look at no stack. Each is NULL if all do. */
struct selection {
    bool *set_passes, *in_time;
};

static bool select_samples(struct filtered_run *filtered, const struct run_filtering *filtering,
                           struct selection *selection) {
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
    *selection = (struct selection){set_passes, in_time};
    if (!memchr(set_passes, false, set_count)) {
        free(set_passes);
        selection->set_passes = NULL;
    }
    free(in_scope);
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

static void move_entries(struct filtered_run *filtered, const uint32_t *new_end) {
    struct keyed_id *entries = filtered_run_own_entries(filtered);
    for (uint32_t i = 0; i < filtered->count; i++)
        entries[i].key = new_end[entries[i].key];
    sort_by_key(entries, filtered->count);
}

/* Entries are chosen and divided in one pass, unless they must be moved in between. */
static void make_entries(struct filtered_run *filtered, const struct run_filtering *filtering,
                         struct selection selection, const uint32_t *new_end) {
    const struct query *query = filtering->query;
    struct entry_tests tests = {filtered->states, selection.set_passes,
                                .in_time = selection.in_time};
    if (new_end || query->own_only || query->fold_recursion) {
        entries_arrange(filtered, tests);
        tests = (struct entry_tests){0};
    }
    if (new_end)
        move_entries(filtered, new_end);
    if (query->own_only)
        own_code_keep(filtered, filtered->frames, filtering->names->origins);
    if (query->fold_recursion)
        recursion_fold(filtered, rows_count(filtering->rows));
    uint32_t *groups = query->group_by ? group_label_sets(filtered->profile, filtering) : NULL;
    tests.groups = groups;
    tests.group_count = intern_count(filtering->groups);
    tests.cut_samples = find_cut_samples(filtered, query);
    entries_arrange(filtered, tests);
    entries_sum(filtered);
    free(groups);
}

bool run_filtering_apply(struct filtered_run *filtered, const struct run *run, size_t index,
                         struct measure measure, const struct run_filtering *filtering) {
    const struct profile *profile = run->indexed->profile;
    const struct query *query = filtering->query;
    const struct named_frames frames = {filtering->names->functions, index,
                                        query->granularity == BY_PACKAGE};
    *filtered = (struct filtered_run){.run = run,
                                      .profile = profile,
                                      .frames = frames,
                                      .measure = measure,
                                      .tree = run->indexed->tree,
                                      .entries = run->indexed->samples,
                                      .count = (uint32_t)profile->samples.count};
    struct stack_filter_result stacks;
    bool ok = stack_filter_apply(&filtered->tree, frames, &query->filters, query->no_inlines,
                                 &stacks, filtering->error);
    filtered->states = stacks.states;
    filtered->hidden_frames = stacks.hidden_frames;
    struct selection selection = {0};
    ok = ok && select_samples(filtered, filtering, &selection) && task_check(filtering->error);
    if (ok) {
        const struct run_names *names = &filtering->names->runs[index];
        filtered->frame_rows =
            memory_copy(names->rows, filtered_run_frame_count(filtered), sizeof *names->rows);
        filtered->frame_is_inlined = names->is_inlined;
        make_entries(filtered, filtering, selection, stacks.new_end);
    }
    free(selection.set_passes);
    free(selection.in_time);
    free(stacks.new_end);
    return ok;
}
