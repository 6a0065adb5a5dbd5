#include "check/verdicts.h"

/* Each explanation is a pass over the profile. */
enum { EXPLAINED_PER_FILE = 50, STACKS_PER_FAILURE = 3 };

static void add_file(struct verdicts *verdicts, const char *file) {
    if (!verdicts->files.count || strcmp(VECTOR_LAST(verdicts->files), file) != 0)
        VECTOR_PUSH(verdicts->files, string_copy(file));
}

static void add_verdict(struct verdicts *verdicts, struct file_verdict verdict) {
    verdict.file = VECTOR_LAST(verdicts->files);
    verdicts->counts[verdict.status]++;
    VECTOR_PUSH(verdicts->all, verdict);
}

static void add_warnings(struct verdicts *verdicts, const struct profile *profile) {
    const char *name = profile_text(profile, profile->name);
    for (size_t i = 0; i < profile->notes.count; i++)
        if (profile->notes.items[i].kind == NOTE_WARNING)
            VECTOR_PUSH(verdicts->warnings,
                        string_format("%s: warning: %s", name,
                                      profile_text(profile, profile->notes.items[i].text)));
}

void verdicts_add_check(struct verdicts *verdicts, struct check *check, const bool *is_first) {
    const struct expectations *expectations = verdicts->expectations;
    const struct profile *profile = check->dataset->profile;
    size_t explained = 0;
    bool lacks_duration = false;
    add_file(verdicts, profile_text(profile, profile->name));
    add_warnings(verdicts, profile);
    for (size_t i = 0; i < check->assertions.count; i++) {
        const struct assertion *assertion = &check->assertions.items[i];
        const bool may_fail = expectations->allow_first_failure && assertion->kind != ASSERT_TYPE &&
                              is_first[assertion->group - expectations->groups.items];
        struct file_verdict verdict = {.assertion = *assertion};
        if (!assertion->passed)
            verdict.status = may_fail ? VERDICT_ALLOWED : VERDICT_FAILED;
        if (!assertion->passed && explained++ < EXPLAINED_PER_FILE)
            verdict.evidence = check_evidence(check, assertion, STACKS_PER_FAILURE);
        lacks_duration |= (assertion->kind == ASSERT_VALUE || assertion->kind == ASSERT_SUM) &&
                          expectations->scale_by_duration && profile->duration_ns <= 0;
        add_verdict(verdicts, verdict);
    }
    if (lacks_duration)
        VECTOR_PUSH(verdicts->warnings,
                    string_format("%s: warning: it has no duration, so rates are taken as totals",
                                  VECTOR_LAST(verdicts->files)));
    check->assertions.count = 0;
    verdicts->profile_count++;
}

void verdicts_add_missing_file(struct verdicts *verdicts, const char *place,
                               const struct expected_group *group, size_t other_files) {
    const char *pattern = group ? group->file_pattern : verdicts->expectations->file_pattern;
    char *expected = pattern ? string_format("a file whose name matches %s", pattern)
                             : string_copy("a file named profile* or *pprof*, but not *.json");
    char *actual = other_files ? string_format("none among %zu file%s", other_files,
                                               other_files == 1 ? "" : "s")
                               : string_copy("no files");
    add_file(verdicts, place);
    add_verdict(verdicts, (struct file_verdict){
                              .status = VERDICT_FAILED,
                              .assertion = assertion_unmet(ASSERT_FILE, group, expected, actual)});
}

void verdicts_release(struct verdicts *verdicts) {
    for (size_t i = 0; i < verdicts->all.count; i++) {
        assertion_release(&verdicts->all.items[i].assertion);
        evidence_release(&verdicts->all.items[i].evidence);
    }
    VECTOR_RELEASE(verdicts->all);
    string_vector_release(&verdicts->files);
    string_vector_release(&verdicts->warnings);
}
