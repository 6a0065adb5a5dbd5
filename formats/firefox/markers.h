/* A raw profile has its allocations among its markers, where a processed one has tables of them. */
#pragma once

#include "formats/firefox/table.h"

/* Takes a thread's markers, in either form, and appends the allocations to the two tables. Returns
 * how many other markers there were. */
uint64_t markers_read(struct json_reader *json, struct table *js_allocations,
                      struct table *native_allocations);
