/* The one judgement of a comparison. The headline, the culprits, the table's marks, the colours and
 * the gate are all read from it, and so cannot disagree. */
#pragma once

#include "query/compare/culprits.h"

enum verdict_kind { VERDICT_SAME, VERDICT_SLOWER, VERDICT_FASTER, VERDICT_UNKNOWN };
/* "no change", "slower", "faster" and "cannot tell". */
extern const char *const verdict_names[];

/* Fractions of the base's total before filters. */
struct estimate {
    double change;
    double low, high; /* about 95% sure; NAN if no test for noise was possible */
};

struct verdict {
    const struct comparison *comparison;
    culprit_vector culprits;
    enum verdict_kind kind;
    /* Of the total, less what is put down to the machine. If `is_offset`, of what grew alone. */
    struct estimate estimate;
    bool is_offset;  /* something grew, and something else fell by about as much */
    bool is_diffuse; /* what the culprits leave has changed too */
    char *obstacle;  /* why these recordings cannot be judged at all, or NULL */
    /* The least growth that would have been found, as such a fraction; NAN without a test. */
    double least_in_one_function, least_all_over;
};

/* The analysis must be a comparison, and outlive the verdict. */
const struct verdict *verdict_new(const struct analysis *analysis, enum scale scale);
void verdict_free(const struct verdict *verdict);

static inline bool verdict_found_change(const struct verdict *verdict) {
    return verdict->kind == VERDICT_SLOWER || verdict->kind == VERDICT_FASTER;
}

/* The first that grew, or that shrank; NULL if none did. */
const struct culprit *verdict_culprit(const struct verdict *verdict, enum trend trend);
