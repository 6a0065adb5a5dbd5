/* A test that lacks a program says so, and in CI fails. The suite runs itself to find out. */
#include "tests/support/harness.h"

#include <unistd.h>

TEST(needs_what_is_not_there) {
    require_program("no-such-program");
}

static struct outcome run_self(const char *ci, const char *part) {
    return shell("CI=%s /proc/%d/exe %s 2>&1", ci, (int)getpid(), part);
}

TEST(outside_ci_a_lack_is_skipped_aloud) {
    const struct outcome test = run_self("", "test");
    assert_int_equal(test.status, 0);
    assert_contains(test.out, "\nskipped: a test needs no-such-program\n");
    assert_int_equal(run_self("", "suite").status, 77);
}

TEST(in_ci_a_lack_fails) {
    const struct outcome test = run_self("true", "test");
    assert_int_equal(test.status, 1);
    assert_contains(test.out, "needs no-such-program");
    assert_int_equal(run_self("true", "suite").status, 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest lacking[] = {cmocka_unit_test(needs_what_is_not_there)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outside_ci_a_lack_is_skipped_aloud),
        cmocka_unit_test(in_ci_a_lack_fails),
    };
    if (argc == 1)
        return cmocka_run_group_tests(tests, NULL, NULL);
    return strcmp(argv[1], "suite") == 0 ? suite_lacks("no-such-program")
                                         : cmocka_run_group_tests(lacking, NULL, NULL);
}
