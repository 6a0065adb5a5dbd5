/* Splits TSV and CSV into rows of cells. Both may hold any bytes. */
#pragma once

#include "base/vector.h"
#include "formats/common/table/cell.h"

struct delimited {
    char separator;
    bool has_quoting; /* false for TSV as ClickHouse writes it, where a quote is just a byte */
    VECTOR(struct cell) cells;
    bool is_unclosed; /* the text ended inside quotes */
};

/* Sets `cells` from the row that `text` starts with, and returns its length with its line end.
 * Returns 0 if the row may go on beyond `text`. Cells past `most_cells` are dropped. */
size_t delimited_split(struct delimited *table, struct span text, bool is_whole, size_t most_cells);
