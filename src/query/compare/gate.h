/* Whether a comparison holds a regression that should fail a build. */
#pragma once

#include "query/compare/culprits.h"

/* True if no function's self or total grew by more than `percent` of the base side's total, other
 * than within noise. Else appends a sentence that names the culprit. */
bool gate_passes(const struct comparison *comparison, const culprit_vector *culprits,
                 double percent, struct buffer *why_not);
