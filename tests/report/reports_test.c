#include "tests/support/constructed.h"

static const char profile[] = "main;a;b;a;b 10\nmain;a 4\nmain;c;b 5.5\n 0.5\n";

static const char *report(const char *command) {
    scratch_file("p", span_of(profile));
    return shell_ok("cd $SCRATCH; profview %s p", command);
}

TEST(top_counts_a_function_once_per_stack) {
    assert_string_equal(report("top --format tsv"),
                        "name\tflat\tcum\tfile\torigin\nb\t15.5\t15.5\t\town\na\t4\t14\t\town\n"
                        "c\t0\t5.5\t\town\nmain\t0\t19.5\t\town\n");
    assert_string_equal(
        report("top --format tsv --sort cum -n 2"),
        "name\tflat\tcum\tfile\torigin\nmain\t0\t19.5\t\town\nb\t15.5\t15.5\t\town\n");
    assert_string_equal(report("top --format json --focus c -n1"),
                        "{\"type\": \"weight\", \"unit\": \"\", \"total\": 20, \"filtered_total\": "
                        "5.5, \"rows\": [\n"
                        "  {\"name\": \"b\", \"flat\": 5.5, \"cum\": 5.5, \"file\": null, "
                        "\"origin\": \"own\"}]}\n");
    assert_string_equal(report("top -n 2 --unit ms"),
                        "p   time 20ms\n\n"
                        "     self  self%     total total%  name\n"
                        "   15.5ms  77.5%    15.5ms  77.5%  b\n"
                        "      4ms  20.0%      14ms  70.0%  a\n"
                        "                                   (2 more; -n 0 shows all)\n");
}

TEST(orders_have_their_old_names_too) {
    assert_string_equal(report("top --sort total"), report("top --sort cum"));
    assert_string_equal(report("top --sort self"), report("top --sort flat"));
    assert_string_not_equal(report("top --sort total"), report("top --sort self"));
    assert_string_equal(report("--sort cum"), report("top --sort total"));
}

TEST(a_piped_viewer_takes_the_choices_of_the_report_that_it_prints) {
    const char *file = "viewer/before.folded";
    assert_refused(shell("profview --sort self-ratio %s", file),
                   "--sort takes self, total or name");
    assert_refused(shell("profview --sort name %s %s", file, file), "--sort takes self or total");
    assert_refused(shell("profview --format markdown %s", file),
                   "--format takes text, tsv or json");
    assert_string_equal(
        shell_ok("profview --format markdown --sort cum --base %s viewer/after.folded", file),
        shell_ok("profview diff --format markdown --sort total %s viewer/after.folded", file));
}

TEST(text_has_30_rows_and_data_has_all) {
    assert_string_equal(shell_ok("seq -f 'f%%g 1' 50 >$SCRATCH/many; for options in '' '-n 0' "
                                 "'--format tsv' '--format json'; do "
                                 "profview top $options $SCRATCH/many | grep -c 'f[0-9]'; done"),
                        "30\n50\n50\n50\n");
}

/* pprof -top gives the base's 1000 as the total, and price 30%. */
TEST(a_difference_that_pprof_saved_is_a_share_of_its_base) {
    const char *path = proto_file(
        "6'' 6'cpu' 6'ms' 6'price' 6'tax' 6'pprof::base' 6'true' 1{1:1 2:2} "
        "5{1:1 2:3} 5{1:2 2:4} 4{1:1 4{1:1}} 4{1:2 4{1:2}} 2{1[1] 2[900]} 2{1[2] 2[300]} "
        "2{1[1] 2:-600 3{1:5 2:6}} 2{1[2] 2:-400 3{1:5 2:6}}");
    const char *text = shell_ok("profview top %s", path);
    assert_contains(text, "cpu +200ms on a base of 1s");
    assert_contains(text, "300ms  30.0%  price");
    assert_string_equal(shell_ok("profview top --format json %s | jq .total", path), "1000\n");
}

TEST(the_heading_of_negative_weights_gives_their_net) {
    assert_contains(shell_ok("profview top %s", text_file("drop -5\ngrow 1\n")),
                    "weight -4 net, 6 up and down");
}

