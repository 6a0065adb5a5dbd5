/* A line of source code, with syntax colour. source_file_line() gives any line of a file. */
#pragma once

#include "query/source/listing.h"
#include "ui/widgets/list.h"

/* The columns of indentation that all of these lines have, not counting blank ones. */
int code_common_indent(const struct listing_line *lines, size_t count);

/* Draws the text alone, less `indent` columns of its indentation, over the background that is
 * there, and takes the columns used off the row. A selected line keeps the selection's colours, and
 * a matching one takes the search's. */
void draw_code_line(const struct pen *pen, struct area *row, const struct listing_line *line,
                    int indent);
