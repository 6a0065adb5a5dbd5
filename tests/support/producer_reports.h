#pragma once

#include "tests/support/constructed.h"

/* Each line of the fixture's .tsv, which is its producer's own report as name, self and total, must
 * be a row of `top`. `table` is NULL for the input's path with ".tsv" after it. */
void assert_top_has_report(const char *input, const char *table);
