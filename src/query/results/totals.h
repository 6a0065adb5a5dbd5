/* Self and total values by row. A row counts once per stack, however often it recurs. */
#pragma once

#include "query/analysis.h"

enum inlining { INLINED_NEVER = 1, INLINED_ALWAYS = 2, INLINED_SOMETIMES = 3 };

struct row_costs {
    uint32_t row;
    uint8_t inlining; /* enum inlining */
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
};

enum total_order { ORDER_SELF, ORDER_TOTAL, ORDER_NAME };

/* Start with {.analysis}. One can be filled many times, at a cost that follows what it is filled
 * with. */
struct totals {
    const struct analysis *analysis;
    VECTOR(struct row_costs) rows;
    struct tally *tallies; /* by row */
};

/* The rows of one group, or of ALL_GROUPS, that are functions and not all zero; in no order. */
void totals_fill(struct totals *totals, uint32_t group);
/* The same of one filtered run, on its own side. `values`, by sample, stands in for its sample type
 * if set. */
void totals_fill_from(struct totals *totals, const struct filtered_run *filtered, uint32_t group,
                      const int64_t *values);
/* The indexes of at most `wanted` rows, for the caller to release: the largest first, in pprof's
 * order. A comparison goes by its larger side. */
id_vector totals_order(const struct totals *totals, enum total_order order, size_t wanted);
void totals_release(struct totals *totals);

struct type_cost {
    int64_t self, total;
};

/* Another sample type of a lone profile, summed over the analysis's samples. By row, for the caller
 * to free. */
struct type_cost *type_costs_new(const struct analysis *analysis, uint32_t group, uint32_t type);

struct group_total {
    uint32_t group;
    int64_t total[SIDE_COUNT];
    int64_t size; /* of absolute values, on both sides */
};
typedef VECTOR(struct group_total) group_totals;

/* The groups that have weight, largest first. Without grouping there is one. */
group_totals group_totals_new(const struct analysis *analysis);
