/* A table's columns for further sample types and their ratios. */
#pragma once

#include "query/results/further_types.h"
#include "ui/widgets/list.h"

enum { MOST_TYPE_COLUMNS = 8 };

/* The columns that fit in `width`. Not for the key thread. */
further_columns type_columns_choose(const struct analysis *analysis, int width);
int type_column_width(const struct analysis *analysis, struct further_column column);

/* The type goes on the upper of two rows, and which cost or ratio of it on the lower. */
void draw_type_headings(const struct session *session, const further_columns *columns,
                        const char *cost, struct area *upper, struct area *lower);
/* `values` has one for each column; a ratio's is unused. `own` is that of the analysis's type. */
void draw_type_cells(const struct pen *pen, const further_columns *columns, const int64_t *values,
                     int64_t own, struct area *row);
