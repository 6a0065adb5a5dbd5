#include "tests/support/mutants.h"
#include "tests/support/producer_reports.h"
#include "tests/support/text_profiles.h"

#define BOOKS "calls/books.callgrind"
#define CYCLES "calls/cycles.callgrind"

static const char *row(const char *arguments, const char *name) {
    return shell_ok(
        "profview top --format tsv %s | awk -F'\\t' '$1 == \"%s\" { print $2, $3, $6 }'", arguments,
        name);
}

static const char *reported(const char *name, int column) {
    return shell_ok("awk '$1 == \"%s\" { printf $%d }' " BOOKS ".tsv", name, column);
}

TEST(top_equals_callgrind_annotate) {
    assert_top_has_report(BOOKS, NULL);
    assert_lacks(shell_ok("profview top " BOOKS), "estimate");
    assert_string_equal(shell("profview top " BOOKS).err, "");
}

TEST(top_equals_cg_annotate) {
    assert_top_has_report("calls/books.cachegrind.gz", "calls/books.cachegrind.tsv");
    assert_lacks(shell("profview tree calls/books.cachegrind.gz").err, "estimated");
}

/* The same run, recorded without names for the levels of a recursion. */
TEST(recursion_counts_once_and_a_cycle_is_an_estimate) {
    assert_string_equal(
        row(CYCLES, "compound"),
        keep(string_format("%s %s false\n", reported("compound", 2), reported("compound", 3))));
    assert_string_equal(
        row(CYCLES, "parse_sum"),
        keep(string_format("%s %s true\n", reported("parse_sum", 2), reported("parse_sum", 3))));
    assert_contains(shell_ok("profview top " CYCLES), "parse_term (estimate)\n");
}

TEST(callers_have_the_recorded_costs_and_counts) {
    const char *path =
        text_file("events: Ir\nfn=main\n1 1\ncfn=a\ncalls=2 0\n2 30\ncfn=b\ncalls=1 0\n3 70\n"
                  "fn=a\n1 10\ncfn=leaf\ncalls=5 0\n1 20\n"
                  "fn=b\n1 10\ncfn=leaf\ncalls=7 0\n1 60\nfn=leaf\n1 80\n");
    assert_string_equal(
        shell_ok("profview callers leaf --format tsv %s | cut -f2-", path),
        "relation\tname\ttotal\tcalls\testimated\ncum\tleaf\t80\t\tfalse\n"
        "flat\tleaf\t80\t\tfalse\ncaller\tb\t60\t7\tfalse\ncaller\ta\t20\t5\tfalse\n");
    assert_string_equal(row(keep(string_format("--type calls %s", path)), "leaf"), "12 12 \n");
    assert_string_equal(stacks_of(path, ""),
                        "main 1\nmain;a 10\nmain;a;leaf 20\nmain;b 10\nmain;b;leaf 60\n");
    assert_contains(shell_ok("profview callers '^parse_term' " BOOKS),
                    "from parse_sum  5 calls (estimate)");
}

/* debit calls credit once and credit calls debit once, so the tree must drop one of the two. */
TEST(a_cycle_without_recursion_is_exact) {
    const char *edges =
        shell_ok("profview callers '^debit' --format tsv " BOOKS " | cut -f2,3,5,6");
    assert_contains(edges, "caller\tcredit\t1\tfalse\n");
    assert_contains(edges, "callee\tcredit\t1\tfalse\n");
    assert_string_equal(shell_ok("profview callers '^debit' --format tsv " BOOKS
                                 " | awk '$2 == \"caller\" { sum += $4 } END { printf sum }'"),
                        reported("debit", 3));
}

