/* Holds queries on real Go profiles to numbers that producers/shop/record took from pprof. */
#include "tests/support/harness.h"

/* Also drops the header. pprof has neither column. */
#define WITHOUT_FILE_AND_ORIGIN                                                                    \
    "awk -F'\\t' -v OFS='\\t' 'NR == 1 { extra = 2 * /file.origin$/; next } { NF -= extra; print " \
    "}'"

TEST(every_query_gives_the_numbers_of_pprof) {
    shell_ok("zstd -dc shop/expected.tsv.zst >$SCRATCH/expected");
    size_t count = 0;
    for (struct span cases = read_whole_file("shop/cases.tsv"); cases.length; count++) {
        struct span line = span_take_until(&cases, '\n');
        const char *name = keep(span_copy(span_take_until(&line, '\t')));
        const char *report = keep(span_copy(span_take_until(&line, ' ')));
        const char *rest = keep(span_copy(span_take_until(&line, '\t')));
        shell_ok("grep -P '^%s\\t' $SCRATCH/expected | cut -f2- >$SCRATCH/case && "
                 "profview %s --raw-names --format tsv %s | " WITHOUT_FILE_AND_ORIGIN
                 " | LC_ALL=C sort | diff $SCRATCH/case - >&2",
                 name, report, rest);
    }
    assert_true(count > 0);
}

/* If the writer changes on purpose, record again: that has pprof check the new output. */
TEST(what_is_written_is_what_pprof_was_seen_to_read) {
    assert_string_equal(shell_ok("while read -r _ options; do "
                                 "echo \"$(profview convert --to pprof $options | sha256sum | cut "
                                 "-c-64) $options\"; done <shop/written.txt"),
                        read_whole_file("shop/written.txt").data);
}

TEST(stacks_cut_by_go_are_found) {
    const char *cut = read_whole_file("shop/deep-cut.txt").data;
    assert_string_equal(
        shell_ok("profview info --format json shop/deep.cpu.pprof | jq .health.cut"), cut);
    assert_string_equal(shell_ok("profview tree --format tsv shop/deep.cpu.pprof | awk '$2 == "
                                 "\"[truncated]\" { print $4 }'"),
                        cut);
    const struct outcome top = shell("profview top -n 0 shop/deep.cpu.pprof");
    assert_contains(top.err, "in stacks cut at 64 frames");
    assert_lacks(top.out, "[truncated]");
    assert_string_equal(shell("profview top shop.cpu.pprof").err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_gives_the_numbers_of_pprof),
        cmocka_unit_test(what_is_written_is_what_pprof_was_seen_to_read),
        cmocka_unit_test(stacks_cut_by_go_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
