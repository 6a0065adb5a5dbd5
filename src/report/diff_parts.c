#include "report/diff_parts.h"

#include "base/text.h"
#include "base/units.h"
#include "query/results/facts.h"
#include "query/results/totals.h"

#include <math.h>

struct printing {
    const struct diff_report *diff;
    diff_group_printer *print;
    void *context;
};

static bool print_in_order(void *context, const struct comparison *group) {
    const struct printing *printing = context;
    id_vector order = comparison_order(group, printing->diff->order, CHANGE_BY_AMOUNT);
    struct buffer name = {0};
    if (group->group != ALL_GROUPS)
        analysis_add_group_name(group->analysis, group->group, &name);
    printing->print(printing->diff, group, order.items, buffer_span(&name), printing->context);
    buffer_release(&name);
    VECTOR_RELEASE(order);
    return !ferror(printing->diff->report.out);
}

void diff_each_group(const struct diff_report *diff, diff_group_printer *print, void *context) {
    struct printing printing = {diff, print, context};
    if (diff->report.analysis->query.group_by)
        comparison_visit_groups(diff->comparison, print_in_order, &printing);
    else
        print_in_order(&printing, diff->comparison);
}

void diff_print_wrapped(FILE *out, struct buffer *text, size_t cols) {
    const int indent = (int)strspn(buffer_text(text), " ");
    for (struct span rest = span_trim(buffer_span(text)); rest.length;) {
        struct span line = text_head_within(rest, cols - (size_t)indent);
        if (line.length < rest.length) {
            const size_t space = span_find_last(span_head(rest, line.length + 1), ' ');
            line = span_head(rest, space != SPAN_NOT_FOUND ? space : span_find(rest, ' '));
        }
        fprintf(out, "%*s", indent, "");
        text_print_safe(out, line);
        putc('\n', out);
        rest = span_trim(span_from(rest, line.length));
    }
    buffer_clear(text);
}

size_t diff_shown_rows(const struct diff_report *diff, const struct comparison *group) {
    const bool hides_noise = group->noise.is_testable && diff->report.limit != SIZE_MAX;
    return MIN(hides_noise ? group->significant_count : group->rows.count, diff->report.limit);
}

void diff_add_omitted(const struct comparison *group, size_t shown, struct buffer *out) {
    const size_t omitted = group->rows.count - shown;
    const size_t noisy =
        group->noise.is_testable ? group->rows.count - group->significant_count : 0;
    if (omitted && omitted == noisy)
        buffer_printf(out, "%zu within noise", omitted);
    else if (omitted && noisy)
        buffer_printf(out, "%zu more, and %zu within noise", omitted - noisy, noisy);
    else if (omitted)
        buffer_printf(out, "%zu more", omitted);
}

void diff_fill_cells(const struct comparison *comparison, const struct changed_row *row,
                     struct short_text cells[DIFF_CELLS]) {
    for (size_t cost = 0; cost < COST_COUNT; cost++, cells += DIFF_CELLS / COST_COUNT) {
        const struct change *change = &row->costs[cost];
        cells[0] = comparison_format(comparison, change->value[SIDE_BASE]);
        cells[1] = comparison_format(comparison, change->value[SIDE_NEW]);
        cells[2] = comparison_format_marked(comparison, change);
        /* A few samples of self on one side do not make a function new or gone. */
        const bool is_chance = cost == COST_SELF &&
                               span_starts_with(span_of(cells[2].text), NOISE_MARK) &&
                               !(change->raw[SIDE_BASE] && change->raw[SIDE_NEW]);
        cells[3] = is_chance ? (struct short_text){""} : change_format_ratio(change);
    }
}

static void add_totals(const struct comparison *comparison, struct buffer *out) {
    const struct analysis *analysis = comparison->analysis;
    static const char *const verbs[] = {[TREND_NONE] = "went",
                                        [TREND_NOISE] = "went",
                                        [TREND_GREW] = "grew",
                                        [TREND_SHRANK] = "fell"};
    const struct change *kept = &comparison->kept;
    const struct short_text base = comparison_format(comparison, kept->value[SIDE_BASE]);
    const struct short_text amount = comparison_format_change(comparison, change_amount(kept));
    const bool is_part = query_is_filtered(&analysis->query) || comparison->group != ALL_GROUPS;
    if (comparison->scale == SCALE_SHARE && !is_part) {
        buffer_printf(out, "Shares of %s, whose total went from", analysis->type.name);
        for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
            buffer_printf(out, " %s%s",
                          analysis_format(analysis, (double)kept->raw[side] /
                                                        (double)comparison->noise.runs[side])
                              .text,
                          side == SIDE_BASE ? " to" : "");
        return;
    }
    buffer_printf(out, "%s%s ", analysis->type.name,
                  query_is_filtered(&analysis->query) ? " after the filters" : "");
    if (strcmp(amount.text, "0") == 0)
        buffer_printf(out, "stayed at %s", base.text);
    else
        buffer_printf(out, "%s from %s to %s (%s, %s)", verbs[change_trend(kept)], base.text,
                      comparison_format(comparison, kept->value[SIDE_NEW]).text, amount.text,
                      change_format_ratio(kept).text);
}

