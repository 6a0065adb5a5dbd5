#include "tests/support/harness.h"

#include "report/markdown.h"

/* The expected forms are by the GitHub Flavored Markdown specification. */
TEST(prose_stays_text) {
    static const char *const cases[][2] = {
        {"- a", "\\- a"},
        {"12. a - b", "12\\. a - b"},
        {"(*T).f<b>", "(\\*T).f\\<b\\>"},
        {"by @you in #1 at http://a.io :tada:", "by `@you` in `#1` at `http://a.io` `:tada:`"},
        {"a\n# b", "`a\\n#` b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer out = {0};
        markdown_add_prose(&out, span_of(cases[i][0]));
        assert_string_equal(keep(buffer_detach(&out)), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(prose_stays_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