TEST(percentages_say_what_they_are_of) {
    assert_contains(report("top --focus c"),
                    "The filters keep 5.50, 27.5% of all. Percentages are of all.");
    assert_contains(report("top --focus c"), "27.5%  b\n");
    assert_contains(report("top --focus c --relative"), "Percentages are of what they keep.");
    assert_contains(report("top --focus c --relative"), "100%  b\n");
}

TEST(tree_lists_calls_heaviest_first) {
    assert_string_equal(
        report("tree --format tsv"),
        "depth\tname\tflat\tcum\tinlined\trepeats\n0\tmain\t0\t19."
        "5\tfalse\t1\n1\ta\t4\t14\tfalse\t1\n2\tb\t0\t10\tfalse\t1\n"
        "3\ta\t0\t10\tfalse\t1\n4\tb\t10\t10\tfalse\t1\n1\tc\t0\t5.5\tfalse\t1\n2\tb\t5.5\t5."
        "5\tfalse\t1\n0\t[no stack]\t0.5\t0.5\tfalse\t1\n");
    assert_string_equal(
        report("tree --invert --min-percent 50 --hide main"),
        "p   weight 20\nThe filters keep 19.5, 97.5% of all. Percentages are of all.\n\n"
        "    total total%      self  name\n"
        "     15.5  77.5%         0  b\n"
        "       10  50.0%         0    a\n"
        "       10  50.0%         0      b\n"
        "       10  50.0%        10        a\n"
        "                            (2 branches left out; --min-percent 0 -n 0 shows all)\n");
}

TEST(callers_count_an_edge_once_per_stack) {
    assert_string_equal(report("callers --format tsv '^a$'"),
                        "function\trelation\tname\ttotal\na\tcum\ta\t14\na\tflat\ta\t4\na\tcaller\t"
                        "main\t14\na\tcaller\tb\t10\na\tcallee\tb\t10\n");
    assert_contains(report("callers '^c$'"),
                    "     5.50   100% of it   from main\n     5.50  27.5% of all  c   self 0 0%\n  "
                    "   5.50   100% of it   to   b\n");
    assert_refused(shell("profview callers nothing shop.cpu.pprof"),
                   "no function matches \"nothing\"");
    assert_refused(shell("profview callers"), "needs a pattern");
    assert_refused(shell("profview callers shop.cpu.pprof"), "write profview callers REGEX INPUT");
    assert_refused(shell("profview top </dev/null"), "no profile given");
    assert_refused(shell("profview tpo shop.cpu.pprof"), "tpo: no such command or file");
    assert_refused(shell("profview top --symbols absent shop.cpu.pprof"), "is not a folder");
    assert_refused(shell("profview convert --diff --to svg shop.cpu.pprof"), "needs two sides");
    assert_refused(shell("profview callers 'main.(*server).route' shop.cpu.pprof"), "\\Q before");
    assert_contains(shell_ok("profview callers '\\Qmain.(*server).route' shop.cpu.pprof"),
                    "main.(*server).search");
}

TEST(labels_gather_numbers_only_in_text) {
    struct buffer samples = {0};
    for (int size = 1; size <= 40; size++)
        buffer_printf(&samples, "2{2[1] 3{1:2 3:%d}} ", size * 100);
    const char *path = proto_file("1{1:1} %s 2{2[10]} 6'' 6'objects' 6'bytes'",
                                  (char *)keep(buffer_detach(&samples)));
    const char *text = shell_ok("profview labels %s", path);
    assert_contains(text, "bytes: 40 values, covering 80.0% of all\n");
    assert_contains(text, "        5  10.0%  600B..1000B\n");
    assert_contains(text, "       10  20.0%  (without this label)\n");
    assert_string_equal(
        shell_ok(
            "profview labels --format json %s | jq -c '.keys[0].values | [length, first, last]'",
            path),
        "[41,{\"value\":100,\"total\":1},{\"value\":null,\"total\":10}]\n");
    assert_contains(report("labels"), "No sample here has labels.");
}

