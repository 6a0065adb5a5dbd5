/* Where a function begins and ends in its file, judged by indentation, in any language. */
#pragma once

#include "query/source/listing.h"

/* Line numbers, both included. */
struct line_range {
    int32_t first, last;
};

/* `sampled` lies within the file; `start_line` is 0 if unknown. Compilers charge a function with
 * the odd line from above its start, which the result leaves out. */
struct line_range source_extent(const struct source_file *file, int32_t start_line,
                                struct line_range sampled);

/* Whether that line holds the last word of a function's name. */
bool source_mentions(const struct source_file *file, int32_t line, struct span function);
/* Whether, going by indentation, the function that starts at `start_line` ends before `line`. */
bool source_is_past_end(const struct source_file *file, int32_t start_line, int32_t line);
