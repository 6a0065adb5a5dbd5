/* Tells a change from what two runs of one program would show. docs/comparing.md has the method. */
#pragma once

#include "query/compare/scale.h"

enum significance { SIGNIFICANCE_UNTESTED, SIGNIFICANCE_NOISE, SIGNIFICANCE_REAL };

/* A function's own cost, or that with its callees'. */
enum cost { COST_SELF, COST_TOTAL, COST_COUNT };

/* The chance that two draws from one distribution have any significant function. */
#define NOISE_FALSE_ALARMS 0.05
/* How much faster or slower a whole run may be without that counting as a change. */
#define NOISE_MOST_DRIFT 1.33

/* One cost on both sides. */
struct change {
    int64_t raw[SIDE_COUNT];  /* as the analysis has it: the sum of the side's runs */
    double value[SIDE_COUNT]; /* at the scale */
    double variance;          /* of one run's value about its side's mean; 0 with one run a side */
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

struct noise {
    bool has_counts; /* every run says how many samples it took */
    bool is_testable, is_share;
    size_t runs[SIDE_COUNT];
    double sample_worth[SIDE_COUNT]; /* what one sample adds to its side's scaled value */
    double tested[COST_COUNT];       /* the sum of all values that share the false alarms */
    double common_ratio;             /* by which the typical function changed; 1 if unknown */
    double drift;                    /* as much of that as is put down to the machine */
};

/* `rows` are all the functions of the analysis, not yet judged. */
struct noise noise_estimate(const struct analysis *analysis, enum scale scale,
                            const struct changed_row *rows, size_t count);

/* Reads the values and the variance. */
enum significance noise_judge(const struct noise *noise, const struct change *change,
                              enum cost cost);
