/* The assertions of a check over many files, kept after their profiles are gone. */
#pragma once

#include "check/evidence.h"

enum verdict_status {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_ALLOWED, /* it failed on a first file, under allow_first_profile_failure */
    VERDICT_STATUS_COUNT,
};

struct file_verdict {
    const char *file; /* one of `files` */
    enum verdict_status status;
    struct assertion assertion;
    struct evidence evidence; /* empty for one that passed, and after very many that did not */
};

/* Start with {.expectations}, which is borrowed. */
struct verdicts {
    const struct expectations *expectations;
    VECTOR(struct file_verdict) all; /* those of one file together */
    size_t counts[VERDICT_STATUS_COUNT];
    string_vector files; /* and folders, where a file was missing */
    size_t profile_count;
    string_vector warnings;
};

/* Takes the assertions out of `check`. `is_first` says by group whether this is its first file. */
void verdicts_add_check(struct verdicts *verdicts, struct check *check, const bool *is_first);
/* Records that `place` has no file for the group, or for the expectations if that is NULL. */
void verdicts_add_missing_file(struct verdicts *verdicts, const char *place,
                               const struct expected_group *group, size_t other_files);
void verdicts_release(struct verdicts *verdicts);
