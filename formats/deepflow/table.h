/* Exports as TSV or CSV, with a row of column names. */
#pragma once

#include "formats/reader.h"

enum confidence deepflow_table_sniff(struct span head, bool is_whole);
bool deepflow_table_read(struct reader *reader);

/* The message that ClickHouse put into `text` on failing part-way; empty if there is none. */
struct span clickhouse_find_exception(struct span text);
