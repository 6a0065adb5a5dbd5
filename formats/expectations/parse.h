/* Reads prof-correctness's expected_profile.json, of its current or its older version. */
#pragma once

#include "check/expectations.h"

/* Every pattern is tried out. After a failure, the error names the line and `expectations` is
 * empty. */
bool expectations_parse(struct span text, struct expectations *expectations, struct error *error);
