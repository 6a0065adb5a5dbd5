#include "query/recorded_calls.h"

#define BECAUSE ": the profiler recorded calls, not stacks"

static bool selects_stacks(const struct query *query) {
    return query_is_filtered(query) || query->group_by || query->own_only;
}

static bool has_type(const struct profile *profile, uint32_t type) {
    for (size_t i = 0; i < profile->calls.count; i++)
        if (profile->calls.items[i].type == type)
            return true;
    return false;
}

static void add_to(struct recorded_total *total, const struct filtered_run *filtered,
                   const struct recorded_call *call) {
    total->value = call_sum(total->value, filtered_run_call_value(filtered, call));
    total->is_estimate |= call->is_estimate;
    total->is_known = true;
}

/* Namesakes that share a row and make calls may reach each other, so their totals cannot be added.
 */
static void find_function_totals(const struct filtered_run *filtered, uint32_t row_count,
                                 struct recorded_total *totals) {
    const struct profile *profile = filtered->profile;
    uint32_t *frames = allocate_zeroed(row_count, sizeof *frames);
    bool *is_shared = allocate_zeroed(row_count, sizeof *is_shared);
    bool *makes_calls = allocate_zeroed(row_count, sizeof *makes_calls);
    for (size_t i = 0; i < profile->calls.count; i++) {
        const struct recorded_call *call = &profile->calls.items[i];
        if (call->site)
            makes_calls[filtered->frame_rows[call->site]] = true;
        if (call->site || call->type != filtered->measure.type)
            continue;
        const uint32_t row = filtered->frame_rows[call->callee];
        is_shared[row] |= frames[row] && frames[row] != call->callee;
        frames[row] = call->callee;
        add_to(&totals[row], filtered, call);
    }
    for (uint32_t row = 0; row < row_count; row++)
        if (is_shared[row] && makes_calls[row])
            totals[row] = (struct recorded_total){.is_estimate = true};
    free(makes_calls);
    free(is_shared);
    free(frames);
}

static void find_line_totals(const struct filtered_run *filtered, struct recorded_total *totals) {
    const struct profile *profile = filtered->profile;
    for (size_t i = 0; i < profile->calls.count; i++) {
        const struct recorded_call *call = &profile->calls.items[i];
        if (call->site && call->type == filtered->measure.type)
            add_to(&totals[filtered->frame_rows[call->site]], filtered, call);
    }
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        int64_t *total = &totals[filtered_run_row(filtered, filtered->entries[entry].key)].value;
        *total = call_sum(*total, filtered_run_value(filtered, entry));
    }
}

void recorded_calls_apply(struct filtered_run *filtered, const struct query *query,
                          uint32_t row_count) {
    if (selects_stacks(query) || selects_stacks(&filtered->run->scope) ||
        !granularity_has_functions(query->granularity) ||
        !has_type(filtered->profile, filtered->measure.type))
        return;
    struct recorded_total *totals = allocate_zeroed(row_count, sizeof *totals);
    filtered->uses_recorded_calls = query->granularity == BY_FUNCTION;
    if (filtered->uses_recorded_calls)
        find_function_totals(filtered, row_count, totals);
    else
        find_line_totals(filtered, totals);
    for (uint32_t row = 0; row < row_count; row++)
        totals[row].value = MIN(totals[row].value, filtered->whole);
    filtered->recorded_totals = totals;
}

const char *recorded_calls_caveat(const filtered_run_vector *runs, const struct query *query,
                                  enum basis needed) {
    for (size_t i = 0; i < runs->count; i++) {
        const struct filtered_run *filtered = &runs->items[i];
        if (!filtered->profile->meta.has_estimated_stacks)
            continue;
        if (query->filters.count || query->own_only)
            return "figures under a filter are estimates" BECAUSE;
        if (needed == BASIS_STACKS)
            return "stacks are estimated" BECAUSE;
        if (needed == BASIS_CALLS ? !filtered->uses_recorded_calls
                                  : needed == BASIS_TOTALS && !filtered->recorded_totals)
            return "these totals are estimates" BECAUSE;
    }
    return NULL;
}
