#include "query/compare/comparison.h"

#include "base/units.h"
#include "query/results/totals.h"

#include <math.h>
#include <stdio.h>

static int64_t group_sum(const struct filtered_run *filtered, uint32_t group) {
    size_t count = 0;
    const struct segment *segments = filtered_run_segments(filtered, group, &count);
    return count ? filtered->sums[segments[count - 1].end] - filtered->sums[segments->first] : 0;
}

static void add_filtered_run(struct comparison *comparison, const struct filtered_run *filtered,
                             struct totals *totals) {
    const enum side side = filtered->run->side;
    const struct run_divisors divisors = run_divisors_of(comparison->scale, filtered);
    change_add_run(&comparison->whole, divisors, filtered->whole);
    change_add_run(&comparison->kept, divisors, group_sum(filtered, comparison->group));
    totals_fill_from(totals, filtered, comparison->group, NULL);
    for (size_t i = 0; i < totals->rows.count; i++) {
        const struct row_costs *sums = &totals->rows.items[i];
        uint32_t *index_plus_one = &comparison->index_plus_one[sums->row];
        if (!*index_plus_one) {
            VECTOR_PUSH(comparison->rows, (struct changed_row){.row = sums->row});
            *index_plus_one = (uint32_t)comparison->rows.count;
        }
        struct change *costs = comparison->rows.items[*index_plus_one - 1].costs;
        change_add_run(&costs[COST_SELF], divisors, sums->self[side]);
        change_add_run(&costs[COST_TOTAL], divisors, sums->total[side]);
    }
}

static struct comparison *new_empty(const struct analysis *analysis, enum scale scale) {
    struct comparison *comparison = allocate(1, sizeof *comparison);
    *comparison = (struct comparison){
        .analysis = analysis,
        .scale = scale,
        .index_plus_one = allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t))};
    return comparison;
}

/* Replaces what it had, at a cost that follows the group and not the table of rows. */
static void measure_again(struct comparison *comparison, uint32_t group, struct totals *totals) {
    const struct analysis *analysis = comparison->analysis;
    const enum scale scale = comparison->scale;
    for (size_t i = 0; i < comparison->rows.count; i++)
        comparison->index_plus_one[comparison->rows.items[i].row] = 0;
    VECTOR_RELEASE(comparison->rows);
    *comparison = (struct comparison){.analysis = analysis,
                                      .scale = scale,
                                      .group = group,
                                      .index_plus_one = comparison->index_plus_one};
    size_t runs[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        comparison->factors[side] = scale_factor(scale, analysis, side);
        runs[side] = run_set_count(&analysis->run_set, side);
    }
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        add_filtered_run(comparison, &analysis->filtered_runs.items[i], totals);
    change_finish(&comparison->whole, comparison->scale, comparison->factors, runs);
    change_finish(&comparison->kept, comparison->scale, comparison->factors, runs);
    for (size_t i = 0; i < comparison->rows.count; i++)
        for (size_t cost = 0; cost < COST_COUNT; cost++)
            change_finish(&comparison->rows.items[i].costs[cost], comparison->scale,
                          comparison->factors, runs);
}

static struct comparison *measure(const struct analysis *analysis, enum scale scale,
                                  uint32_t group) {
    struct comparison *comparison = new_empty(analysis, scale);
    struct totals totals = {.analysis = analysis};
    measure_again(comparison, group, &totals);
    totals_release(&totals);
    return comparison;
}

struct ordering {
    const struct comparison *comparison;
    enum cost cost;
    enum change_order order;
};

static double sort_key(const struct change *change, enum change_order order) {
    const double base = fabs(change->value[SIDE_BASE]);
    const double new = fabs(change->value[SIDE_NEW]);
    switch (order) {
    case CHANGE_BY_AMOUNT:
        return fabs(change_amount(change));
    case CHANGE_BY_RATIO:
        return base > 0 ? new / base : new > 0 ? INFINITY : 1;
    case CHANGE_BY_BASE:
        return base;
    case CHANGE_BY_NEW:
        return new;
    default:
        return 0;
    }
}

static int compare_rows(const void *left, const void *right, void *context) {
    const struct ordering *ordering = context;
    const struct changed_row *a = left;
    const struct changed_row *b = right;
    const struct change *a_cost = &a->costs[ordering->cost];
    const struct change *b_cost = &b->costs[ordering->cost];
    const struct rows *rows = &ordering->comparison->analysis->rows;
    int order = 0;
    if (ordering->order <= CHANGE_BY_RATIO)
        order = COMPARE(b_cost->significance, a_cost->significance);
    if (!order && ordering->order <= CHANGE_BY_RATIO)
        order = COMPARE(changed_row_significance(b), changed_row_significance(a));
    if (ordering->order <= CHANGE_BY_RATIO && a_cost->significance != changed_row_significance(a)) {
        a_cost = &a->costs[!ordering->cost]; /* which is what makes it significant */
        b_cost = &b->costs[!ordering->cost];
    }
    if (!order)
        order = COMPARE(sort_key(b_cost, ordering->order), sort_key(a_cost, ordering->order));
    if (!order && ordering->order != CHANGE_BY_NAME)
        order = COMPARE(fabs(change_amount(&b->costs[COST_TOTAL])),
                        fabs(change_amount(&a->costs[COST_TOTAL])));
    return order ? order : span_compare(rows_get(rows, a->row)->name, rows_get(rows, b->row)->name);
}

