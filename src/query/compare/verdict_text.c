#include "query/compare/verdict_text.h"

#include "base/units.h"

#include <math.h>
#include <stdio.h>

enum { MOST_NAME_COLUMNS = 48 };

static struct short_text percent(double fraction, bool has_sign) {
    struct short_text out;
    const double size = fabs(100 * fraction);
    snprintf(out.text, sizeof out.text, "%s%.*f%%",
             size < 0.05 || !has_sign ? ""
             : fraction > 0           ? "+"
                                      : "-",
             size >= 9.95 || size < 0.05 ? 0 : 1, fmin(size, 1e15));
    return out;
}

static const char *direction_word(const struct verdict *verdict, bool grew, bool is_first) {
    static const char *const words[2][2][2] = {{{"faster", "Faster"}, {"slower", "Slower"}},
                                               {{"smaller", "Smaller"}, {"larger", "Larger"}}};
    const struct common_type *type = &verdict->comparison->analysis->type;
    return words[type->is_gauge || unit_lookup(span_of(type->unit)).family == UNIT_MEMORY][grew]
                [is_first];
}

static void add_name(const struct verdict *verdict, const struct culprit *culprit,
                     const struct short_names *short_names, struct buffer *out) {
    const struct span name = culprit_name(verdict->comparison, culprit);
    if (short_names && !culprit->is_collector && name.length > MOST_NAME_COLUMNS)
        short_names_add_fitted(short_names, culprit->row, (struct name_fit){SIZE_MAX, "", false},
                               out);
    else
        buffer_add(out, name);
}

static void add_size(const struct verdict *verdict, struct buffer *out) {
    const struct estimate *estimate = &verdict->estimate;
    const bool grew = verdict->kind == VERDICT_SLOWER;
    const struct analysis *analysis = verdict->comparison->analysis;
    if (verdict->comparison->whole.value[SIDE_BASE] == 0)
        return;
    buffer_printf(out, " by %s", percent(estimate->change, false).text);
    if (verdict->is_offset || query_is_filtered(&analysis->query) ||
        verdict->comparison->scale == SCALE_SHARE)
        buffer_add_text(out, " of all");
    if (!isnan(estimate->low))
        buffer_printf(out, " (%s to %s)",
                      percent(grew ? estimate->low : estimate->high, false).text,
                      percent(grew ? estimate->high : estimate->low, false).text);
}

static size_t count_culprits(const struct verdict *verdict, enum trend trend) {
    size_t count = 0;
    for (size_t i = 0; i < verdict->culprits.count; i++)
        count += change_trend(&verdict->culprits.items[i].change) == trend;
    return count;
}

static void add_change(const struct verdict *verdict, const struct short_names *short_names,
                       struct buffer *out) {
    const bool grew = verdict->kind == VERDICT_SLOWER;
    const enum trend trend = grew ? TREND_GREW : TREND_SHRANK;
    const struct culprit *first = verdict_culprit(verdict, trend);
    const struct culprit *contrary = verdict_culprit(verdict, grew ? TREND_SHRANK : TREND_GREW);
    buffer_add_text(out, direction_word(verdict, grew, true));
    add_size(verdict, out);
    buffer_add_text(out, first ? ", because of " : ", spread over many functions");
    if (first)
        add_name(verdict, first, short_names, out);
    const size_t count = count_culprits(verdict, trend);
    if (first && count == 1 && first->allocator_row)
        buffer_printf(
            out, " for %s",
            rows_get(&verdict->comparison->analysis->rows, first->allocator_row)->name.data);
    else if (first && count == 2 && first[1].is_collector)
        buffer_add_text(out, " and " COLLECTOR_NAME);
    else if (count > 1)
        buffer_printf(out, " and %zu more", count - 1);
    /* Growth is never left out, since a gate may fail on it. */
    if (contrary && (!grew || verdict->is_offset)) {
        buffer_printf(out, grew ? ", though as much was saved in " : ", but %s in ",
                      direction_word(verdict, true, false));
        add_name(verdict, contrary, short_names, out);
    }
}

/* In a stall the total may not change at all, so "slower" would say the wrong thing. */
static void add_contrast(const struct verdict *verdict, const struct short_names *short_names,
                         struct buffer *out) {
    const struct culprit *more = verdict_culprit(verdict, TREND_GREW);
    const struct culprit *less = verdict_culprit(verdict, TREND_SHRANK);
    buffer_printf(out, "This range has %s ", more ? "more" : "less");
    add_name(verdict, more ? more : less, short_names, out);
    const struct change *change = &(more ? more : less)->change;
    buffer_printf(out, " than the rest (%s against %s)",
                  comparison_format(verdict->comparison, change->value[SIDE_NEW]).text,
                  comparison_format(verdict->comparison, change->value[SIDE_BASE]).text);
    if (more && less) {
        buffer_add_text(out, ", and less ");
        add_name(verdict, less, short_names, out);
    }
}

static void add_sameness(const struct verdict *verdict, struct buffer *out) {
    const struct estimate *estimate = &verdict->estimate;
    buffer_add_text(out, verdict->kind == VERDICT_SAME ? "No change" : "Cannot tell");
    if (isnan(estimate->low))
        return;
    buffer_printf(out, ": %s (%s to %s) is within noise", percent(estimate->change, true).text,
                  percent(estimate->low, true).text, percent(estimate->high, true).text);
}

void verdict_add_headline(const struct verdict *verdict, const struct short_names *short_names,
                          struct buffer *out) {
    if (verdict->obstacle)
        buffer_printf(out, "Cannot tell: %s", verdict->obstacle);
    else if (verdict_found_change(verdict) && verdict->culprits.count &&
             comparison_is_against_rest(verdict->comparison))
        add_contrast(verdict, short_names, out);
    else if (verdict_found_change(verdict))
        add_change(verdict, short_names, out);
    else
        add_sameness(verdict, out);
    if (!verdict->obstacle && !verdict_found_change(verdict) &&
        verdict->comparison->significant_count)
        buffer_add_text(out, ", though some cost moved between callers");
    buffer_add_byte(out, '.');
}

void verdict_add_reach(const struct verdict *verdict, struct buffer *out) {
    if (verdict->obstacle || verdict_found_change(verdict) || isnan(verdict->least_in_one_function))
        return;
    buffer_printf(out, "The smallest change that would show is %s in one function",
                  percent(verdict->least_in_one_function, false).text);
    if (!isnan(verdict->least_all_over))
        buffer_printf(out, ", %s all over", percent(verdict->least_all_over, false).text);
    buffer_add_byte(out, '.');
}
