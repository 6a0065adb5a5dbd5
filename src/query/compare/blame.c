#include "query/compare/blame.h"

#include "query/results/callers.h"

#include <math.h>

/* Only the functions whose totals changed most have their callers and callees examined. */
enum { MOST_SUSPECTS = 128 };

/* One caller or callee with this much of a change accounts for it. */
#define MOST_OF_IT 0.8

static double scaled(const struct comparison *comparison, const int64_t raw[SIDE_COUNT],
                     enum side side) {
    return (double)raw[side] * comparison->factors[side];
}

static double amount_of(const struct comparison *comparison, const int64_t raw[SIDE_COUNT]) {
    return scaled(comparison, raw, SIDE_NEW) - scaled(comparison, raw, SIDE_BASE);
}

static const struct edge *find_leading(const struct comparison *comparison,
                                       const edge_vector *edges, double amount) {
    for (size_t i = 0; i < edges->count; i++)
        if (amount_of(comparison, edges->items[i].total) / amount >= MOST_OF_IT)
            return &edges->items[i];
    return NULL;
}

/* Had the function itself changed, its other callers would show it too. */
static bool changed_under_one_caller(const struct comparison *comparison,
                                     const struct callers *calls) {
    const struct edge *leading =
        find_leading(comparison, &calls->callers, amount_of(comparison, calls->total));
    if (!leading)
        return false;
    const int64_t rest[SIDE_COUNT] = {calls->total[SIDE_BASE] - leading->total[SIDE_BASE],
                                      calls->total[SIDE_NEW] - leading->total[SIDE_NEW]};
    const double rest_base = scaled(comparison, rest, SIDE_BASE);
    const double rest_new = scaled(comparison, rest, SIDE_NEW);
    const double base = scaled(comparison, leading->total, SIDE_BASE);
    const double new = scaled(comparison, leading->total, SIDE_NEW);
    const double least =
        fmax(0.1 * fmin(base, new), 10 * comparison->noise.sample_worth[SIDE_BASE]);
    if (rest_base <= least || rest_new <= least)
        return false;
    return base <= 0 || new <= 0 || log(rest_new / rest_base) / log(new / base) < 1.0 / 3;
}

/* How far a part is from having changed in the same proportion as the whole. */
static double departure(const struct comparison *comparison, const int64_t part[SIDE_COUNT],
                        const int64_t whole[SIDE_COUNT]) {
    if (!whole[SIDE_BASE] || !whole[SIDE_NEW])
        return 0;
    return fabs((double)part[SIDE_NEW] / (double)whole[SIDE_NEW] -
                (double)part[SIDE_BASE] / (double)whole[SIDE_BASE]) *
           fmax(scaled(comparison, whole, SIDE_BASE), scaled(comparison, whole, SIDE_NEW));
}

static bool parts_changed_alike(const struct comparison *comparison, const struct callers *calls) {
    double departures = departure(comparison, calls->self, calls->total);
    for (size_t i = 0; i < calls->callees.count; i++)
        departures += departure(comparison, calls->callees.items[i].total, calls->total);
    return departures < 0.25 * fabs(amount_of(comparison, calls->total));
}

/* A function that appeared or vanished does not answer for callees that are on both sides. */
static bool holds_moved_code(const struct comparison *comparison, const struct callers *calls,
                             const uint8_t *blames) {
    if (calls->total[SIDE_BASE] && calls->total[SIDE_NEW])
        return false;
    for (size_t i = 0; i < calls->callees.count; i++) {
        const struct changed_row *callee = comparison_find(comparison, calls->callees.items[i].row);
        if (callee && !(blames[callee->row] & (BLAME_LIBRARY | BLAME_CALLER)) &&
            callee->costs[COST_TOTAL].raw[SIDE_BASE] && callee->costs[COST_TOTAL].raw[SIDE_NEW])
            return true;
    }
    return false;
}

static void examine(const struct comparison *comparison, const struct callers *suspects,
                    size_t count, uint8_t *blames) {
    /* A function that got slower under many callers makes all of them change alike. */
    double widespread = 0;
    for (size_t i = 0; i < count; i++) {
        const struct callers *calls = &suspects[i];
        if (changed_under_one_caller(comparison, calls))
            blames[calls->row] |= BLAME_CALLER;
        else if (calls->callers.count > 1 &&
                 !find_leading(comparison, &calls->callers, amount_of(comparison, calls->total)))
            widespread = fmax(widespread, fabs(amount_of(comparison, calls->self)));
    }
    for (size_t i = 0; i < count; i++) {
        const struct callers *calls = &suspects[i];
        const double amount = amount_of(comparison, calls->total);
        const bool is_broad =
            !find_leading(comparison, &calls->callees, amount) && widespread < fabs(amount) / 2;
        if ((is_broad || blames[calls->row] & BLAME_CALLER) &&
            parts_changed_alike(comparison, calls) && !holds_moved_code(comparison, calls, blames))
            blames[calls->row] |= BLAME_ABSORBS;
    }
}

static int compare_suspects(const void *left, const void *right, void *comparison) {
    const struct changed_row *a = comparison_find(comparison, *(const uint32_t *)left);
    const struct changed_row *b = comparison_find(comparison, *(const uint32_t *)right);
    const int order = COMPARE(fabs(change_amount(&b->costs[COST_TOTAL])),
                              fabs(change_amount(&a->costs[COST_TOTAL])));
    return order ? order : COMPARE(a->row, b->row);
}

uint8_t *blame_rows(const struct comparison *comparison) {
    const struct analysis *analysis = comparison->analysis;
    uint8_t *blames = allocate_zeroed(rows_count(&analysis->rows), sizeof *blames);
    blames[ROW_TRUNCATED] = BLAME_LIBRARY;
    id_vector rows = {0};
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct changed_row *row = &comparison->rows.items[i];
        if (rows_get(&analysis->rows, row->row)->origin != ORIGIN_OWN)
            blames[row->row] = BLAME_LIBRARY;
        if (changed_row_significance(row) != SIGNIFICANCE_NOISE &&
            change_amount(&row->costs[COST_TOTAL]) != 0)
            VECTOR_PUSH(rows, row->row);
    }
    if (!rows.count)
        return blames;
    qsort_r(rows.items, rows.count, sizeof *rows.items, compare_suspects, (void *)comparison);
    const size_t count = MIN(rows.count, MOST_SUSPECTS);
    struct callers suspects[MOST_SUSPECTS];
    callers_find(analysis, comparison->group, rows.items, count, suspects);
    examine(comparison, suspects, count, blames);
    for (size_t i = 0; i < count; i++)
        callers_release(&suspects[i]);
    VECTOR_RELEASE(rows);
    return blames;
}
