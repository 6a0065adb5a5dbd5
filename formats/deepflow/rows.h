/* Adds the rows of an export to the profile, whatever syntax they came in. Errors and skipped rows
 * are placed by the input's line number. */
#pragma once

#include "formats/deepflow/owners.h"
#include "formats/deepflow/row_queue.h"
#include "formats/reader.h"

struct export_rows {
    struct reader *reader;
    struct columns columns;
    struct row_queue *queue;
    struct owners owners;
    struct buffer storage;

    struct buffer time_text; /* of the row before, which most rows share */
    int64_t time_ns;
    int64_t first_ns, last_ns;

    bool lacks_zone, has_rounded_value, has_untimed_row;
};

void export_rows_init(struct export_rows *rows, struct reader *reader);
/* The columns of the rows that follow. */
bool export_rows_set_columns(struct export_rows *rows, const struct cell *names, size_t count);
/* Takes one cell for each column. A row that makes no sense is skipped. */
bool export_rows_add(struct export_rows *rows, const struct cell *cells);
/* As reader_skip_line, but after any rows before it, so that messages keep the order of the file.
 */
__attribute__((format(printf, 2, 3))) bool export_rows_skip(struct export_rows *rows,
                                                            const char *format, ...);
/* As reader_cut_short, once faults in earlier rows have been reported. */
bool export_rows_cut_short(struct export_rows *rows, const char *sign);
/* Completes the profile. False if every row was skipped. */
bool export_rows_finish(struct export_rows *rows);
void export_rows_release(struct export_rows *rows);
