/* PCRE2 patterns with JIT, safe on any bytes. A regex is used by one thread at a time. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum regex_flags {
    REGEX_ANYWHERE = 0,
    REGEX_WHOLE = 1 << 0, /* must match all of the subject */
    REGEX_IGNORE_CASE = 1 << 1,
};

/* NULL for a bad pattern; the error marks the place. */
struct regex *regex_new(struct span pattern, unsigned flags, struct error *error);
/* The same pattern for another thread. They share one limit on backtracking, and what stops one
 * stops all. It must be freed before the original. */
struct regex *regex_fork(struct regex *regex);
/* For a pattern that was derived from the user's, which regex_check is to quote instead. */
void regex_set_origin(struct regex *regex, const char *pattern);
void regex_free(struct regex *regex);

/* Once a pattern has backtracked too much, this is false for every subject: call regex_check
 * after a run of matches. */
bool regex_matches(struct regex *regex, struct span subject);
/* The first match from `start` on, for the program's own patterns, which do not backtrack much. */
bool regex_find(struct regex *regex, struct span subject, size_t start, struct span *found);
bool regex_check(const struct regex *regex, struct error *error);

/* Appends a pattern that matches `text` literally. */
void regex_add_literal(struct buffer *out, struct span text);
