/* The stacks behind an assertion. */
#pragma once

#include "check/check.h"

enum evidence_kind {
    EVIDENCE_MATCHING,     /* they make up the matched weight; the largest first */
    EVIDENCE_OTHER_LABELS, /* none do; these fit the pattern but not the labels; largest first */
    EVIDENCE_NEAREST,      /* none fit the pattern; those most like it first */
};

struct evidence_stack {
    string_vector frames; /* names, root first */
    struct decimal weight;
    /* For EVIDENCE_OTHER_LABELS, what its largest part has under the expected keys; else empty. */
    char *labels;
};

/* Owns all that it holds. A zeroed one is empty. */
struct evidence {
    enum evidence_kind kind;
    VECTOR(struct evidence_stack) stacks; /* distinct */
    size_t count;                         /* of such stacks, before the limit */
};

/* At most `limit` stacks, from one pass over the profile's. */
struct evidence check_evidence(const struct check *check, const struct assertion *assertion,
                               size_t limit);
void evidence_release(struct evidence *evidence);
/* "matching stacks", "stacks with other labels" or "nearest stacks". */
const char *evidence_title(const struct evidence *evidence);
