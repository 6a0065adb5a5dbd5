/* Holds patterns to the verdicts of Go's regexp, which tests/producers/re2 recorded. */
#include "check/expectations.h"
#include "tests/support/harness.h"

static void add_verdict(const char *pattern, struct span subjects, struct buffer *out) {
    struct error error;
    struct regex *regex = expectations_is_re2(pattern) ? expectations_regex(pattern, &error) : NULL;
    if (!regex)
        buffer_add_text(out, "invalid");
    while (regex && subjects.length) {
        struct buffer subject = {0};
        uint64_t byte = 0;
        for (struct span hex = span_take_until(&subjects, ','); hex.length; hex = span_from(hex, 2))
            if (span_take_unsigned((struct span[]){span_head(hex, 2)}, 16, &byte))
                buffer_add_byte(&subject, (char)byte);
        buffer_add_byte(out, regex_matches(regex, span_of(buffer_text(&subject))) ? '1' : '0');
        buffer_release(&subject);
    }
    regex_free(regex);
}

TEST(patterns_mean_what_they_do_in_go) {
    struct span rest = span_of(shell_ok("gzip -dc check/re2-verdicts.txt.gz"));
    const struct span subjects = span_take_until(&rest, '\n');
    size_t count = 0;
    size_t differences = 0;
    for (; rest.length; count++) {
        char *pattern = span_copy(span_take_until(&rest, '\t'));
        const struct span expected = span_take_until(&rest, '\n');
        struct buffer verdict = {0};
        add_verdict(pattern, subjects, &verdict);
        if (!span_equals(buffer_span(&verdict), expected) && ++differences < 20)
            print_error("%s: %s, but in Go %.*s\n", pattern, buffer_text(&verdict),
                        SPAN_QUOTE(expected));
        buffer_release(&verdict);
        free(pattern);
    }
    assert_true(count > 3000);
    assert_int_equal(differences, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(patterns_mean_what_they_do_in_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
