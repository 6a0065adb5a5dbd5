#include "query/compare/gate.h"

#include "base/units.h"

struct growth {
    struct span name; /* empty if none is over the limit */
    const char *what;
    double amount;
};

/* Several culprits, each under the limit, may add up in their innermost common caller. */
static struct growth find_in_callers(const struct verdict *verdict, double limit) {
    const struct comparison *comparison = verdict->comparison;
    struct growth least = {0};
    for (size_t i = 0; i < verdict->culprits.count; i++) {
        const struct culprit *culprit = &verdict->culprits.items[i];
        for (size_t at = culprit->path.count; change_amount(&culprit->change) > 0 && at--;) {
            const struct changed_row *row = comparison_find(comparison, culprit->path.items[at]);
            const struct change *total = row ? &row->costs[COST_TOTAL] : NULL;
            /* A caller that is new may only have taken over what others did. */
            if (total && total->raw[SIDE_BASE] && change_trend(total) == TREND_GREW &&
                change_amount(total) > limit &&
                (!least.name.length || change_amount(total) < least.amount))
                least = (struct growth){rows_get(&comparison->analysis->rows, row->row)->name,
                                        "total", change_amount(total)};
        }
    }
    return least;
}

static struct growth find_growth(const struct verdict *verdict, double limit) {
    const struct comparison *comparison = verdict->comparison;
    const struct culprit *first = verdict_culprit(verdict, TREND_GREW);
    if (first && change_amount(&first->change) > limit)
        return (struct growth){culprit_name(comparison, first),
                               first->cost == COST_SELF ? "self" : "total",
                               change_amount(&first->change)};
    const struct growth in_caller = find_in_callers(verdict, limit);
    const double all = verdict->estimate.change * comparison->whole.value[SIDE_BASE];
    if (in_caller.name.length || verdict->kind != VERDICT_SLOWER || verdict->is_offset ||
        all <= limit)
        return in_caller;
    return (struct growth){SPAN("the profile"), "total", all};
}

enum gate_result gate_judge(const struct verdict *verdict, double percent, struct buffer *why_not) {
    if (verdict->obstacle) {
        buffer_add_text(why_not, verdict->obstacle);
        return GATE_CANNOT_JUDGE;
    }
    const struct comparison *comparison = verdict->comparison;
    const double base = comparison->whole.value[SIDE_BASE];
    /* A growth of exactly the limit passes, whichever way the scale rounded it. */
    const struct growth growth = find_growth(verdict, base * (percent / 100 + 1e-12));
    if (!growth.name.length)
        return GATE_PASSED;
    buffer_printf(why_not, "%s grew: its %s changed by %s, ", growth.name.data, growth.what,
                  comparison_format_change(comparison, growth.amount).text);
    if (base == 0)
        buffer_add_text(why_not, "and the base had none");
    else
        buffer_printf(why_not, "%s of the base total (the limit is %g%%)",
                      percent_format(growth.amount, base).text, percent);
    const struct culprit *first = verdict_culprit(verdict, TREND_GREW);
    if (first && !span_equals(culprit_name(comparison, first), growth.name))
        buffer_printf(why_not, "; the first culprit is %s", culprit_name(comparison, first).data);
    return GATE_FAILED;
}
