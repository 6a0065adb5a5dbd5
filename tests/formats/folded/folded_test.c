#include "tests/support/constructed.h"

static const char clean[] = "main;a 12\nmain;b c 3\n";

static struct outcome convert(const char *text, const char *options) {
    return shell("profview convert --to folded %s %s | LC_ALL=C sort", options, text_file(text));
}

/* With an empty `warning`, there must be none. */
static void assert_reads(const char *text, const char *options, const char *stacks,
                         const char *warning) {
    const struct outcome outcome = convert(text, options);
    assert_string_equal(outcome.out, stacks);
    assert_int_equal(outcome.status, 0);
    if (*warning)
        assert_contains(outcome.err, warning);
    else
        assert_string_equal(outcome.err, "");
}

TEST(untidy_files_read_like_clean_ones) {
    static const char *const forms[] = {
        "main;a 12\nmain;b c 3",
        "main;a 5\nmain;b c 3\nmain;a 7\n",
        "main;a 12\r\nmain;b c 3\r\n",
        "main;a 12\rmain;b c 3\r",
        "main;a 12\rmain;b c 3\r\n",
        "main;a 12\r\r\nmain;b c 3\r\r\n\x1a",
        "\xef\xbb\xbfmain;a 12\n\xef\xbb\xbfmain;b c 3\n",
        "\n# mode: wall\n#\nmain;a 12\n \t\n# duration: 5\nmain;b c 3\n\n",
        "main;a\t12\nmain;b c\t3\n",
        "main;a\t12\nmain;b c \t 3  \n",
        "main;a\t12\nmain;b c 3\n",
        "  main;    a 12\n;main;; b c ; 3\n",
        "main;a 1.2e1\nmain;b c +3.000\n",
        "main;a,12\nmain;b c,3\n",
        "main;a, 12\nmain;b c, 3\n",
        "main;a|12\nmain;b c|3\n",
        "\"main;a\";12\n\"main;b c\";3\n",
        "\"main;a\",\"12\",,\n,,,\n\"main;b c\",\"3\",,\n",
        "\"main;a 12\";;\n\"main;b c 3\";;\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads(forms[i], "--strict", clean, "");
}

TEST(names_are_kept_as_they_are) {
    static const char *const files[] = {
        "<module> (app.py:1);line 5 7\nwork 2\n",
        "#<Class:Cart>;#total 1\n#private;run 2\n",
        "\"worker 1\";run 1\n",
        "caf\xe9;\xff\xfe 1\n",
        "read+0x1c;operator+ 1\n",
        "run (app.py:7) 2024\nwork;a 1\n",
        "Web Content 2024\nWeb Content;paint 3\n",
        ";#hash 1\n",
        ";\"quoted\" 1\n",
        "a 1\ntotal 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_reads(files[i], "", files[i], "");
    assert_reads("\"say \"\"hi\"\";a\",1\n", "", "say \"hi\";a 1\n", "");
    assert_reads("read+0x1c;f+12;operator+ 1\n", "--strip-offsets", "read;f;operator+ 1\n", "");
}

TEST(a_rust_array_type_is_one_frame) {
    assert_reads("main;foo::<[u8; 2]>;Ljava/io/PrintStream;::print 1\n", "",
                 "main;foo::<[u8: 2]>;Ljava/io/PrintStream;::print 1\n", "");
    assert_contains(shell_ok("profview top %s", text_file("main;f<[[u8; N]; 2]> 1\n")),
                    " f<[[u8; N]; 2]>\n");
}

TEST(weights_are_exact) {
    assert_reads("a 0.1\na 0.2\nb -3\nc 1e-9\n", "", "a 0.3\nb -3\nc 0.000000001\n", "");
    assert_reads("a 9007199254740993\na 2\n", "", "a 9007199254740995\n", "");
    assert_contains(shell_ok("profview top --format json %s", text_file("a 2.5\na -1\n")),
                    "\"total\": 3.5,");
    assert_refused(convert("a 1\nb 9223372036854775807\n", ""), "line 2: overflow");
    assert_refused(convert("a 1\nb 1e30\n", ""), "line 2: overflow");
    assert_refused(convert("a 10000000000\nb 0.000000001\n", ""), "line 2: overflow");
}

TEST(doubtful_number_formats_are_named) {
    assert_refused(convert("a;b 1,5\na;c 2,25\n", ""), "line 1: the comma in the weight 1,5");
    assert_refused(convert("a;b,7\na;c,\"1,500\"\n", ""), "line 2: the comma in the weight 1,500");
    assert_refused(convert("\"a;b\";1,5;2,5\n\"a;c\";1,5;3,5\n", ""),
                   "the comma in the weight 2,5");
    assert_reads("a;b 12\na;c 1.500\n", "", "a;b 12\na;c 1.5\n", "if it marks thousands");
    assert_reads("a;b\t7\na;c\t1 500\na;d\t1\n", "", "a;b 7\na;d 1\n", "line 2: no weight");
    assert_reads("a;b 1 500\na;c 12\n", "", "a;b 1 500\na;c 12\n", "line 1: of \"1 500\" only");
    assert_reads("a;b 1 500\na;c 12\n", "--input-format folded", "a;b 1 500\na;c 12\n", "");
    assert_reads("a;b 1 500\na;c 1200\n", "", "a;b 1 500\na;c 1200\n", "");
    assert_contains(shell("{ seq -f 'a;b %%g' 200; echo 'a;c 1.500'; } | profview top").err,
                    "weights such as 1.500");
    assert_reads("a;b 0.125\na;c 1.500\n", "", "a;b 0.125\na;c 1.5\n", "");
}

TEST(a_count_without_a_stack_keeps_its_weight) {
    assert_reads("a 1\n 2\n3\n", "", "[no stack] 5\na 1\n", "83.3% in samples with no stack");
}

TEST(titles_headers_and_totals_are_not_stacks) {
    static const char *const cases[][2] = {
        {"Profile of the shop\n=====\n",
         "skipped 2 lines: line 1: no weight after \"Profile of the shop\""},
        {"stack count\n", "line 1: no weight"},
        {"CPU profile 2024\n", "line 1: \"CPU profile 2024\" looks like a title"},
        {"shop_api v1.2, March 2024\n", "looks like a title"},
        {"Acme Ltd\nLoad test 3\n\n", "line 2: \"Load test 3\" looks like a title"},
        {"Load test 3\nstack count\n", "looks like a title"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = keep(string_format("%s%s", cases[i][0], clean));
        assert_reads(text, "", clean, cases[i][1]);
        assert_refused(convert(text, "--strict"), ": line 1: ");
    }
    assert_reads("stack,count\nmain;a,12\nmain;b c,3\nTotal,15\n", "", clean,
                 "line 4: \"Total,15\" looks like a total");
    assert_reads("Load test 3\nmain;a 1\n", "", "Load test 3\nmain;a 1\n", "if it is a title");
    assert_reads(";CPU profile 2024\nmain;a 1\n", "", "CPU profile 2024\nmain;a 1\n", "");
}

TEST(two_columns_are_chosen_for_the_whole_file) {
    static const char *const forms[] = {
        "main;a 1 2\nmain;b 3 4.5\n",
        "main;a\t1\t2\r\nmain;b\t3\t4.5\r\n",
        "Run 7\nmain;a 1 2\nmain;b 3 4.5\n",
        "Before and after\n\nstack old new\nmain;a 1 2\nmain;b 3 4.5\nTotal 4 6.5\n",
        "stack,old,new\nmain;a,1,2\nmain;b,3,4.5\n",
        "\"main;a\";1;2\n\"main;b\";3;4.5\n",
        "\"main;a\",\"1\",\"2\"\n\"main;b\",\"3\",\"4.5\"\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_reads(forms[i], "--type before", "main;a 1\nmain;b 3\n", "before and after");
        assert_reads(forms[i], "--type after", "main;a 2\nmain;b 4.5\n", "before and after");
    }
    assert_reads(forms[0], "--input-format folded", forms[0], "");
    assert_reads("a 1 2\n", "--input-format folded-diff --type before", "a 1\n", "");
    assert_refused(convert("a;b 1 2\na;c 3\n", "--input-format folded-diff"),
                   "line 2: one value where two");
    assert_reads("a;b 1 2\na;c 3 4\na;d 5\n", "", "a;b 1 2\na;c 3 4\na;d 5\n",
                 "but line 3 does not");
}

TEST(skipped_lines_are_listed) {
    const char *text = "main;a 12\nmain;SELECT *\nFROM t\nmain;b c 3\n";
    assert_reads(text, "", clean,
                 "skipped 2 lines: line 2: no weight after \"main;SELECT *\"; line 3");
    assert_refused(convert(text, "--strict"), "line 2: no weight");
    assert_refused(convert("a\nb\n", "--input-format folded"), "no line is a stack and a weight");
    assert_contains(
        shell("{ yes 'a;b 1' | head -20; yes x | head -9; } 2>/dev/null | profview top").err,
        "skipped 9 lines: line 21");
}

TEST(logs_and_tables_are_not_stacks) {
    static const char *const files[] = {
        "2024-01-02 10:00:01 served 12\n2024-01-02 10:00:02 served 13\n",
        "Jan  2 10:00:01 host app[12]: done; took 12\nJan  2 10:00:02 host app[12]: up; took 1\n",
        "1.2.3.4 - - [10/Oct/2000:13:55:36 -0700] \"GET /a;id=1 HTTP/1.0\" 200 2326\n",
        "2024-01-02T10:00:01Z served 12\n2024-01-02T10:00:02Z failed 13\n",
        "INFO served 12\nWARN retried 3\n",
        "[main] loaded plugin 1\n[main] loaded plugin 2\n[main] loaded plugin 3\n",
        "epoch 1: loss 0.5\nepoch 2: loss 0.4\n",
        "level=info took 3\nlevel=warn took 4\n",
        "MemTotal: 12\nMemFree: 3\n",
        "city;month;sales\nBerlin;Jan;12\nParis;Feb;3\n",
        "thread,stack,count\nt1,main;a,3\nt2,main;b,4\n",
        "web\tus-east\t12\ndb\teu\t3\n",
        "web    running   12\ndb     stopped    3\n",
        "al 3 4 5\nbo 4 5 6\n",
        "1 2\n3 4\n",
        "1\n2\n3\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_refused(convert(files[i], ""), "not a known profile");
    assert_reads("MemTotal: 12\n", "--input-format folded", "MemTotal: 12\n", "");
}

TEST(stacks_need_no_calls_and_may_look_odd) {
    static const char *const files[] = {
        "main 3\n",
        "operator new(unsigned long) 3\nstd::map<int, int>::at(int const&) const 4\n",
        "block (2 levels) in <main> - x.rb:3 4\n",
        "Web Content 3\nbash 2\nsshd 1\n",
        "1234;main 3\n",
        "2024-01-02T10:00:00;main 3\n",
        "process 12:\"python x.py --day 2024-01-02\";main (x.py:1) 3\n",
        "main;Flat profile: 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_reads(files[i], "--strict", files[i], "");
    static const char words[] = "Web Content 3\nread file 12\n";
    assert_reads(words, "--strict", words, "may be a log");
}

TEST(a_missing_line_end_is_a_cut_unless_the_file_may_be_typed) {
    static const char *const cut[][2] = {
        {"printf 'main;a 12\\nmain;b'", "12\n"},
        {"printf 'main;a 1 2\\nmain;b 3 4\\nmain;c 5'", "6\n"},
        {"{ seq -f 'main;f%g 1' 1000; printf 'main;g 14'; }", "1014\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cut); i++) {
        const struct outcome outcome =
            shell("%s | profview top --format json | jq .total", cut[i][0]);
        assert_string_equal(outcome.out, cut[i][1]);
        assert_contains(outcome.err, "cut short");
        assert_refused(shell("%s | profview top --strict", cut[i][0]), "cut short");
    }
    assert_contains(shell_ok("profview info --strict %s", text_file("main;a 12")),
                    "taken as whole");
}

TEST(comments_become_metadata) {
    assert_contains(shell_ok("profview info %s", text_file("# run: 3\n\na 1\n")),
                    "Comments  run: 3\n");
    assert_reads("# nothing yet\n", "", "", "the profile is empty");
    assert_reads("", "", "", "the profile is empty");
}

TEST(weights_have_no_unit_until_one_is_declared) {
    static const char *const cases[][2] = {
        {"", "[\"weight\",\"\",15]\n"},
        {"--unit samples", "[\"samples\",\"count\",15]\n"},
        {"--unit us", "[\"time\",\"microseconds\",15]\n"},
        {"--unit joules", "[\"weight\",\"joules\",15]\n"},
        {"--period 500us", "[\"time\",\"nanoseconds\",7500000]\n"},
        {"--period 500us --type samples", "[\"samples\",\"count\",15]\n"},
        {"--period 2kB", "[\"bytes\",\"bytes\",30720]\n"},
    };
    const char *path = text_file(clean);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            shell_ok("profview top --format json %s %s | jq -c '[.type, .unit, .total]'",
                     cases[i][0], path),
            cases[i][1]);
    assert_refused(convert(clean, "--period 5"), "--period takes");
    assert_refused(convert(clean, "--unit ms --period 5ms"), "--period needs counts");
}

TEST(inputs_are_added_with_a_file_label) {
    scratch_file("one", SPAN("main;a 1\nmain;b 2\n"));
    scratch_file("two", SPAN("main;a 0.25\n"));
    assert_string_equal(stacks_of("$SCRATCH/{one,two,one}", ""), "main;a 2.25\nmain;b 4\n");
    assert_string_equal(shell_ok("cd $SCRATCH; gzip -c two | profview labels --format tsv one -"),
                        "key\tvalue\ttotal\nfile\tone\t3\nfile\tstandard input\t0.25\n");
    assert_refused(shell("profview top $SCRATCH/one missing"), "missing: cannot open");
    assert_refused(shell("profview top $SCRATCH/one shop.cpu.pprof"), "cannot be added");
    assert_contains(shell("profview top shop.heap.pprof shop.heap.pprof").err, "--series");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_read_like_clean_ones),
        cmocka_unit_test(names_are_kept_as_they_are),
        cmocka_unit_test(a_rust_array_type_is_one_frame),
        cmocka_unit_test(weights_are_exact),
        cmocka_unit_test(doubtful_number_formats_are_named),
        cmocka_unit_test(a_count_without_a_stack_keeps_its_weight),
        cmocka_unit_test(titles_headers_and_totals_are_not_stacks),
        cmocka_unit_test(two_columns_are_chosen_for_the_whole_file),
        cmocka_unit_test(skipped_lines_are_listed),
        cmocka_unit_test(logs_and_tables_are_not_stacks),
        cmocka_unit_test(stacks_need_no_calls_and_may_look_odd),
        cmocka_unit_test(a_missing_line_end_is_a_cut_unless_the_file_may_be_typed),
        cmocka_unit_test(comments_become_metadata),
        cmocka_unit_test(weights_have_no_unit_until_one_is_declared),
        cmocka_unit_test(inputs_are_added_with_a_file_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
