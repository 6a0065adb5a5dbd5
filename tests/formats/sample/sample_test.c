#include "tests/support/constructed.h"
#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define SHOP "../fuzz/inputs/macos-sample/shop.txt"

TEST(counts_include_callees_and_summaries_are_not_added) {
    assert_string_equal(stacks_of(SHOP, "--raw-names --group-by thread"),
                        "thread=Thread_157;<unknown> 10\nthread=Thread_157;main 5\n"
                        "thread=Thread_157;main;price(int) 75\n"
                        "thread=Thread_157;main;price(int);[libm.dylib] 10\n"
                        "thread=auditor;thread_start 100\n");
    assert_contains(stacks_of(SHOP, "--granularity line --where queue=com.apple.main-thread"),
                    "main shop.c:12;price(int) shop.c:4 25\n");
    assert_contains(shell_ok("profview info " SHOP), "2ms wall");
}

TEST(damage_is_placed) {
    assert_refused(shell("sed 's/! 60/! 91/' " SHOP " | profview top -"),
                   "line 8: a call has more samples");
    assert_refused(shell("head -8 " SHOP " | profview top --strict -"), "cut short");
    assert_string_equal(shell_ok("sed 's/$/\\r/' " SHOP " | profview convert --strict --to folded"),
                        shell_ok("profview convert --to folded " SHOP));
    assert_true(load_mutants("macos-sample", read_whole_file(SHOP), 200) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_include_callees_and_summaries_are_not_added),
        cmocka_unit_test(damage_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
