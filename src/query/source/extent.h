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

/* The first and last of a part's lines that its file has; else its start line twice. */
struct line_range source_sampled_range(const struct listing_part *part);
/* The line at or above `line` that encloses it and names the function; 0 if there is none. */
int32_t source_find_start(const struct source_file *file, int32_t line, struct span function);
/* Gives a part's lines their text, and adds those of the function that have no cost. */
void source_add_text(struct listing_part *part);

/* What the source calls a function: the last word of its name. Empty if a compiler made it up. */
struct span source_word_of(struct span function);
bool source_has_word(struct span line, struct span word);
/* Whether, going by indentation, the function that starts at `start_line` ends before `line`. */
bool source_is_past_end(const struct source_file *file, int32_t start_line, int32_t line);
bool source_has_call(struct span line, struct span word);
