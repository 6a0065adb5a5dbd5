#include "query/analysis.h"

#include "base/pool.h"
#include "query/alignment.h"
#include "query/filter/label_filter.h"
#include "query/run_filtering.h"

static bool check_key(const struct intern_table *keys, struct span key, struct error *error) {
    if (intern_find(keys, key.data, key.length) != INTERN_NONE)
        return true;
    struct buffer list = {0};
    for (uint32_t i = 0; i < intern_count(keys); i++) {
        buffer_separate(&list, ", ");
        buffer_add(&list, intern_span(keys, i));
    }
    /* Go's heap profiles have this one label, whatever the program set. */
    const char *hint = span_is(buffer_span(&list), "bytes")
                           ? " (Go leaves a program's own labels out of heap profiles)"
                           : "";
    if (list.length)
        error_format(error, "no such label key \"%.*s\"; there are: %s%s", SPAN_QUOTE(key),
                     buffer_text(&list), hint);
    else
        error_format(error, "no such label key \"%.*s\"; this profile has no labels",
                     SPAN_QUOTE(key));
    buffer_release(&list);
    return false;
}

static bool check_query_keys(const struct run_set *run_set, const struct query *query,
                             struct error *error) {
    VECTOR(struct span) wanted = {0};
    for (size_t i = 0; i < query->filters.count; i++) {
        struct span text = span_of(query->filters.items[i].text);
        if (query->filters.items[i].kind >= FILTER_WHERE &&
            !span_starts_with(text, ANY_LABEL_KEY "="))
            VECTOR_PUSH(wanted, span_take_until(&text, '='));
    }
    for (struct span list = span_of(query->group_by ? query->group_by : ""); list.length;)
        VECTOR_PUSH(wanted, span_trim(span_take_until(&list, ',')));
    struct intern_table keys = {0};
    for (size_t i = 0; wanted.count && i < run_set->runs.count; i++)
        label_keys_collect(run_set->runs.items[i].indexed->profile, &keys);
    bool ok = true;
    for (size_t i = 0; ok && i < wanted.count; i++)
        ok = check_key(&keys, wanted.items[i], error);
    intern_release(&keys);
    VECTOR_RELEASE(wanted);
    return ok;
}

static bool adds_rows(const struct analysis *analysis) {
    return analysis->query.group_by || analysis->is_comparison;
}

static bool name_rows(struct analysis *analysis, const struct row_names *earlier,
                      struct error *error) {
    const struct row_names *names = analysis->names =
        row_names_new(&analysis->run_set, &analysis->query, earlier, error);
    if (!names)
        return false;
    analysis->functions = names->functions;
    analysis->rows = adds_rows(analysis) ? rows_fork(&names->rows) : names->rows;
    return true;
}

static bool filter_runs(struct analysis *analysis, const struct measure *measures,
                        bool every_reading, struct error *error) {
    const struct run_filtering filtering = {&analysis->query,  analysis->names, &analysis->rows,
                                            &analysis->groups, every_reading,   error};
    bool ok = true;
    for (size_t i = 0; ok && i < analysis->run_set.runs.count; i++) {
        const struct run *run = &analysis->run_set.runs.items[i];
        VECTOR_PUSH(analysis->filtered_runs, (struct filtered_run){0});
        struct filtered_run *filtered = &VECTOR_LAST(analysis->filtered_runs);
        ok = task_check(error) && check_query_keys(&analysis->run_set, &run->scope, error) &&
             run_filtering_apply(filtered, run, i, measures[i], &filtering);
        if (ok) {
            analysis->whole[run->side] +=
                filtered->base && !analysis->is_comparison ? filtered->base : filtered->whole;
            analysis->kept[run->side] += filtered->sizes[filtered->count];
        }
    }
    return ok;
}

