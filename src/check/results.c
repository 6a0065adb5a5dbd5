#include "check/results.h"

/* Each explanation is a pass over the profile. */
enum { EXPLAINED_PER_FILE = 50, STACKS_PER_FAILURE = 3 };

static void add_file(struct check_results *results, const char *file) {
    if (!results->files.count || strcmp(VECTOR_LAST(results->files), file) != 0)
        VECTOR_PUSH(results->files, string_copy(file));
}

static void add_result(struct check_results *results, struct check_result result) {
    result.file = VECTOR_LAST(results->files);
    results->counts[result.status]++;
    VECTOR_PUSH(results->all, result);
}

static void add_warnings(struct check_results *results, const struct profile *profile) {
    const char *name = profile_text(profile, profile->meta.name);
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            VECTOR_PUSH(results->warnings,
                        string_format("%s: warning: %s", name,
                                      profile_text(profile, profile->notes.items[i].text)));
}

void check_results_add(struct check_results *results, const struct check *check,
                       const bool *is_first) {
    const struct expectations *expectations = results->expectations;
    const struct profile *profile = check->indexed->profile;
    size_t explained = 0;
    bool lacks_duration = false;
    add_file(results, profile_text(profile, profile->meta.name));
    add_warnings(results, profile);
    for (size_t i = 0; i < check->assertions.count; i++) {
        const struct assertion *assertion = &check->assertions.items[i];
        const bool may_fail = expectations->allow_first_failure && assertion->kind != ASSERT_TYPE &&
                              is_first[assertion->group - expectations->groups.items];
        struct check_result result = {.assertion = assertion_copy(assertion)};
        if (!assertion->passed)
            result.status = may_fail ? CHECK_ALLOWED : CHECK_FAILED;
        if (!assertion->passed && explained++ < EXPLAINED_PER_FILE)
            result.evidence = check_evidence(check, assertion, STACKS_PER_FAILURE);
        lacks_duration |= (assertion->kind == ASSERT_VALUE || assertion->kind == ASSERT_SUM) &&
                          expectations->scale_by_duration && profile->meta.duration_ns <= 0;
        add_result(results, result);
    }
    if (lacks_duration)
        VECTOR_PUSH(results->warnings,
                    string_format("%s: warning: it has no duration, so rates are taken as totals",
                                  VECTOR_LAST(results->files)));

    results->profile_count++;
}

void check_results_add_missing_file(struct check_results *results, const char *place,
                                    const struct expected_group *group, size_t other_files) {
    const char *pattern = group ? group->file_pattern : results->expectations->file_pattern;
    char *expected = pattern ? string_format("a file whose name matches %s", pattern)
                             : string_copy("a file named profile* or *pprof*, but not *.json");
    char *actual = other_files ? string_format("none among %zu file%s", other_files,
                                               other_files == 1 ? "" : "s")
                               : string_copy("no files");
    add_file(results, place);
    add_result(results, (struct check_result){
                            .status = CHECK_FAILED,
                            .assertion = assertion_unmet(ASSERT_FILE, group, expected, actual)});
}

void check_results_release(struct check_results *results) {
    for (size_t i = 0; i < results->all.count; i++) {
        assertion_release(&results->all.items[i].assertion);
        evidence_release(&results->all.items[i].evidence);
    }
    VECTOR_RELEASE(results->all);
    string_vector_release(&results->files);
    string_vector_release(&results->warnings);
}
