#include "report/diff.h"
#include "report/diff_lines.h"
#include "report/diff_markdown.h"
#include "report/diff_text.h"
#include "report/records.h"

#include <math.h>

static const char *const row_keys[] = {
    "name",        "base_flat",  "new_flat",         "base_cum",        "new_cum", "significant",
    "flat_change", "cum_change", "flat_significant", "cum_significant", "group"};

/* The mean run's value, which is exact unless several runs do not divide evenly. */
static void write_mean(struct records *records, const struct comparison *comparison,
                       const struct change *change, enum side side) {
    const int64_t runs = (int64_t)comparison->noise.runs[side];
    const struct decimal sum = analysis_decimal(comparison->analysis, change->raw[side]);
    if (comparison->scale == SCALE_OPERATION)
        records_double(records, change->value[side] / (double)power_of_ten(sum.places));
    else if (sum.digits % runs == 0)
        records_decimal(records, (struct decimal){sum.digits / runs, sum.places});
    else
        records_double(records, decimal_to_double(sum) / (double)runs);
}

static void write_significance(struct records *records, enum significance significance) {
    if (significance == SIGNIFICANCE_UNTESTED)
        records_null(records);
    else
        records_bool(records, significance == SIGNIFICANCE_REAL);
}

static void write_group(const struct diff_report *diff, const struct comparison *group,
                        const uint32_t *order, struct span name, void *records) {
    const struct analysis *analysis = group->analysis;
    for (size_t i = 0; i < MIN(group->rows.count, diff->report.limit); i++) {
        const struct changed_row *row = &group->rows.items[order[i]];
        records_text(records, rows_get(&analysis->rows, row->row)->name);
        for (size_t cost = 0; cost < COST_COUNT; cost++)
            for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
                write_mean(records, group, &row->costs[cost], side);
        write_significance(records, changed_row_significance(row));
        for (size_t cost = 0; cost < COST_COUNT; cost++)
            records_double(records, diff_scaled_amount(group, &row->costs[cost]));
        for (size_t cost = 0; cost < COST_COUNT; cost++)
            write_significance(records, row->costs[cost].significance);
        if (analysis->query.group_by)
            records_text(records, name);
    }
}

static void write_rows(const struct diff_report *diff, struct json_writer *json) {
    struct records records =
        records_begin(diff->report.out, json, "rows", row_keys,
                      COUNT_OF(row_keys) - !diff->report.analysis->query.group_by);
    diff_each_group(diff, write_group, &records);
    records_end(&records);
}

static void write_culprits(const struct diff_report *diff, struct json_writer *json) {
    const struct rows *rows = &diff->report.analysis->rows;
    json_open_array(json, "culprits");
    for (size_t i = 0; i < diff->culprits.count; i++) {
        const struct culprit *culprit = &diff->culprits.items[i];
        json_open_object(json, NULL);
        json_write_span(json, "name", culprit_name(diff->comparison, culprit));
        diff_write_sides(json, diff->comparison, "", &culprit->change);
        json_write_double(json, "change", diff_scaled_amount(diff->comparison, &culprit->change));
        json_write_double(json, "share_of_change", culprit->share);
        json_write_text(json, "cost", culprit->cost == COST_SELF ? "flat" : "cum");
        json_write_text(json, "callee",
                        culprit->hot_row ? rows_get(rows, culprit->hot_row)->name.data : NULL);
        json_write_text(json, "allocator",
                        culprit->allocator_row ? rows_get(rows, culprit->allocator_row)->name.data
                                               : NULL);
        json_open_array(json, "path");
        for (size_t j = 0; j < culprit->path.count; j++)
            json_write_span(json, NULL, rows_get(rows, culprit->path.items[j])->name);
        json_close_array(json);
        diff_write_lines(diff, i, json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_pairings(const struct analysis *analysis, struct json_writer *json) {
    static const char *const keys[] = {"name", "alias", "reason"};
    struct records records = records_begin(json->out, json, "pairings", keys, COUNT_OF(keys));
    for (size_t i = 0; i < analysis->aliases.count; i++) {
        const struct alias *alias = &analysis->aliases.items[i];
        records_text(&records, rows_get(&analysis->rows, alias->row)->name);
        records_text(&records, alias->name);
        records_text(&records, alias->is_renamed ? SPAN("renamed") : SPAN("generated"));
    }
    records_end(&records);
}

static void write_verdict(const struct verdict *verdict, struct json_writer *json) {
    struct buffer headline = {0};
    verdict_add_headline(verdict, NULL, &headline);
    json_write_text(json, "verdict", verdict_names[verdict->kind]);
    json_write_span(json, "headline", buffer_span(&headline));
    buffer_release(&headline);
    json_write_double(json, "change", verdict->obstacle ? NAN : verdict->estimate.change);
    if (verdict->obstacle || isnan(verdict->estimate.low)) {
        json_write_text(json, "interval", NULL);
    } else {
        json_open_array(json, "interval");
        json_write_double(json, NULL, verdict->estimate.low);
        json_write_double(json, NULL, verdict->estimate.high);
        json_close_array(json);
    }
    json_write_double(json, "smallest_in_one_function", verdict->least_in_one_function);
    json_write_double(json, "smallest_all_over", verdict->least_all_over);
}

static void write_json(const struct diff_report *diff) {
    const struct comparison *comparison = diff->comparison;
    const struct analysis *analysis = comparison->analysis;
    struct json_writer json = {.out = diff->report.out};
    json_open_object(&json, NULL);
    json_write_text(&json, "type", analysis->type.name);
    json_write_text(&json, "unit", analysis->type.unit);
    json_write_text(&json, "scale", scale_names[comparison->scale]);
    json_write_integer(&json, "base_runs", (int64_t)comparison->noise.runs[SIDE_BASE]);
    json_write_integer(&json, "new_runs", (int64_t)comparison->noise.runs[SIDE_NEW]);
    diff_write_sides(&json, comparison, "_total", &comparison->whole);
    diff_write_sides(&json, comparison, "_filtered_total", &comparison->kept);
    write_verdict(diff->verdict, &json);
    if (diff->has_gate)
        json_write_text(&json, "gate_failure", diff->gate_failure);
    json_open_array(&json, "warnings");
    for (size_t i = 0; i < diff->warnings.count; i++)
        json_write_text(&json, NULL, diff->warnings.items[i]);
    json_close_array(&json);
    write_culprits(diff, &json);
    write_pairings(analysis, &json);
    write_rows(diff, &json);
    json_close_object(&json);
}

void report_diff(const struct diff_report *diff) {
    if (diff->report.format == REPORT_JSON)
        write_json(diff);
    else if (diff->report.format == REPORT_TSV)
        write_rows(diff, NULL);
    else if (diff->report.format == REPORT_MARKDOWN)
        diff_print_markdown(diff);
    else
        diff_print_text(diff);
}
