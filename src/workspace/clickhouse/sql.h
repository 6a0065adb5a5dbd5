/* The one query that has ClickHouse sum a selection. */
#pragma once

#include "base/buffer.h"
#include "workspace/clickhouse/criteria.h"

/* Appends a query whose result is an export in TSV, then an empty line and a row of totals.
 * `since` and `until` are as on the command line, or NULL; the error is about them. */
bool sql_write_query(struct buffer *sql, const struct criteria *criteria, const char *since,
                     const char *until, struct error *error);