static void mark_bounds(const struct indexed_profile *indexed, const struct query *query,
                        bool *ends_part) {
    const struct snapshot *snapshots = indexed->profile->snapshots.items;
    struct time_range range = ALL_TIME;
    struct error told_later;
    if (!time_range_narrow(&range, indexed, query->since, query->until, &told_later))
        return;
    for (size_t i = 1; i < indexed->profile->snapshots.count; i++)
        ends_part[i - 1] |= time_range_holds(range, snapshots[i - 1].time_ns) !=
                            time_range_holds(range, snapshots[i].time_ns);
}

static bool has_range(const struct query *query) {
    return query->since || query->until;
}

/* A new reference to as much of an overview's series as the runs that are of it need. */
static const struct indexed_profile *with_ranges(const struct analysis *analysis,
                                                 const struct indexed_profile *overview) {
    if (analysis->is_comparison && !overview->profile->fuller->weights)
        return indexed_profile_retain(indexed_profile_in_full(overview));
    bool *ends_part = allocate_zeroed(overview->profile->snapshots.count, sizeof *ends_part);
    bool needs_times = has_range(&analysis->query);
    mark_bounds(overview, &analysis->query, ends_part);
    for (size_t i = 0; i < analysis->run_set.runs.count; i++) {
        const struct run *run = &analysis->run_set.runs.items[i];
        if (run->indexed != overview)
            continue;
        needs_times |= has_range(&run->scope);
        mark_bounds(overview, &run->scope, ends_part);
    }
    const struct indexed_profile *indexed =
        needs_times ? indexed_profile_abridge(overview, ends_part, NO_TYPE)
                    : indexed_profile_retain(overview);
    free(ends_part);
    return indexed;
}

/* An overview has no times but the last. Runs that were of one profile remain so. */
static void bring_times_back(struct analysis *analysis, const struct run_set *given) {
    struct run *runs = analysis->run_set.runs.items;
    for (size_t i = 0; i < given->runs.count; i++) {
        const struct indexed_profile *overview = given->runs.items[i].indexed;
        if (!overview->profile->fuller || runs[i].indexed != overview)
            continue;
        const struct indexed_profile *timed = with_ranges(analysis, overview);
        for (size_t same = i; same < given->runs.count; same++)
            if (runs[same].indexed == overview) {
                runs[same].indexed = indexed_profile_retain(timed);
                indexed_profile_release(overview);
            }
        indexed_profile_release(timed);
    }
}

static struct analysis *analyse(const struct run_set *run_set, const struct query *query,
                                const struct row_names *earlier, bool every_reading,
                                struct error *error) {
    struct analysis *analysis = allocate_zeroed(1, sizeof *analysis);
    analysis->run_set = run_set_copy(run_set);
    analysis->query = query_copy(query);
    analysis->is_comparison = run_set_is_comparison(run_set);
    bring_times_back(analysis, run_set);
    intern(&analysis->groups, "", 0);
    struct measure *measures = allocate_zeroed(run_set->runs.count, sizeof *measures);
    const bool ok = measures_choose(run_set, query->type, measures, &analysis->type, error) &&
                    check_query_keys(run_set, query, error) &&
                    name_rows(analysis, earlier, error) &&
                    filter_runs(analysis, measures, every_reading, error);
    free(measures);
    if (ok && analysis->is_comparison && !query->exact_names) {
        struct alignment alignment = {&analysis->run_set, analysis->filtered_runs, &analysis->rows,
                                      .whole = analysis->whole};
        alignment_apply(&alignment, query->granularity);
        analysis->aliases = alignment.aliases;
    }
    for (size_t i = 0; ok && i < analysis->filtered_runs.count; i++)
        recorded_calls_apply(&analysis->filtered_runs.items[i], query, rows_count(&analysis->rows));
    if (ok)
        return analysis;
    analysis_free(analysis);
    return NULL;
}

const struct analysis *analysis_new(const struct run_set *run_set, const struct query *query,
                                    struct error *error) {
    return analyse(run_set, query, NULL, false, error);
}

const struct analysis *analysis_new_reusing(const struct run_set *run_set,
                                            const struct query *query,
                                            const struct row_names *earlier, struct error *error) {
    return analyse(run_set, query, earlier, false, error);
}

