/* The assertions of a check over many files, kept after their profiles are gone. */
#pragma once

#include "check/evidence.h"

enum check_status {
    CHECK_PASSED,
    CHECK_FAILED,
    CHECK_ALLOWED, /* it failed on a first file, under allow_first_profile_failure */
    CHECK_STATUS_COUNT,
};

struct check_result {
    const char *file; /* one of `files` */
    enum check_status status;
    struct assertion assertion;
    struct evidence evidence; /* empty for one that passed, and after very many that did not */
};

/* Start with {.expectations}, which is borrowed. */
struct check_results {
    const struct expectations *expectations;
    VECTOR(struct check_result) all; /* those of one file together */
    size_t counts[CHECK_STATUS_COUNT];
    string_vector files; /* and folders, where a file was missing */
    size_t profile_count;
    string_vector warnings;
};

/* Copies the assertions. `is_first` says by group whether this is its first file. */
void check_results_add(struct check_results *results, const struct check *check,
                       const bool *is_first);
/* Records that `place` has no file for the group, or for the expectations if that is NULL. */
void check_results_add_missing_file(struct check_results *results, const char *place,
                                    const struct expected_group *group, size_t other_files);
void check_results_release(struct check_results *results);
