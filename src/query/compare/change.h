/* One cost on both sides of a comparison. */
#pragma once

#include "query/compare/scale.h"

enum significance { SIGNIFICANCE_UNTESTED, SIGNIFICANCE_NOISE, SIGNIFICANCE_REAL };

/* A function's own cost, or that with its callees'. */
enum cost { COST_SELF, COST_TOTAL, COST_COUNT };

struct change {
    int64_t raw[SIDE_COUNT];  /* as the analysis has it: the sum of the side's runs */
    double value[SIDE_COUNT]; /* at the scale */
    double share[SIDE_COUNT]; /* of a run's whole, on average; only with a variance */
    /* Of one run about its side's mean; 0 with one run a side. */
    double variance, share_variance;
    enum significance significance;
};

static inline double change_amount(const struct change *change) {
    return change->value[SIDE_NEW] - change->value[SIDE_BASE];
}

/* How a change is to be shown. Colours, marks and words all follow this. */
enum trend { TREND_NONE, TREND_NOISE, TREND_GREW, TREND_SHRANK };

static inline enum trend change_trend(const struct change *change) {
    if (change_amount(change) == 0)
        return TREND_NONE;
    if (change->significance == SIGNIFICANCE_NOISE)
        return TREND_NOISE;
    return change_amount(change) > 0 ? TREND_GREW : TREND_SHRANK;
}

static inline bool change_stands_out(const struct change *change) {
    return change_trend(change) == TREND_GREW || change_trend(change) == TREND_SHRANK;
}

struct changed_row {
    uint32_t row;
    struct change costs[COST_COUNT];
};

struct run_divisors {
    enum side side;
    double scale, whole;
};

struct run_divisors run_divisors_of(enum scale scale, const struct filtered_run *filtered);

/* Start with a zeroed change, add the runs that have a value, and finish it. */
void change_add_run(struct change *change, struct run_divisors divisors, int64_t raw);
void change_finish(struct change *change, enum scale scale, const double factors[SIDE_COUNT],
                   const size_t runs[SIDE_COUNT]);