const struct analysis *analysis_new_over_time(const struct run_set *run_set,
                                              const struct query *query,
                                              const struct row_names *earlier,
                                              struct error *error) {
    return analyse(run_set, query, earlier, true, error);
}

void analysis_free(const struct analysis *made) {
    struct analysis *analysis = (struct analysis *)made;
    if (!analysis)
        return;
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        filtered_run_release(&analysis->filtered_runs.items[i]);
    VECTOR_RELEASE(analysis->filtered_runs);
    VECTOR_RELEASE(analysis->aliases);
    intern_release(&analysis->groups);
    if (adds_rows(analysis))
        rows_release(&analysis->rows);
    row_names_release(analysis->names);
    query_release(&analysis->query);
    run_set_release(&analysis->run_set);
    free(analysis);
}

struct short_text analysis_format(const struct analysis *analysis, double value) {
    return quantity_format_in(value / (double)power_of_ten(analysis->type.places),
                              analysis->type.unit, analysis->query.display_unit);
}

void analysis_add_group_name(const struct analysis *analysis, uint32_t group, struct buffer *out) {
    const struct group_rows rows = analysis_group(analysis, group);
    for (size_t i = 0; i < rows.count; i++) {
        if (i)
            buffer_add_byte(out, ',');
        buffer_add(out, rows_get(&analysis->rows, rows.rows[i])->name);
    }
}

bool analysis_is_of_glimpse(const struct analysis *analysis) {
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        if (analysis->filtered_runs.items[i].profile->meta.is_glimpse)
            return true;
    return false;
}

bool analysis_estimates_total(const struct analysis *analysis, uint32_t row) {
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct recorded_total *totals = analysis->filtered_runs.items[i].recorded_totals;
        if (totals && totals[row].is_estimate)
            return true;
    }
    return false;
}

static bool has_value(const struct run_set *run_set, const struct label_filter *filter) {
    bool found = false;
    for (size_t i = 0; !found && i < run_set->runs.count; i++) {
        const struct profile *profile = run_set->runs.items[i].indexed->profile;
        bool *matches = allocate_zeroed(intern_count(&profile->label_sets), sizeof *matches);
        struct error ignored;
        found = label_filter_match(filter, profile, matches, &ignored) &&
                memchr(matches, true, intern_count(&profile->label_sets));
        free(matches);
    }
    return found;
}

static bool explain_missing_value(const struct analysis *analysis, struct buffer *out) {
    bool is_missing = false;
    for (size_t i = 0; !is_missing && i < analysis->query.filters.count; i++) {
        const struct filter *filter = &analysis->query.filters.items[i];
        struct label_filter parsed;
        struct error ignored;
        if (filter->kind != FILTER_WHERE || !label_filter_parse(&parsed, filter->text, &ignored))
            continue;
        is_missing = !has_value(&analysis->run_set, &parsed);
        if (is_missing)
            buffer_printf(out, "no such value: the label %.*s is never \"%s\"",
                          SPAN_QUOTE(parsed.key), filter->text + parsed.key.length + 1);
        label_filter_release(&parsed);
    }
    return is_missing;
}

bool analysis_explain_emptiness(const struct analysis *analysis, struct buffer *out) {
    if (analysis->kept[SIDE_BASE] || analysis->kept[SIDE_NEW])
        return false;
    const struct filtered_run *filtered = &analysis->filtered_runs.items[0];
    struct buffer others = {0};
    measures_list_types(filtered->profile, true, &others);
    if (!filtered->profile->samples.count)
        buffer_add_text(out, "the profile is empty: it has no samples");
    else if (!others.length)
        buffer_add_text(out, "the profile is empty: all its samples are zero");
    else if (!filtered->profile->types.items[filtered->measure.type].total)
        buffer_printf(out, "%s is zero in every sample; these types are not: %s",
                      analysis->type.name, buffer_text(&others));
    else if (!query_is_filtered(&analysis->query))
        buffer_printf(out, "%s is zero at this time", analysis->type.name);
    else if (!explain_missing_value(analysis, out))
        buffer_add_text(out, "the filters leave no samples");
    buffer_release(&others);
    return true;
}
