/* The fixture is a dump of tests/producers/threads/Shop.java. */
#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

#define THREAD                                                                                     \
    "\"main\" #1 prio=5 os_prio=0 tid=0x7f8c nid=0x42e3 runnable\n"                                \
    "   java.lang.Thread.State: RUNNABLE\n"                                                        \
    "\tat com.shop.Cart$Line.price(app//Cart.java:12)\n"

TEST(each_thread_counts_once_though_a_deadlock_repeats_it) {
    const char *totals = text_top("--strict threads/jstack.txt", "cum");
    assert_contains(totals, "Shop.lockBoth\t2\n");
    assert_contains(totals, "Shop.takeOrders\t3\n");
    assert_contains(totals, "Shop.main\t1\n");
    const char *labels = shell_ok("profview labels --format tsv threads/jstack.txt");
    assert_contains(labels, "state\tBLOCKED\t2\n");
    assert_contains(labels, "thread\tclerk \"A\"\t1\n");
    assert_contains(text_top("--strict <(cat threads/jstack.txt threads/jstack.txt)", "cum"),
                    "Shop.lockBoth\t4\n");
    assert_reads_as_saved("threads/jstack.txt");
}

TEST(a_file_lies_in_its_package) {
    const struct profile *profile = text_profile(THREAD);
    assert_string_equal(profile_text(profile, text_leaf(profile, 0)->file), "com/shop/Cart.java");
    assert_int_equal(text_leaf(profile, 0)->line, 12);
}

TEST(a_logged_exception_is_no_part_of_a_thread) {
    const struct profile *profile =
        text_profile(THREAD "\njava.io.IOException: lost\n\tat Log.write(Log.java:3)\n");
    assert_string_equal(text_samples(profile, "samples"),
                        "com.shop.Cart$Line.price state=RUNNABLE thread=main 1\n");
    assert_contains(text_notes(profile), "skipped 2 lines");
}

TEST(a_dump_without_its_end_is_cut_short) {
    assert_refused(shell("head -40 threads/jstack.txt | profview top --strict"), "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_counts_once_though_a_deadlock_repeats_it),
        cmocka_unit_test(a_file_lies_in_its_package),
        cmocka_unit_test(a_logged_exception_is_no_part_of_a_thread),
        cmocka_unit_test(a_dump_without_its_end_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