static void count_and_sort(struct comparison *comparison) {
    if (comparison->rows.count)
        qsort_r(comparison->rows.items, comparison->rows.count, sizeof(struct changed_row),
                compare_rows, &(struct ordering){comparison, COST_SELF, CHANGE_BY_AMOUNT});
    comparison->significant_count = 0;
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        const struct changed_row *row = &comparison->rows.items[i];
        comparison->index_plus_one[row->row] = i + 1;
        comparison->significant_count += changed_row_significance(row) == SIGNIFICANCE_REAL;
    }
}

static struct comparison *judge(struct comparison *comparison, struct noise noise) {
    comparison->noise = noise;
    comparison->whole.significance = noise_judge(&noise, &comparison->whole, COST_SELF);
    comparison->kept.significance = noise_judge(&noise, &comparison->kept, COST_SELF);
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct changed_row *row = &comparison->rows.items[i];
        struct change *self = &row->costs[COST_SELF];
        struct change *total = &row->costs[COST_TOTAL];
        self->significance = noise_judge(&noise, self, COST_SELF);
        total->significance = memcmp(self->raw, total->raw, sizeof self->raw) == 0
                                  ? self->significance
                                  : noise_judge(&noise, total, COST_TOTAL);
    }
    count_and_sort(comparison);
    return comparison;
}

struct comparison *comparison_new(const struct analysis *analysis, enum scale scale) {
    struct error ignored;
    struct comparison *comparison = measure(
        analysis, scale_check(scale, analysis, &ignored) ? scale : SCALE_ABSOLUTE, ALL_GROUPS);
    return judge(comparison, noise_estimate(analysis, comparison->scale, &comparison->whole,
                                            comparison->rows.items, comparison->rows.count));
}

const struct comparison *comparison_of_group(const struct comparison *all, uint32_t group) {
    return judge(measure(all->analysis, all->scale, group), all->noise);
}

void comparison_visit_groups(const struct comparison *all,
                             bool (*visit)(void *context, const struct comparison *group),
                             void *context) {
    group_totals groups = group_totals_new(all->analysis);
    struct comparison *group = new_empty(all->analysis, all->scale);
    struct totals totals = {.analysis = all->analysis};
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < groups.count; i++) {
        measure_again(group, groups.items[i].group, &totals);
        goes_on = visit(context, judge(group, all->noise));
    }
    totals_release(&totals);
    comparison_free(group);
    VECTOR_RELEASE(groups);
}

void comparison_free(const struct comparison *made) {
    struct comparison *comparison = (struct comparison *)made;
    if (!comparison)
        return;
    VECTOR_RELEASE(comparison->rows);
    free(comparison->index_plus_one);
    free(comparison);
}

const struct changed_row *comparison_find(const struct comparison *comparison, uint32_t row) {
    const uint32_t index_plus_one = comparison->index_plus_one[row];
    return index_plus_one ? &comparison->rows.items[index_plus_one - 1] : NULL;
}

struct change comparison_scale(const struct comparison *comparison, const int64_t raw[SIDE_COUNT]) {
    struct change change = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        change.raw[side] = raw[side];
        change.value[side] =
            scale_round(comparison->scale, (double)raw[side] * comparison->factors[side]);
    }
    return change;
}

struct change comparison_change(const struct comparison *comparison, uint32_t row,
                                const int64_t raw[SIDE_COUNT]) {
    const struct changed_row *function = comparison_find(comparison, row);
    const struct change *whole = function ? &function->costs[COST_TOTAL] : &comparison->kept;
    if (memcmp(raw, whole->raw, sizeof whole->raw) == 0)
        return *whole;
    if (function && memcmp(raw, function->costs[COST_SELF].raw, sizeof whole->raw) == 0)
        return function->costs[COST_SELF];
    struct change change = comparison_scale(comparison, raw);
    /* A part is taken to vary between runs in proportion to the whole. */
    const double whole_size = whole->value[SIDE_BASE] + whole->value[SIDE_NEW];
    const double part =
        whole_size > 0 ? (change.value[SIDE_BASE] + change.value[SIDE_NEW]) / whole_size : 0;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        change.share[side] = whole->value[side] > 0
                                 ? whole->share[side] * change.value[side] / whole->value[side]
                                 : 0;
    change.variance = whole->variance * part * part;
    change.share_variance = whole->share_variance * part * part;
    change.significance = comparison->is_quiet
                              ? SIGNIFICANCE_NOISE
                              : noise_judge(&comparison->noise, &change, COST_TOTAL);
    return change;
}

