/* A pattern's matches in one answer. */
#pragma once

#include "query/results/matching_calls.h"
#include "ui/state/answer.h"

struct matches {
    char *pattern;
    struct regex *regex;
    const struct row_search *rows;
    struct matching_calls calls;
};

/* Borrows the answer, and leaves its tree alone. NULL on failure. */
struct matches *matches_new(const struct answer *answer, const char *pattern, struct error *error);
void matches_free(struct matches *matches);
void matches_discard(struct matches *matches, struct discards *discards);
