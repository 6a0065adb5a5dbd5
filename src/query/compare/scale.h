/* How the values of two sides are made comparable. */
#pragma once

#include "query/analysis.h"

enum scale { SCALE_ABSOLUTE, SCALE_RATE, SCALE_SHARE, SCALE_OPERATION };
/* Ends with NULL. */
extern const char *const scale_names[];

/* "absolute", "per second" or "share of each side". */
const char *scale_title(enum scale scale);

/* False, with the reason, for a rate of a gauge or of a run whose duration is unknown. */
bool scale_check(enum scale scale, const struct analysis *analysis, struct error *error);

/* How long the filtered run's part of its recording lasted; 0 if that is unknown. */
double filtered_run_seconds(const struct filtered_run *filtered);

/* What a run's values are divided by: 1, its seconds or its total. */
double scale_divisor(enum scale scale, const struct filtered_run *filtered);
/* What a side's values are multiplied by. Of several runs, this gives the mean. */
double scale_factor(enum scale scale, const struct analysis *analysis, enum side side);
