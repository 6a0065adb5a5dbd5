/* Whether a source file can be the one that was profiled. A profile holds no checksum of it, so
 * this goes by what stands on the lines that the profile names. */
#pragma once

#include "query/source/listing.h"

/* Both take a part of one side, with text, whose lines are those sampled and in order. */

/* What does not fit, for the caller to free; NULL if nothing shows. */
char *fit_find_fault(const struct analysis *analysis, const struct listing_part *part);
/* Whether the file was written after the side's last recording. False if that has no date. */
bool fit_is_newer(const struct analysis *analysis, const struct listing_part *part);
/* V8 charges a function with the line numbers of code inlined from any file. */
bool fit_has_inlined_script(const struct listing_part *part);
