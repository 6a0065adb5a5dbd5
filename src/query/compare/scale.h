/* How the values of two sides are made comparable. */
#pragma once

#include "query/analysis.h"

enum scale { SCALE_ABSOLUTE, SCALE_RATE, SCALE_SHARE, SCALE_OPERATION };
/* Ends with NULL. */
extern const char *const scale_names[];

/* "absolute", "per second", "share of each side" or "per operation". */
const char *scale_title(enum scale scale);
/* What follows the unit of a value: "/s", "/op" or "". */
const char *scale_suffix(enum scale scale);

/* False, with the reason, if the type is a gauge or a run lacks what the scale divides by. */
bool scale_check(enum scale scale, const struct analysis *analysis, struct error *error);

/* How long the filtered run's part of its recording lasted; 0 if that is unknown. */
double filtered_run_seconds(const struct filtered_run *filtered);

/* What a run's values are divided by: 1, its seconds, its total or its operations. */
double scale_divisor(enum scale scale, const struct filtered_run *filtered);
/* What a side's values are multiplied by. Of several runs, this gives the mean. */
double scale_factor(enum scale scale, const struct analysis *analysis, enum side side);
/* Costs per operation keep six digits, so that the rounding of weighed samples is no change. */
double scale_round(enum scale scale, double value);