void comparison_confirm(struct comparison *comparison, uint32_t row, enum trend trend) {
    struct changed_row *found = (struct changed_row *)comparison_find(comparison, row);
    for (size_t cost = COST_COUNT; found && comparison->noise.is_testable && cost--;) {
        const double amount = change_amount(&found->costs[cost]);
        if (trend == TREND_GREW ? amount > 0 : amount < 0) {
            found->costs[cost].significance = SIGNIFICANCE_REAL;
            return;
        }
    }
}

/* Cost that only moved shows as growth beside a fall, or as a caller that is new or gone. */
static void keep_only_moves(struct comparison *comparison) {
    unsigned trends = 0;
    for (size_t i = 0; i < comparison->rows.count; i++)
        trends |= 1U << change_trend(&comparison->rows.items[i].costs[COST_TOTAL]);
    if (trends & 1U << TREND_GREW && trends & 1U << TREND_SHRANK)
        return;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        struct change *costs = comparison->rows.items[i].costs;
        if (costs[COST_TOTAL].raw[SIDE_BASE] && costs[COST_TOTAL].raw[SIDE_NEW])
            costs[COST_SELF].significance = costs[COST_TOTAL].significance = SIGNIFICANCE_NOISE;
    }
}

void comparison_conclude(struct comparison *comparison, bool has_net_change, bool has_any_change) {
    if (!comparison->noise.is_testable)
        return;
    comparison->kept.significance = has_net_change ? SIGNIFICANCE_REAL : SIGNIFICANCE_NOISE;
    if (!has_any_change)
        keep_only_moves(comparison);
    count_and_sort(comparison);
    comparison->is_quiet = !has_any_change && !comparison->significant_count;
}

enum significance changed_row_significance(const struct changed_row *row) {
    return MAX(row->costs[COST_SELF].significance, row->costs[COST_TOTAL].significance);
}

static int compare_indexes(const void *left, const void *right, void *context) {
    const struct changed_row *rows = ((const struct ordering *)context)->comparison->rows.items;
    return compare_rows(&rows[*(const uint32_t *)left], &rows[*(const uint32_t *)right], context);
}

id_vector comparison_order(const struct comparison *comparison, enum cost cost,
                           enum change_order order) {
    const id_vector indexes = id_vector_sequence(comparison->rows.count);
    qsort_r(indexes.items, indexes.count, sizeof *indexes.items, compare_indexes,
            &(struct ordering){comparison, cost, order});
    return indexes;
}

struct short_text comparison_format(const struct comparison *comparison, double value) {
    if (comparison->scale == SCALE_SHARE)
        return percent_format(value, 1);
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.40s%s",
             analysis_format(comparison->analysis, value).text,
             value != 0 ? scale_suffix(comparison->scale) : "");
    return out;
}

struct short_text comparison_format_change(const struct comparison *comparison, double amount) {
    struct short_text out = {"0"};
    if (comparison->scale == SCALE_SHARE && fabs(amount) >= 0.00005)
        snprintf(out.text, sizeof out.text, "%+.*fpp", fabs(amount) < 0.001 ? 2 : 1, 100 * amount);
    else if (comparison->scale != SCALE_SHARE && amount != 0)
        snprintf(out.text, sizeof out.text, "%c%.50s", amount > 0 ? '+' : '-',
                 comparison_format(comparison, fabs(amount)).text);
    return out;
}

struct short_text comparison_format_marked(const struct comparison *comparison,
                                           const struct change *change) {
    const struct short_text amount = comparison_format_change(comparison, change_amount(change));
    const bool is_marked = change_trend(change) == TREND_NOISE && strcmp(amount.text, "0") != 0;
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%s%.60s", is_marked ? NOISE_MARK : "", amount.text);
    return out;
}

const char *change_noise_remark(const struct change *change) {
    return change_trend(change) == TREND_NOISE ? ", within noise" : "";
}

struct short_text change_format_ratio(const struct change *change) {
    struct short_text out = {""};
    if (!change->raw[SIDE_BASE])
        return change->raw[SIDE_NEW] ? (struct short_text){"new"} : out;
    if (!change->raw[SIDE_NEW])
        return (struct short_text){"gone"};
    const double ratio = change->value[SIDE_NEW] / change->value[SIDE_BASE];
    if (ratio >= 9999.5)
        return (struct short_text){">9999x"};
    if (ratio >= 0.005)
        snprintf(out.text, sizeof out.text, "%.*fx",
                 ratio >= 99.95   ? 0
                 : ratio >= 9.995 ? 1
                                  : 2,
                 ratio);
    return ratio > 0 && ratio < 0.005 ? (struct short_text){"<0.01x"} : out;
}
