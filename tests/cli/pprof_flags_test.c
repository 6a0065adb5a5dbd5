/* Command lines of `go tool pprof`. */
#include "base/memory.h"
#include "cli/pprof/words.h"
#include "cli/pprof_line.h"
#include "tests/support/constructed.h"

#define CPU " shop.cpu.pprof"
#define HEAP " shop.heap.pprof"
#define PAIR " viewer/before.folded viewer/after.folded"

TEST(flags_become_our_options) {
    static const char *const pairs[][2] = {
        {"-top -cum -nodecount 5" CPU, "top --sort total -n 5 --min-percent 0.5" CPU},
        {"-text -trim=false -lines" CPU, "top -n 0 --granularity line" CPU},
        {CPU " -top -nodefraction=0.1 -focus json -hide=runtime -cum=false",
         "top -n 0 --min-percent 10 --focus json --hide runtime" CPU},
        {"-top -focus top -nodefraction=0" CPU, "top -n 0 --focus top" CPU},
        {"-alloc_space -top -nodefraction=0 --format tsv" HEAP,
         "top --type alloc_space --format tsv" HEAP},
        {"-list=main.score" CPU, "source -n 0 main.score" CPU},
        {"-peek main.score" CPU, "callers main.score" CPU},
        {"-tree -nodecount=3" CPU, "callers . -n 3" CPU},
        {"-tags -lines" CPU, "labels -n 0" CPU},
        {"-traces -nodecount=2" CPU, "traces -n 2" CPU},
        {"-dot -nodecount=9" CPU, "convert --to dot -n 9" CPU},
        {"-top -diff_base" PAIR, "diff" PAIR},
        {"-top -normalize -base" PAIR, "diff --scale share" PAIR},
        {"-top -nodefraction=0" PAIR, "top -n 0" PAIR},
        {"-n5" CPU, "top -n 5" CPU},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(shell_ok("profview %s", pairs[i][0]),
                            shell_ok("profview %s", pairs[i][1]));
}

/* The total that each keeps, of a profile that both tools read. */
TEST(filters_keep_what_those_of_pprof_do) {
    static const char *const flags[] = {"-tagfocus=acme" CPU,
                                        "-tagfocus=tenant=acm,glob" CPU,
                                        "-tagfocus=tenant:acme,search" CPU,
                                        "-tagignore=acme" CPU,
                                        "-tagfocus=1kb:64kb" HEAP,
                                        "-tagfocus=bytes=4kb:" HEAP,
                                        "-tagignore=:128b" HEAP,
                                        "-show_from=main.score -ignore=regexp" CPU};
    require_program("go");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const char *kept = shell_ok(
            "go tool pprof -symbolize=none -proto %s | profview top --format json - | jq .total",
            flags[i]);
        assert_string_not_equal(kept, "0\n");
        assert_string_equal(
            shell_ok("profview -top --format json %s | jq .filtered_total", flags[i]), kept);
    }
}

TEST(every_flag_of_pprof_is_known) {
    require_program("go");
    struct span flags = span_of(shell_ok("go tool pprof -help 2>&1 | grep -oP '^ +-\\K[a-z_]+'"));
    assert_true(flags.length > 500);
    while (flags.length) {
        const struct span flag = span_take_until(&flags, '\n');
        if (!pprof_word_find(flag))
            fail_msg("-%.*s is unknown", SPAN_QUOTE(flag));
    }
}

TEST(a_flag_without_an_equal_gets_one_line) {
    for (const struct pprof_word *word = pprof_words; word->name; word++) {
        if (word->role != WORD_REFUSED)
            continue;
        const struct outcome outcome =
            shell("profview -%s%s" CPU, word->name, word->takes_value ? "=1" : "");
        assert_string_equal(outcome.err,
                            keep(string_format("profview: -%s: %s\n", word->name, word->meaning)));
        assert_int_equal(outcome.status, 2);
    }
    assert_refused(shell("profview -top -tags" CPU), "exclude each other");
    assert_refused(shell("profview top -cum" CPU), "-cum is pprof's, and works without a command");
}

TEST(a_unit_is_for_display) {
    assert_contains(shell_ok("profview -top -unit=ms" CPU), "530ms   6.7%    1320ms");
    assert_refused(shell("profview -top -unit=ms" HEAP), "cannot be shown in ms");
}

