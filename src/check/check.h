/* Expectations evaluated against one profile, with prof-correctness's arithmetic. */
#pragma once

#include "check/expectations.h"
#include "check/samples.h"

enum assertion_kind {
    ASSERT_PERCENT,
    ASSERT_VALUE,
    ASSERT_SUM,  /* value-matching-sum */
    ASSERT_TYPE, /* stands, failed, for a group whose type the profile has no samples of */
    ASSERT_FILE, /* stands, failed, for a group that no file was found for */
};
/* "percent", "value", "value-matching-sum", "profile-type", "pprof-regex". */
const char *assertion_kind_name(enum assertion_kind kind);

/* Borrows from the expectations, and nothing from the profile. */
struct assertion {
    enum assertion_kind kind;
    bool passed;
    const struct expected_group *group;
    const struct expected_stack *stack; /* NULL for an assertion about the whole group */

    /* As people read them; never NULL, and not yet safe for a terminal. */
    const char *type, *pattern;
    char *labels, *expected, *actual, *unit;

    /* Only for the first three kinds. */
    double target; /* the percentage, or the value after scaling by duration */
    int64_t margin;
    double error; /* in points, or in percent of the target */
    struct decimal measured, matched, total;
};
struct assertion assertion_copy(const struct assertion *assertion);
void assertion_release(struct assertion *assertion);

struct check {
    VECTOR(struct assertion) assertions; /* in the order of the expectations */
    const struct indexed_profile *indexed;
    struct check_samples samples;
};

/* Retains the indexed profile and borrows the expectations. `applies` says by group which to
 * evaluate, and is NULL for all. NULL if the profile is damaged, a sum overflows or a pattern had
 * to be stopped.
 */
const struct check *check_new(const struct expectations *expectations,
                              const struct indexed_profile *indexed, const bool *applies,
                              struct error *error);
void check_free(const struct check *check);

/* False, with an error, if part of the profile's input was lost or skipped. */
bool check_is_whole(const struct profile *profile, struct error *error);
/* Fills in the weight that each of the group's stacks matches. */
bool check_match(const struct check_samples *samples, const struct check_weights *weights,
                 const struct expected_group *group, int64_t *matched, struct error *error);
/* Truncated; 0 of a total of 0. */
int64_t check_percent(int64_t matched, int64_t total);
/* A failed assertion about a whole group, which takes over both texts. */
struct assertion assertion_unmet(enum assertion_kind kind, const struct expected_group *group,
                                 char *expected, char *actual);
