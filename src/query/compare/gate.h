/* Whether a comparison holds a regression that should fail a build. */
#pragma once

#include "query/compare/verdict.h"

enum gate_result { GATE_PASSED, GATE_FAILED, GATE_CANNOT_JUDGE };

/* It fails if the verdict found growth of more than `percent` of the base side's total: in a
 * culprit, in a function that calls one, or in all. Unless it passes, appends why. */
enum gate_result gate_judge(const struct verdict *verdict, double percent, struct buffer *why_not);
