#include "tests/support/constructed.h"
#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define BOOKS "calls/books.massif"
#define HEAD "desc: (none)\ncmd: ./app\ntime_unit: ms\n"
#define SNAPSHOT(number, time, bytes, tree)                                                        \
    "#-----------\nsnapshot=" #number "\n#-----------\ntime=" #time "\nmem_heap_B=" #bytes         \
    "\nmem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree=" tree "\n"
#define ONE(bytes)                                                                                 \
    "detailed\nn1: " #bytes " (heap allocation functions)\n n0: " #bytes " 0x1: f (a.c:1)"

/* The program holds 40 blocks of 1000 bytes, frees them, and ends with 300 bytes. */
TEST(the_peak_is_shown) {
    assert_string_equal(stacks_of(BOOKS, "--granularity line"),
                        "main books.c:68;remember books.c:51 40000\n");
    assert_contains(shell_ok("profview top " BOOKS), "the peak, snapshot");
    assert_contains(shell_ok("profview info " BOOKS), "a total but no stacks");
}

TEST(a_range_shows_its_own_snapshot) {
    const char *path = text_file(HEAD SNAPSHOT(0, 0, 0, "empty") SNAPSHOT(1, 10, 50, ONE(50))
                                     SNAPSHOT(2, 20, 90, ONE(90)) SNAPSHOT(3, 20, 70, ONE(70))
                                         SNAPSHOT(4, 40, 30, ONE(30)));
    assert_string_equal(stacks_of(path, ""), "f 90\n");
    assert_string_equal(stacks_of(path, "--until +15ms"), "f 50\n");
    assert_string_equal(stacks_of(path, "--since +30ms"), "f 30\n");
}

TEST(the_tree_starts_at_the_leaves) {
    assert_string_equal(
        stacks_of(
            text_file(HEAD SNAPSHOT(0, 1, 1000,
                                    "peak\nn2: 1000 (heap allocation functions)\n"
                                    " n2: 900 0x1: Buffer::Buffer(int (*)()) (in /lib/a (b).so)\n"
                                    "  n0: 800 0x2: ??? (in /bin/app)\n"
                                    "  n0: 60 in 1 place, below massif's threshold (1.00%)\n"
                                    " n0: 100 in 3 places, all below massif's threshold (1.00%)")),
            "--raw-names"),
        "Buffer::Buffer(int (*)()) 40\n[app];Buffer::Buffer(int (*)()) 800\n[below threshold] 100\n"
        "[below threshold];Buffer::Buffer(int (*)()) 60\n");
}

TEST(damage_is_placed) {
    assert_contains(
        text_refusal(HEAD SNAPSHOT(0, 1, 5, "peak\nn1: 5 (heap)\n n0: 6 0x1: f (a.c:1)")),
        "line 13: a caller has more bytes");
    assert_reads_as_saved(BOOKS);
    assert_true(load_mutants("massif", read_whole_file(BOOKS), 200) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_peak_is_shown),
        cmocka_unit_test(a_range_shows_its_own_snapshot),
        cmocka_unit_test(the_tree_starts_at_the_leaves),
        cmocka_unit_test(damage_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