TEST(info_describes_the_recording) {
    assert_string_equal(shell_ok("profview info --format json shop.cpu.pprof | jq -c '[.format, "
                                 ".period, .period_unit, .labels, [.types[] | .name, .default]]'"),
                        "[\"pprof, "
                        "gzip\",10000000,\"nanoseconds\",[\"endpoint\",\"tenant\"],[\"samples\","
                        "false,\"cpu\",true]]\n");
    assert_contains(report("info"), "Health    0.50, 2.5% of all, in samples with no stack\n");
    assert_contains(report("info --format tsv"), "topic\ttext\nFile\tp\nFormat\tfolded\n");
}

TEST(control_bytes_never_reach_the_output) {
    static const char *const commands[] = {
        "top", "top --group-by \"$key\"", "tree --group-by \"$key\"", "callers .", "labels",
        "info"};
    const char *path = proto_file("1{1:1 2:1} 2{1[1] 2[1] 3{1:1 2:1}} 3{1:1 5:1 6:1} 4{1:1 2:1 "
                                  "4{1:1}} 5{1:1 2:1} 13:1 11{1:1 2:1} 12:1 "
                                  "6'' 6'x\033]0;\a\r\t\xff\xc2\x9bz'");
    shell_ok("cp %s $SCRATCH/$'\\e'", path);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *out = shell_ok(
            "key=$'x\\e]0;\\a\\r\\t\\xff\\xc2\\x9bz'; cd $SCRATCH; for format in text tsv json; do "
            "profview %s --format $format $'\\e' 2>&1 || exit; done; "
            "profview top --type x $'\\e' 2>&1; profview %s --format json $'\\e' | jq -e .total",
            commands[i], commands[i]);
        assert_contains(out, "x\\x1b]0;\\x07\\r\\t\\xff\\u009bz");
        assert_null(strpbrk(out, "\033\a\r\xff\x9b"));
    }
}

TEST(tsv_cells_are_never_formulas) {
    const char *path =
        text_file("main;=cmd|x;+1+A1;-[View draw];@SUM(A1);\"q;'s;+;a\\b;c\td;e 1\n");
    assert_string_equal(
        shell_ok("profview tree --format tsv %s | cut -f2", path),
        "name\nmain\n'=cmd|x\n'+1+A1\n'-[View draw]\n'@SUM(A1)\n'\"q\n''s\n+\na\\\\b\nc\\td\ne\n");
    assert_string_equal(shell_ok("profview tree --format json %s | jq -r '.rows[1].name'", path),
                        "=cmd|x\n");
}

TEST(bad_usage_is_named) {
    static const char *const cases[][2] = {
        {"top --format xml", "--format takes text, tsv or json"},
        {"top -n -1", "takes a whole number"},
        {"top --sort size", "--sort takes"},
        {"tree --min-percent x", "takes a percentage"},
        {"top --granularity module", "no granularity \"module\""},
        {"top --flavour", "unknown option --flavour"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("profview %s shop.cpu.pprof", cases[i][0]), cases[i][1]);
    assert_refused(shell("profview top shop.cpu.pprof >/dev/full"),
                   "standard output: cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_counts_a_function_once_per_stack),
        cmocka_unit_test(orders_have_their_old_names_too),
        cmocka_unit_test(a_piped_viewer_takes_the_choices_of_the_report_that_it_prints),
        cmocka_unit_test(text_has_30_rows_and_data_has_all),
        cmocka_unit_test(a_difference_that_pprof_saved_is_a_share_of_its_base),
        cmocka_unit_test(the_heading_of_negative_weights_gives_their_net),
        cmocka_unit_test(percentages_say_what_they_are_of),
        cmocka_unit_test(tree_lists_calls_heaviest_first),
        cmocka_unit_test(callers_count_an_edge_once_per_stack),
        cmocka_unit_test(labels_gather_numbers_only_in_text),
        cmocka_unit_test(info_describes_the_recording),
        cmocka_unit_test(control_bytes_never_reach_the_output),
        cmocka_unit_test(tsv_cells_are_never_formulas),
        cmocka_unit_test(bad_usage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
