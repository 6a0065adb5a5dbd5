/* What surrounds the bars of a flame graph: its measures, style and script. */
#pragma once

#include "base/span.h"

#include <stdio.h>

/* In pixels. */
enum { PAGE_WIDTH = 1224, PAGE_MARGIN = 12, PAGE_ROW = 18, PAGE_TEXT_DROP = 13, PAGE_PADDING = 3 };
enum { PAGE_GRAPH_WIDTH = PAGE_WIDTH - 2 * PAGE_MARGIN };
#define PAGE_COLUMN_WIDTH 7.25

void page_open(FILE *out, unsigned height);
/* Adds the controls, on the line at `y`, and the script. That expects the bars in an element
 * "bars", each a group of a title whose first line is its name, a rect and a text, with
 * `data-label`. */
void page_close(FILE *out, unsigned y);

/* Any bytes as character data, cut to fit a width; nothing if too little of it would be left. */
void page_print_fitted(FILE *out, struct span text, double width);
