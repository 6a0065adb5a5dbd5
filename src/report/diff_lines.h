/* The lines that a culprit ends at, for each form of the diff report. */
#pragma once

#include "report/diff_parts.h"

#define GUESSED_LINES_NOTE "lines shifted, and are matched by their costs; --base-source makes sure"

/* Appends "rows.go:41". */
void diff_add_line_place(const struct changed_line *line, struct buffer *out);
/* Appends "+1.20s (40ms to 1.24s)", and what was done to the line if that is known. */
void diff_add_line_change(const struct comparison *comparison, const struct changed_line *line,
                          struct buffer *out);

/* `index` is the culprit's. */
void diff_print_lines(const struct diff_report *diff, size_t index, size_t cols);
/* The members "lines", "lines_guessed" and "source_warning". */
void diff_write_lines(const struct diff_report *diff, size_t index, struct json_writer *json);
