/* The cells of a table as ClickHouse writes them and spreadsheets save them again. A cell stays
 * escaped until it is needed, because most repeat an earlier one. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum cell_escapes {
    CELL_DOUBLED_QUOTES = 1,
    CELL_BACKSLASHES = 2,
};

struct cell {
    struct span raw;  /* without enclosing quotes */
    unsigned escapes; /* enum cell_escapes */
};

/* The cell's bytes, which may lie in `storage`. NULL reads as empty. */
struct span cell_text(struct cell cell, struct buffer *storage);

/* The text of an array such as ['a','it\'s'], to pass to cell_take_element. */
struct span cell_array(struct cell cell, struct buffer *storage);
/* False at the end of the array, where a well-formed one leaves `*rest` empty. */
bool cell_take_element(struct span *rest, struct cell *element);
/* Appends an element in the form that cell_take_element reads. */
void cell_add_element(struct buffer *array, struct span text);

/* A whole number, perhaps with separators of thousands. `*is_rounded` is set if it has an exponent,
 * as when a spreadsheet has dropped digits. */
bool cell_parse_integer(struct span text, int64_t *value, bool *is_rounded, struct error *error);

/* A Unix time, or a date with the year first and a time of day. */
bool cell_parse_time(struct span text, int64_t *time_ns, bool *lacks_zone);
