#include "tests/support/harness.h"

#include "base/pool.h"
#include "base/regex.h"

static bool matches(struct span pattern, unsigned flags, struct span subject) {
    struct error error;
    struct regex *regex = regex_new(pattern, flags, &error);
    assert_non_null(regex);
    const bool result = regex_matches(regex, subject);
    assert_true(regex_check(regex, &error));
    regex_free(regex);
    return result;
}

TEST(literal_patterns_match_their_text) {
    uint64_t seed = 3;
    for (int i = 0; i < 500; i++) {
        char bytes[24];
        const struct span text = random_bytes(&seed, bytes);
        struct buffer pattern = {0};
        regex_add_literal(&pattern, text);
        assert_true(matches(buffer_span(&pattern), REGEX_WHOLE, text));
        buffer_release(&pattern);
    }
}

TEST(patterns_match_any_bytes) {
    assert_true(matches(SPAN("a|ab"), REGEX_WHOLE, SPAN("ab")));
    assert_false(matches(SPAN("a$"), REGEX_ANYWHERE, SPAN("a\n")));
    assert_true(matches(SPAN("^a.b$"), REGEX_ANYWHERE, SPAN("a\377b")));
    assert_true(matches(SPAN("É"), REGEX_IGNORE_CASE, SPAN("\xff é")));
}

/* A run of b, then one of a, and a last z. */
static struct span runs(size_t b_count, size_t a_count) {
    const size_t length = b_count + a_count + 1;
    char *text = keep(memset(allocate(length, 1), 'a', length));
    memset(text, 'b', b_count);
    text[length - 1] = 'z';
    return (struct span){text, length};
}

TEST(long_subjects_are_searched_to_the_end) {
    const struct span subject = runs(0, 1 << 20);
    assert_true(matches(SPAN("az$"), REGEX_ANYWHERE, subject));
    assert_true(matches(SPAN("(*NO_JIT)az$"), REGEX_ANYWHERE, subject));
    assert_false(matches(SPAN("^z|b"), REGEX_ANYWHERE, subject));
    assert_false(matches(SPAN(".+sort"), REGEX_ANYWHERE, subject));
}

struct slow_match {
    const char *pattern;
    struct span subject;
    size_t repeats;
    bool has_matched, was_stopped;
};

static void match_slowly(void *context, size_t index) {
    struct slow_match *slow = (struct slow_match *)context + index;
    struct error error;
    struct regex *regex = regex_new(span_of(slow->pattern), REGEX_ANYWHERE, &error);
    for (size_t i = 0; i < slow->repeats; i++)
        slow->has_matched |= regex_matches(regex, slow->subject);
    slow->was_stopped = !regex_check(regex, &error);
    regex_free(regex);
}

/* Each would take minutes at the least. Workers take some of them, and they block signals. */
TEST(slow_patterns_are_stopped_on_any_thread) {
#ifdef __SANITIZE_THREAD__
    skip_because("the sanitizer holds signals back while code that it did not compile runs");
#endif
    struct slow_match slow[] = {
        {"(?=.*x)", runs(0, 1 << 22), .repeats = 1},
        {"a*a*\\d", runs(0, 1 << 22), .repeats = 1},
        {"(?=a)(a*+)\\1\\d", runs(1 << 20, 1 << 22), .repeats = 1}, /* quick at first */
        {"(?=a)(a*+)\\1\\d", runs(0, 1 << 15), .repeats = 100000},  /* within a second each */
    };
    pool_for_each(COUNT_OF(slow), match_slowly, slow);
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        assert_false(slow[i].has_matched);
        assert_true(slow[i].was_stopped);
    }
}

TEST(what_stops_a_fork_of_a_pattern_stops_them_all) {
    struct error error;
    struct regex *regex = regex_new(SPAN("^(a+)+$"), REGEX_ANYWHERE, &error);
    struct regex *fork = regex_fork(regex);
    assert_true(regex_matches(fork, SPAN("aaa")));
    assert_true(regex_check(regex, &error));
    assert_false(regex_matches(fork, SPAN("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab")));
    regex_free(fork);
    assert_false(regex_matches(regex, SPAN("aaa")));
    assert_false(regex_check(regex, &error));
    regex_free(regex);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literal_patterns_match_their_text),
        cmocka_unit_test(patterns_match_any_bytes),
        cmocka_unit_test(long_subjects_are_searched_to_the_end),
        cmocka_unit_test(slow_patterns_are_stopped_on_any_thread),
        cmocka_unit_test(what_stops_a_fork_of_a_pattern_stops_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
