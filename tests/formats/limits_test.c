#include "tests/support/harness.h"

TEST(a_stack_100000_deep_works_everywhere) {
    shell_ok("cd $SCRATCH; echo \"$(seq -s';' -f f%%g 100000) 3\" >deep; "
             "awk 'BEGIN { for (i = 0; i < 50000; i++) printf \"a;b;\"; print \"c 3\" }' >cycle");
    static const char *const cases[][2] = {
        {"top --format tsv deep | wc -l", "100001\n"},
        {"top --format tsv --hide '[1-9]$' --prune-from f50000 deep | wc -l", "5001\n"},
        {"tree deep | tail -1 | awk '{ print $4, $5 }'", "[99999] f100000\n"},
        {"tree --invert --format tsv deep | tail -1 | cut -f1-4", "99999\tf1\t3\t3\n"},
        {"tree --format json deep | jq '.rows | length'", "100000\n"},
        {"callers ^b --format tsv cycle | cut -f4 | sort -u", "0\n3\ntotal\n"},
        {"labels --format tsv deep", "key\tvalue\ttotal\n"},
        {"info --format json deep | jq .total", "3\n"},
        {"convert --to folded --fold-recursion cycle", "a;b;c 3\n"},
        {"convert --to svg deep | xmllint --huge --noout -", ""},
        {"convert --to speedscope deep | jq '.shared.frames | length'", "100000\n"},
        {"convert --to pprof deep | profview convert --to folded | cmp - deep", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(shell_ok("cd $SCRATCH; profview %s", cases[i][0]), cases[i][1]);
}

TEST(a_deeper_stack_names_the_limit) {
    assert_refused(shell("awk 'BEGIN { for (i = 0; i <= 1000000; i++) printf \"a;\"; print \"b 1\" "
                         "}' >$SCRATCH/deeper; profview top $SCRATCH/deeper"),
                   "line 1: a stack is deeper than the limit of 1000000 frames");
}

TEST(a_line_of_megabytes_loads) {
    assert_string_equal(
        shell_ok("{ printf 'main;'; head -c 3000000 /dev/zero | tr '\\0' x; echo ' 7'; } | "
                 "profview top --format json | jq -c '.rows[0] | [(.name | length), .flat]'"),
        "[3000000,7]\n");
}

TEST(gigabytes_of_one_byte_are_refused_without_being_held) {
    static const char *const cases[][2] = {{"a", "line 1 is longer than the limit of 64 MiB"},
                                           {"\\0", "not a known profile"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_ok("cd $SCRATCH; head -c 16M /dev/zero | tr '\\0' '%s' | zstd -q >part; cat $(printf "
                 "'part %%.0s' {1..1024}) >bomb",
                 cases[i][0]);
        assert_refused(shell("profview top --max-memory 1GB $SCRATCH/bomb"), cases[i][1]);
    }
}

TEST(the_memory_limit_ends_a_load_with_a_message) {
    shell_ok("seq -f 'main;function%%g 1' 300000 >$SCRATCH/wide");
    assert_refused(shell("profview top --max-memory 8MB $SCRATCH/wide"),
                   "more than the memory limit of 8 MiB; raise it with --max-memory");
    assert_contains(shell_ok("profview top --max-memory 2G $SCRATCH/wide"), "weight 300,000");
    assert_refused(shell("profview top --max-memory lots $SCRATCH/wide"), "takes a size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_100000_deep_works_everywhere),
        cmocka_unit_test(a_deeper_stack_names_the_limit),
        cmocka_unit_test(a_line_of_megabytes_loads),
        cmocka_unit_test(gigabytes_of_one_byte_are_refused_without_being_held),
        cmocka_unit_test(the_memory_limit_ends_a_load_with_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
