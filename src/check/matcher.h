/* Tells which stacks and labels one expected stack is about. */
#pragma once

#include "check/expectations.h"
#include "check/samples.h"

struct check_matcher {
    const struct expected_stack *expected;
    /* A pattern such as ^main;work$ is compared, not compiled: captured files hold thousands of
     * them, some longer than PCRE2 allows. */
    struct buffer whole_text;
    struct regex *regex;                  /* NULL for such a pattern */
    VECTOR(struct regex *) label_regexes; /* by expected label; NULL where it lists values */
};

/* False for a bad pattern. Release after a failure too. */
bool check_matcher_init(struct check_matcher *matcher, const struct expected_stack *expected,
                        struct error *error);
void check_matcher_release(struct check_matcher *matcher);

bool check_matcher_takes_stack(const struct check_matcher *matcher, struct span text);

struct labelled_share {
    struct check_label label;
    const struct check_share *share;
};

/* The shares of one stack. */
struct check_shares {
    const struct check_samples *samples;
    const struct check_share *all;
    size_t count;
    VECTOR(struct labelled_share) by_label; /* empty until indexed */
};

static inline struct check_shares check_shares_of(const struct check_samples *samples,
                                                  const struct check_weights *weights,
                                                  const struct check_weight *stack) {
    return (struct check_shares){samples, weights->shares.items + stack->first_share,
                                 .count = stack->share_count};
}

/* Pays where many matchers take the stack. Release `by_label` afterwards. */
void check_shares_index(struct check_shares *shares);
/* The part of their weight whose labels pass. */
int64_t check_matcher_weigh(const struct check_matcher *matcher, const struct check_shares *shares);
/* False if a pattern was stopped for backtracking, so that the answers above were wrong. */
bool check_matcher_finished(const struct check_matcher *matcher, struct error *error);