TEST(lines_have_the_cost_of_their_calls) {
    const char *path = text_file("events: Ir\nfl=a.c\nfn=main\n4 1\ncfn=f\ncalls=1 9\n+1 30\n"
                                 "cfn=f\ncalls=1 9\n+1 12\nfn=f\n9 40\nfi=b.h\n2 2\n");
    const char *lines =
        shell_ok("profview top --granularity line --format tsv %s | cut -f1-3", path);
    assert_contains(lines, "main a.c:5\t0\t30\n");
    assert_contains(lines, "f b.h:2\t2\t2\n");
    assert_string_equal(row(path, "f"), "42 42 false\n");
    assert_string_equal(shell_ok("profview source main --format json %s | "
                                 "jq -c '[.. | objects | select(.line and .cum) | [.line, .cum]]'",
                                 path),
                        "[[4,1],[5,30],[6,12]]\n");
}

TEST(whatever_rests_on_stacks_is_marked) {
    assert_contains(shell("profview tree " BOOKS).err, "stacks are estimated");
    assert_contains(shell("profview top --focus compound " BOOKS).err,
                    "under a filter are estimates");
    assert_contains(shell("profview top --granularity file " BOOKS).err, "totals are estimates");
    assert_contains(shell_ok("profview tree --format json " BOOKS), "\"estimated\": true");
    assert_contains(shell("profview convert " BOOKS " --to pprof | profview top -").err,
                    "totals are estimates");
}

TEST(added_and_scaled_profiles_keep_their_calls) {
    assert_string_equal(
        row(BOOKS " " BOOKS, "debit"),
        shell_ok("awk '$1 == \"debit\" { print 2 * $2, 2 * $3, \"false\" }' " BOOKS ".tsv"));
}

TEST(the_gate_is_exact_on_instructions) {
    assert_contains(shell_ok("profview diff --fail-above 0 " BOOKS " " BOOKS), "No change.\n");
    const struct outcome slower =
        shell("profview diff --fail-above 0.1 " BOOKS " calls/slower.callgrind");
    assert_int_equal(slower.status, 1);
    assert_contains(slower.out, "Slower by 0.5%, because of checksum.\n");
    assert_contains(slower.out, "The counts are exact");
    assert_lacks(slower.err, "noise");
}

TEST(names_positions_and_parts_are_read_as_specified) {
    const char *path =
        text_file("positions: instr line\nevents: A B\nob=(1) /bin/x\nfl=(1) a.c\n"
                  "fn=(1) (below main)\n0x10 5 1 2\ncob=(2) /lib/y\ncfi=(2) b.c\ncfn=(2) f(int)\n"
                  "calls=1 +0x70 9\n+4 * 7 0\njcnd=1/2 +8 +1\n+2 -1\n"
                  "ob=(2)\nfl=(2)\nfn=(2)\n0x80 9 3\n"
                  "events: B A\nfn=(2)\n+1 +1 . 4\n");
    assert_string_equal(stacks_of(path, "--type A --granularity address"),
                        "0000000000000010 (below main) a.c:5 1\n"
                        "0000000000000014 (below main) a.c:5;0000000000000080 f(int) b.c:9 3\n"
                        "0000000000000014 (below main) a.c:5;0000000000000081 f(int) b.c:10 4\n");
}

TEST(variants_that_share_a_row_are_exact_unless_they_make_calls) {
    static const char text[] = "events: T\nfn=main\n1 1\ncfn=f\ncalls=1 3\n1 5\ncfn=f.part.1\n"
                               "calls=1 3\n1 2\nfn=f.part.1\n3 %d\nfn=f\n3 %s";
    assert_string_equal(row(text_file(keep(string_format(text, 2, "5\n"))), "f"), "7 7 false\n");
    const char *calling = keep(string_format(text, 3, "4\ncfn=f.part.1\ncalls=1 3\n3 1\n"));
    assert_string_equal(row(text_file(calling), "f"), "7 7 true\n");
}

TEST(xdebugs_times_are_tens_of_nanoseconds) {
    /* A block is one call: its first cost is its self, and the others are those of its calls. */
    const char *sums = shell_ok(
        "awk '/^fn=/ { is_total = /^fn=\\(3\\)/; is_self = 1 } is_total && /^[0-9]/ { "
        "self += is_self * $2; total += $2; is_self = 0 } END { print 10 * self, 10 * total, "
        "\"false\" }' calls/books.xdebug");
    assert_string_equal(row("calls/books.xdebug", "checksum"), sums);
}

