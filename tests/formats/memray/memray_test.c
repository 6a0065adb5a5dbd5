#include "tests/support/constructed.h"
#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define BOOKS "calls/books.memray.csv"

TEST(the_total_is_the_sum_of_the_sizes) {
    assert_string_equal(shell_ok("profview top --format json " BOOKS " | jq .total"),
                        shell_ok("awk -F, '{ sum += $3 } END { print sum }' " BOOKS));
    assert_contains(shell_ok("profview top -n 1 --granularity line " BOOKS),
                    "close_books books.py:28");
    assert_reads_as_saved(BOOKS);
    assert_true(load_mutants("memray", read_whole_file(BOOKS), 200) > 0);
}

TEST(quoted_cells_keep_their_commas) {
    const char *path =
        text_file("allocator,num_allocations,size,tid,thread_name,stack_trace\n"
                  "MALLOC,2,64,1,\"a, \"\"b\"\"\",\"f(int, int);a.c;3|main;a.py;9\"\n");
    assert_string_equal(stacks_of(path, "--group-by thread --granularity line --raw-names"),
                        "thread=a, \"b\";main a.py:9;f(int, int) a.c:3 64\n");
}

TEST(a_spreadsheet_may_have_saved_it) {
    static const char *const texts[] = {
        "Allocator;Num_Allocations;Size;Tid;Thread_Name;Stack_Trace;\n"
        "MALLOC;2;1.640;1;t;\"f;a.c;3|main;a.py;9\";\n",
        "stack_trace\tsize\tnote\tthread_name\tnum_allocations\tallocator\n"
        "f;a.c;3|main;a.py;9\t1640\t\tt\t2\tMALLOC\n",
        "\"allocator\", \"num_allocations\", \"size\", \"thread_name\", \"stack_trace\"\n"
        "\"MALLOC\", \"2\", \"1,640\", \"t\", \"f;a.c;3|main;a.py;9\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(stacks_of(text_file(texts[i]), ""), "main;f 1640\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_total_is_the_sum_of_the_sizes),
        cmocka_unit_test(quoted_cells_keep_their_commas),
        cmocka_unit_test(a_spreadsheet_may_have_saved_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