TEST(the_output_is_replaced_but_only_by_a_whole_one) {
    shell_ok("echo old >$SCRATCH/out; profview -tags -output=$SCRATCH/out" CPU);
    assert_contains(read_whole_file(scratch_path("out")).data, "tenant");
    assert_refused(shell("profview -list=nothing -output $SCRATCH/out" CPU), "no function matches");
    assert_contains(read_whole_file(scratch_path("out")).data, "tenant");
    assert_refused(shell("profview top -o $SCRATCH/out" CPU), "--force replaces it");
    assert_contains(
        shell_ok("profview -proto -output=$SCRATCH/out" CPU "; profview top $SCRATCH/out"),
        "cpu 7.92s");
}

TEST(a_base_is_subtracted_where_there_is_no_second_side) {
    const char *base = text_file("main;a 10\nmain;b 5\n");
    const char *after = text_file("main;a 25\nmain;b 1\n");
    assert_string_equal(
        shell_ok("profview -peek=main -base=%s %s --format tsv | cut -f2-", base, after),
        "relation\tname\ttotal\ncum\tmain\t11\nflat\tmain\t0\ncallee\ta\t15\ncallee\tb\t-4\n");
    assert_contains(shell_ok("profview top --subtract %s %s", base, after), "+11 on a base of 15");
    assert_string_equal(shell_ok("profview -traces -base=%s %s --format tsv", base, after),
                        "value\tstack\tlabels\n15\tmain;a\t\n-4\tmain;b\t\n");
}

TEST(a_binary_is_known_by_its_header) {
    const struct outcome outcome = shell("profview -top /bin/sh" CPU);
    assert_string_equal(outcome.out, shell_ok("profview -top" CPU));
    assert_string_equal(outcome.err, "");
    struct translated translated;
    struct error error;
    assert_true(pprof_translate(
        3, (char *[]){keep(string_copy("")), keep(string_copy("/bin/sh")), keep(string_copy("a"))},
        &translated, &error));
    assert_string_equal(translated.words.items[1], "--binary=/bin/sh");
    string_vector_release(&translated.words);
}

TEST(a_slip_suggests_what_was_meant) {
    static const char *const cases[][2] = {{"-nodecont=5", "did you mean -nodecount?"},
                                           {"--alloc_space", "did you mean -alloc_space?"},
                                           {"top --fcous x", "did you mean --focus?"},
                                           {"diff --fail_above 5", "did you mean --fail-above?"},
                                           {"top --gran line", "did you mean --granularity?"},
                                           {"-hepl", "did you mean -help?"},
                                           {"tpo", "did you mean top?"},
                                           {"top --zzzzzz", "--help` lists the options"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("profview %s" CPU, cases[i][0]), cases[i][1]);
}

TEST(traces_are_whole_stacks_with_their_labels) {
    const char *path =
        proto_file("6'' 6'n' 6'count' 6'leaf' 6'root' 6'k' 6'v' 1{1:1 2:2} 5{1:1 2:3} 5{1:2 2:4} "
                   "4{1:1 4{1:1 2:1}} 4{1:2 4{1:2}} 4{1:3 4{1:1 2:2}} "
                   "2{1[1 2] 2[2]} 2{1[3 2] 2[3]} 2{1[1 2] 2[7] 3{1:5 2:6}}");
    assert_contains(shell_ok("profview traces %s", path),
                    "\n        7  58.3%  leaf\n                  root\n"
                    "         labels:  k=v\n\n        5  41.7%  leaf\n");
    assert_string_equal(shell_ok("profview traces --format json -n 1 %s | jq -c .rows", path),
                        "[{\"value\":7,\"stack\":[\"root\",\"leaf\"],\"labels\":[{\"key\":\"k\","
                        "\"value\":\"v\"}]}]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_become_our_options),
        cmocka_unit_test(filters_keep_what_those_of_pprof_do),
        cmocka_unit_test(every_flag_of_pprof_is_known),
        cmocka_unit_test(a_flag_without_an_equal_gets_one_line),
        cmocka_unit_test(a_unit_is_for_display),
        cmocka_unit_test(the_output_is_replaced_but_only_by_a_whole_one),
        cmocka_unit_test(a_base_is_subtracted_where_there_is_no_second_side),
        cmocka_unit_test(a_binary_is_known_by_its_header),
        cmocka_unit_test(a_slip_suggests_what_was_meant),
        cmocka_unit_test(traces_are_whole_stacks_with_their_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
