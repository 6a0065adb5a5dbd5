#include "query/compare/gate.h"

#include "base/units.h"

struct growth {
    uint32_t row;
    enum cost cost;
    double amount;
};

/* A self over the limit says more than a total, and of totals the smallest is the innermost. */
static bool is_more_telling(struct growth a, struct growth b) {
    if (a.cost != b.cost)
        return a.cost == COST_SELF;
    return a.cost == COST_SELF ? a.amount > b.amount : a.amount < b.amount;
}

/* The row is ROW_ALL if nothing is over the limit. */
static struct growth find_growth(const struct comparison *comparison, double limit,
                                 uint32_t culprit) {
    struct growth best = {.row = ROW_ALL};
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct changed_row *row = &comparison->rows.items[i];
        for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++) {
            const struct growth growth = {row->row, cost, change_amount(&row->costs[cost])};
            if (growth.amount <= limit || row->costs[cost].significance == SIGNIFICANCE_NOISE)
                continue;
            if (row->row == culprit)
                return growth;
            if (best.row == ROW_ALL || is_more_telling(growth, best))
                best = growth;
        }
    }
    return best;
}

bool gate_passes(const struct comparison *comparison, const culprit_vector *culprits,
                 double percent, struct buffer *why_not) {
    const struct rows *rows = &comparison->analysis->rows;
    const double base = comparison->whole.value[SIDE_BASE];
    uint32_t culprit = ROW_ALL;
    for (size_t i = 0; culprit == ROW_ALL && i < culprits->count; i++)
        if (change_amount(&culprits->items[i].change) > 0)
            culprit = culprits->items[i].row;
    /* A growth of exactly the limit passes, whichever way the scale rounded it. */
    const struct growth growth = find_growth(comparison, base * (percent / 100 + 1e-12), culprit);
    if (growth.row == ROW_ALL)
        return true;
    buffer_printf(why_not, "%s grew: its %s changed by %s", rows_get(rows, growth.row)->name.data,
                  growth.cost == COST_SELF ? "self" : "total",
                  comparison_format_change(comparison, growth.amount).text);
    if (base > 0)
        buffer_printf(why_not, ", %s of the base total", percent_format(growth.amount, base).text);
    buffer_printf(why_not, " (the limit is %g%%)", percent);
    if (culprit != ROW_ALL && culprit != growth.row)
        buffer_printf(why_not, "; the first culprit is %s", rows_get(rows, culprit)->name.data);
    return false;
}
