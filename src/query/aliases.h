/* What lining up the names of a comparison works on, while its analysis is being made. */
#pragma once

#include "query/filtered_run.h"

/* A name that a comparison shows under another row. A filter that is to match the row on both
 * sides must match its aliases too. */
struct alias {
    uint32_t row;      /* where it is shown */
    uint32_t original; /* a row that no frame has any more; 0 if it never had one */
    struct span name;
    bool is_renamed; /* else the two differ only in a generated part */
};
typedef VECTOR(struct alias) alias_vector;

struct alignment {
    const struct run_set *run_set;
    filtered_run_vector filtered_runs;
    struct rows *rows;
    const int64_t *whole; /* by side */
    alias_vector aliases; /* found so far */
};

enum presence {
    ON_BASE_ONLY = 1 << SIDE_BASE,
    ON_NEW_ONLY = 1 << SIDE_NEW,
    ON_BOTH_SIDES = ON_BASE_ONLY | ON_NEW_ONLY,
};
