/* Exports as JSONEachRow, as an array of such rows, or in ClickHouse's JSON and JSONCompact. */
#pragma once

#include "formats/reader.h"

/* Whether `head` is JSON that holds `quoted_name`, in any letter case; "" asks only if it is JSON.
 */
bool deepflow_json_mentions(struct span head, const char *quoted_name);

bool deepflow_json_rows_read(struct reader *reader);