void diff_add_headline(const struct comparison *comparison, struct buffer *out) {
    add_totals(comparison, out);
    buffer_add_text(out, change_trend(&comparison->kept) == TREND_NOISE ? ", which is within noise."
                                                                        : ".");
}

void diff_add_totals(const struct verdict *verdict, struct buffer *out) {
    const struct comparison *comparison = verdict->comparison;
    const double seen = change_amount(&comparison->kept) / comparison->whole.value[SIDE_BASE];
    const bool differs = verdict_found_change(verdict) && !verdict->is_offset &&
                         comparison->scale != SCALE_SHARE &&
                         (seen < verdict->estimate.low || seen > verdict->estimate.high);
    add_totals(comparison, out);
    buffer_add_text(out, differs ? "; the rest may be chance or the machine." : ".");
}

void diff_add_method(const struct comparison *comparison, struct buffer *out) {
    const bool has_runs = comparison->analysis->filtered_runs.count > SIDE_COUNT;
    buffer_printf(out, "Scale: %s%s. ", scale_title(comparison->scale),
                  has_runs ? ", of the mean run" : "");
    if (comparison->noise.is_exact)
        buffer_add_text(out, "The counts are exact, so every change is real.");
    else if (!comparison->noise.is_testable)
        buffer_add_text(out, "No test for noise was possible.");
    else if (!comparison->significant_count)
        buffer_add_text(out, "No function changed by more than noise.");
    else
        buffer_printf(out, "%zu of %zu functions changed by more than noise.",
                      comparison->significant_count, comparison->rows.count);
}

void diff_add_side(const struct analysis *analysis, enum side side, struct buffer *out) {
    run_set_add_side_name(&analysis->run_set, side, out);
    struct buffer extent = {0};
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct run *run = analysis->filtered_runs.items[i].run;
        /* The extent is that of a whole profile. */
        if (run->side == side && run_set_count(&analysis->run_set, side) == 1 &&
            !query_is_filtered(&run->scope))
            facts_add_extent(&analysis->filtered_runs.items[i], &extent);
    }
    if (extent.length)
        buffer_printf(out, ", %s", buffer_text(&extent));
    buffer_release(&extent);
}

void diff_add_culprit(const struct comparison *comparison, const struct culprit *culprit,
                      struct buffer *out) {
    const struct change *change = &culprit->change;
    buffer_printf(out, "%s %s (%s to %s, %s)",
                  comparison_format_change(comparison, change_amount(change)).text,
                  culprit->is_collector        ? "in the collector"
                  : culprit->cost == COST_SELF ? "in its own code"
                                               : "in what it calls",
                  comparison_format(comparison, change->value[SIDE_BASE]).text,
                  comparison_format(comparison, change->value[SIDE_NEW]).text,
                  change_format_ratio(change).text);
    if (culprit_has_share(culprit))
        buffer_printf(out, ", %s of the net change", percent_format(culprit->share, 1).text);
}

double diff_scaled_amount(const struct comparison *comparison, const struct change *change) {
    const unsigned places =
        comparison->scale == SCALE_SHARE ? 0 : comparison->analysis->type.places;
    return change_amount(change) / (double)power_of_ten(places);
}

void diff_write_sides(struct json_writer *json, const struct comparison *comparison,
                      const char *suffix, const struct change *change) {
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        char key[32];
        snprintf(key, sizeof key, "%s%s", side == SIDE_BASE ? "base" : "new", suffix);
        const int64_t runs = (int64_t)comparison->noise.runs[side];
        const struct decimal sum = analysis_decimal(comparison->analysis, change->raw[side]);
        if (comparison->scale == SCALE_OPERATION)
            json_write_double(json, key, change->value[side] / (double)power_of_ten(sum.places));
        else if (sum.digits % runs == 0)
            json_write_decimal(json, key, (struct decimal){sum.digits / runs, sum.places});
        else
            json_write_double(json, key, decimal_to_double(sum) / (double)runs);
    }
}
