/* Go's regexp syntax, RE2, as PCRE2 patterns that match the same texts. The two look alike and
 * differ in many details, so nothing is passed through: each element is parsed and spelled afresh.
 */
#pragma once

#include "base/buffer.h"

/* Appends a pattern for PCRE2's UTF mode. False if this is not RE2's syntax. */
bool re2_translate(struct span pattern, struct buffer *out);