TEST(an_event_has_the_unit_in_its_name) {
    static const char *const cases[][2] = {
        {"Time_(10ns)", "30 nanoseconds"},
        {"Memory_(bytes)", "3 bytes"},
        {"cpu(ms)", "3 milliseconds"},
        {"ns", "3 nanoseconds"},
        {"B", "3 count"},
        {"x(0ns)", "3 count"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = text_file(keep(string_format("events: %s\nfn=f\n1 3\n", cases[i][0])));
        assert_string_equal(
            shell_ok("profview top --format json %s | jq -j '\"\\(.total) \\(.unit)\"'", path),
            cases[i][1]);
    }
}

TEST(a_callee_without_its_file_is_still_found) {
    assert_string_equal(
        stacks_of(text_file("events: T\nfl=a.py\nfn=main\n1 1\ncfn=f\ncalls=1 3\n1 5\n"
                            "fl=b.py\nfn=f\n3 5\n"),
                  ""),
        "main 1\nmain;f 5\n");
}

/* Forty diamonds in a row have 2^40 paths. */
TEST(the_tree_stays_small_and_selves_stay_exact) {
    shell_ok(
        "awk 'BEGIN { print \"events: Ir\"; for (i = 0; i < 40; i++) { "
        "printf \"fn=f%%d\\n\", i; for (j = 0; j < 2; j++) "
        "printf \"cfn=g%%d_%%d\\ncalls=1 0\\n1 500000000000\\n\", i, j; for (j = 0; j < 2; j++) "
        "printf \"fn=g%%d_%%d\\ncfn=f%%d\\ncalls=1 0\\n1 500000000000\\n\", i, j, i + 1 } "
        "print \"fn=f40\\n1 1000000000000\" }' >$SCRATCH/diamonds");
    assert_string_equal(row("$SCRATCH/diamonds", "f40"), "1000000000000 1000000000000 false\n");
    assert_string_equal(row("$SCRATCH/diamonds", "g30_1"), "0 500000000000 false\n");
}

TEST(damage_is_placed) {
    assert_contains(text_refusal("events: Ir\nfn=(3)\n"), "line 2: the name (3) was never defined");
    assert_contains(text_refusal("events: Ir\nfn=f\n1 2 3\n"),
                    "line 3: more costs than the 1 events");
    assert_contains(text_refusal("events: Ir\nfn=f\n1 9223372036854775807\n1 1\n"),
                    "line 4: overflow");
    assert_refused(shell("head -n -8 " BOOKS " | profview top --strict -"), "cut short");
    assert_refused(shell("sed 's/^totals: /&1/' " BOOKS " | profview top --strict -"), "add up to");
    assert_reads_as_saved(BOOKS);
    assert_true(load_mutants("callgrind", read_whole_file(CYCLES), 150) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_equals_callgrind_annotate),
        cmocka_unit_test(top_equals_cg_annotate),
        cmocka_unit_test(recursion_counts_once_and_a_cycle_is_an_estimate),
        cmocka_unit_test(callers_have_the_recorded_costs_and_counts),
        cmocka_unit_test(a_cycle_without_recursion_is_exact),
        cmocka_unit_test(lines_have_the_cost_of_their_calls),
        cmocka_unit_test(whatever_rests_on_stacks_is_marked),
        cmocka_unit_test(added_and_scaled_profiles_keep_their_calls),
        cmocka_unit_test(the_gate_is_exact_on_instructions),
        cmocka_unit_test(names_positions_and_parts_are_read_as_specified),
        cmocka_unit_test(variants_that_share_a_row_are_exact_unless_they_make_calls),
        cmocka_unit_test(xdebugs_times_are_tens_of_nanoseconds),
        cmocka_unit_test(an_event_has_the_unit_in_its_name),
        cmocka_unit_test(a_callee_without_its_file_is_still_found),
        cmocka_unit_test(the_tree_stays_small_and_selves_stay_exact),
        cmocka_unit_test(damage_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
