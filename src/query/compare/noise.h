/* Tells a change from what two runs of one program would show. docs/comparing.md has the method. */
#pragma once

#include "query/compare/change.h"

/* The chance that two draws from one distribution have any significant function. */
#define NOISE_FALSE_ALARMS 0.05
/* How much faster or slower a whole run may be without that counting as a change. */
#define NOISE_MOST_DRIFT 1.33

struct noise {
    bool has_counts; /* every run says how many samples it took */
    bool is_exact;   /* every run counted every event, so there is no noise to test for */
    bool is_testable, is_share;
    size_t runs[SIDE_COUNT];
    double sample_worth[SIDE_COUNT]; /* what one sample adds to its side's scaled value */
    double tested[COST_COUNT];       /* the sum of all values that share the false alarms */
    double common_ratio;             /* by which the typical function changed; 1 if unknown */
    double drift;                    /* as much of that as is put down to the machine */
    double most_drift;               /* that could be */
    double total_variance;
    double whole[SIDE_COUNT];
    double
        dispersion; /* how many times the variance of sampling the more unsteady functions have */
    double least_change; /* what reruns are known to differ by, whatever the counts say */
    bool has_many_functions;
};

/* `rows` are all the functions of the analysis, not yet judged. */
struct noise noise_estimate(const struct analysis *analysis, enum scale scale,
                            const struct change *whole, const struct changed_row *rows,
                            size_t count);

/* With three runs a side, their totals show how steady the machine is. */
static inline bool noise_has_spread(const struct noise *noise) {
    return noise->runs[SIDE_BASE] > 2 && noise->runs[SIDE_NEW] > 2;
}

/* Reads the values and the variance. */
enum significance noise_judge(const struct noise *noise, const struct change *change,
                              enum cost cost);

/* How many standard errors of sampling the new value lies from the base at the machine's speed.
 * Where no test is possible, it still ranks changes. */
double noise_score(const struct noise *noise, const double value[SIDE_COUNT]);

/* Half the width of a 95% interval for a change. That of a total also allows for the machine. */
double noise_margin(const struct noise *noise, const struct change *change);
double noise_margin_of_total(const struct noise *noise, const struct change *total);

/* The least growth of a base value that would be significant. */
double noise_least_growth(const struct noise *noise, double base, bool is_all_over);

/* As much of a ratio as `evidence` supports: the one nearer to 1, or 1 if they disagree. */
double ratio_supported(double ratio, double evidence);
