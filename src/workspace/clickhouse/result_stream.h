/* ClickHouse sends its status before it knows the outcome, and on failing just adds its error to
 * the rows. A result is known to be whole only by the totals that follow it. */
#pragma once

#include "formats/io/stream.h"

/* Takes over `body`, a result in TSV WITH TOTALS, and gives its rows without the totals. Where it
 * ends in any other way a read fails, with the server's words if there are any. */
struct stream *result_stream_new(struct stream *body);
