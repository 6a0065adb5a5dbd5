/* Results follow by arithmetic from check/work.txtpb, or from the folded stacks in each test. */
#include "formats/expectations/parse.h"
#include "tests/support/constructed.h"
#include "tests/support/harness.h"

#include <stdio.h>

static const char *work(void) {
    return txtpb_file("check/work", "", "work.pprof");
}

static const char *stacks(const char *text) {
    return scratch_file("stacks.folded", span_of(text));
}

/* Writes $SCRATCH/expected.json, with ' for ". */
static const char *expect(const char *text) {
    char *json = keep(string_copy(text));
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return scratch_file("expected.json", span_of(json));
}

static const char *expect_entries(const char *type, const char *entries) {
    return expect(keep(string_format("{'stacks': [{'profile-type': '%s', 'stack-content': [%s]}]}",
                                     type, entries)));
}

static struct outcome check(const char *expected, const char *input) {
    return shell("profview check %s %s", expected, input);
}

static const char *ask(const char *expected, const char *input, const char *filter) {
    return shell_ok("(profview check %s %s --format json || [ $? = 1 ]) | jq -c '%s'", expected,
                    input, filter);
}

TEST(the_worked_example) {
    assert_string_equal(
        ask("check/example.json", work(),
            "[.passed, (.assertions[] | [.status, .expected, .actual, (.error * 100 | round)])]"),
        "[false,[\"failed\",67,66,100],[\"passed\",2000,1999,5]]\n");
    const struct outcome outcome = check("check/example.json", work());
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "  FAIL     cpu percent ;work$\n"
                                 "           expected  67% +/- 0\n"
                                 "           actual    66% (1,999 of 3,000)\n"
                                 "           matching stacks (1 of 1):\n"
                                 "               1,999  main;work\n");
}

TEST(margins_at_their_edges) {
    static const struct {
        const char *entry;
        int status;
    } cases[] = {
        {"'idle', 'percent': 33", 0},
        {"'idle', 'percent': 35, 'error_margin': 2", 0},
        {"'idle', 'percent': 30, 'error_margin': 2", 1},
        {"'idle', 'value': 1000", 0},
        {"'idle', 'value': 800, 'error_margin': 25", 0},
        {"'idle', 'value': 799, 'error_margin': 25", 1},
        {"'idle', 'value': 1000, 'percent': 34", 1},
        {"'idle', 'value': 0, 'error_margin': 1000000", 1},
        {"'absent', 'value': 0, 'percent': 0", 0},
        {"'absent', 'value': -5, 'error_margin': 1000", 1},
        {"'^main;idle$', 'value': 1000", 0},
        {"'^main.idle$', 'value': 1000", 0},
        {"'^main$|idle$', 'value': 1001", 0},
        {"'^ma\\\\x69n$', 'value': 1", 0},
        {"'\\u0069dle', 'value': 1000, 'comment': 'ignored'", 0},
    };
    const char *profile = work();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *entry = keep(string_format("{'regular_expression': %s}", cases[i].entry));
        if (check(expect_entries("cpu", entry), profile).status != cases[i].status)
            fail_msg("%s should give status %d", entry, cases[i].status);
    }
}

TEST(labels_narrow_the_match_and_not_the_total) {
    static const char *const cases[][2] = {
        {"{'key': 'thread name', 'values': ['main'], 'values_regex': ''}", "[1500,50]\n"},
        {"{'key': 'thread.name', 'values': ['main']}", "[0,0]\n"},
        {"{'key': 'thread name', 'values': null, 'values_regex': 'ool'}", "[499,16]\n"},
        {"{'key': 'thread id', 'values': ['7']}", "[1500,50]\n"},
        {"{'key': 'thread id', 'values': ['0']}", "[0,0]\n"},
        {"{'key': 'tag', 'values': ['b', 'a']}", "[1500,50]\n"},
        {"{'key': 'tag', 'values': ['a']}", "[0,0]\n"},
        {"{'key': 'tag', 'values': ['a', 'b', 'c']}", "[0,0]\n"},
        {"{'key': 'tag', 'values_regex': 'a'}", "[0,0]\n"},
        {"{'key': 'tag', 'values_regex': '[ab]'}", "[1500,50]\n"},
        {"{'key': 'tag', 'values_regex': '.'}, {'key': 'thread name', 'values': ['pool-1']}",
         "[0,0]\n"},
    };
    const char *profile = work();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *entry = keep(string_format(
            "{'regular_expression': 'main', 'percent': 0, 'labels': [%s]}", cases[i][0]));
        assert_string_equal(
            ask(expect_entries("cpu", entry), profile, ".assertions[0] | [.matched, .actual]"),
            cases[i][1]);
    }
}

TEST(a_matching_sum_counts_a_sample_for_each_entry) {
    const char *expected =
        expect("{'scale_by_duration': true, 'stacks': [{'profile-type': 'cpu', "
               "'value-matching-sum': 2000, 'stack-content': [{'regular_expression': 'main'}, "
               "{'regular_expression': 'idle', 'error_margin': 9}]}]}");
    assert_string_equal(ask(expected, work(), "[.assertions[] | .status, .actual, .margin]"),
                        "[\"passed\",4000,0]\n");
}

TEST(rates_without_a_duration_are_totals) {
    const struct outcome outcome =
        check("check/example.json", txtpb_file("check/work", "/^duration/d", "a.pprof"));
    assert_contains(outcome.out, "1,999 (99.9% over)");
    assert_contains(outcome.err, "no duration");
}

TEST(types_of_one_name_are_added) {
    const char *twice =
        txtpb_file("check/work", "/^sample_type/p; s/value: [0-9]*/& value: 1/", "a.pprof");
    assert_string_equal(ask("check/example.json", twice, ".assertions[0] | [.matched, .total]"),
                        "[2001,3004]\n");
}

TEST(large_and_decimal_weights) {
    const char *expected = expect_entries("weight", "{'regular_expression': 'a', 'percent': 75}");
    assert_int_equal(
        check(expected, stacks("a 6000000000000000000\nb 2000000000000000000\n")).status, 0);
    assert_string_equal(
        ask(expected, stacks("a 0.75\nb 0.25\n"), "[.passed, .assertions[0].matched]"),
        "[true,0.75]\n");
}

TEST(patterns_match_characters) {
    const char *expected = expect_entries("weight", "{'regular_expression': '^a.b$', 'value': 3}");
    assert_int_equal(check(expected, stacks("aéb 1\na\377b 2\na..b 4\n")).status, 0);
}

TEST(older_files_have_nulls) {
    const char *expected = expect(
        "{'test_name': null, 'pprof-regex': '', 'scale_by_duration': null, 'stacks': [{"
        "'profile-type': 'cpu', 'pprof-regex': '', 'error-margin': 3, 'value-matching-sum': null, "
        "'stack-content': [{'regular_expression': 'work', 'value': null, 'percent': 69, "
        "'error_margin': null, 'labels': null}]}]}");
    assert_string_equal(ask(expected, work(), "[.passed, (.assertions | length)]"), "[true,1]\n");
}

TEST(a_failure_shows_the_nearest_stacks) {
    const char *input = stacks("main;gc 90\nmain;parse_json;scan 3\nmain;render 7\n");
    assert_string_equal(
        ask(expect_entries("weight", "{'regular_expression': 'main;.*parse_jsn', 'percent': 3}"),
            input, ".assertions[0] | [.stacks_kind, .stacks[0].frames, .stacks[0].value]"),
        "[\"nearest\",[\"main\",\"parse_json\",\"scan\"],3]\n");
    const char *expected = expect_entries(
        "cpu", "{'regular_expression': 'work', 'percent': 50, 'labels': ["
               "{'key': 'thread name', 'values': ['Main']}, {'key': 'job', 'values': ['x']}]}");
    assert_contains(check(expected, work()).out, "1,999  main;work [thread name=main, no job]\n");
}

TEST(a_folder_is_searched_by_file_pattern) {
    shell_ok(
        "cd $SCRATCH; mkdir -p run/deep; echo 'a 1' > run/profile.10; echo 'b 1' > run/profile.9; "
        "echo 'a 1' > run/deep/x.pprof.gz; echo '{' | tee run/profile.json run/log; mkfifo "
        "run/profile.pipe");
    static const char files[] =
        "[.passed, (.assertions[] | (.file | sub(\".*/\"; \"\")), .status)]";
    static const char group[] =
        "'profile-type': 'weight', 'stack-content': [{'regular_expression': 'a', 'percent': 100}]";
    assert_string_equal(
        ask(expect(keep(string_format("{'stacks': [{%s}]}", group))), "$SCRATCH/run", files),
        "[false,\"x.pprof.gz\",\"passed\",\"profile.10\",\"passed\",\"profile.9\",\"failed\"]\n");
    assert_string_equal(
        ask(expect(keep(string_format("{'pprof-regex': '^x', 'allow_first_profile_failure': true, "
                                      "'stacks': [{%s}, {'pprof-regex': '9', %s}]}",
                                      group, group))),
            "$SCRATCH/run", files),
        "[true,\"x.pprof.gz\",\"passed\",\"profile.9\",\"allowed\"]\n");
    assert_string_equal(ask(expect(keep(string_format(
                                "{'pprof-regex': '[0-9]', 'allow_first_profile_failure': true, "
                                "'stacks': [{%s}]}",
                                group))),
                            "$SCRATCH/run", files),
                        "[false,\"profile.10\",\"passed\",\"profile.9\",\"failed\"]\n");
}

TEST(nothing_to_check_never_passes) {
    shell_ok("mkdir $SCRATCH/empty");
    const char *expected =
        expect("{'allow_first_profile_failure': true, 'stacks': [{'profile-type': 'weight', "
               "'stack-content': [{'regular_expression': 'a', 'percent': 0}]}]}");
    const char *const inputs[][2] = {
        {"$SCRATCH/empty", "no files"}, {stacks(""), "no samples"}, {work(), "only cpu"}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const struct outcome outcome = check(expected, inputs[i][0]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.out, inputs[i][1]);
    }
    expected = expect("{'stacks': [], 'note': 'it only has to run'}");
    assert_int_equal(check(expected, "$SCRATCH/empty").status, 1);
    assert_int_equal(check(expected, work()).status, 0);
}

TEST(damaged_input_is_refused) {
    const char *expected = expect_entries("weight", "{'regular_expression': 'a', 'percent': 100}");
    const struct outcome outcome = check(expected, stacks("a;b 1\na;c 1\nb;\n"));
    assert_refused(outcome, "a damaged profile is not checked: skipped 1 line: line 3");
    assert_string_equal(outcome.out, "");
    assert_refused(shell("profview check --capture $SCRATCH/stacks.folded"), "damaged");
    assert_refused(shell("head -c 100 %s | profview check %s", work(), expected), "cut short");
    assert_refused(check(expected, "$SCRATCH/absent"), "absent");
    assert_refused(check(work(), expected), "the expectations come first");
    assert_refused(check(expected, "--focus a shop.cpu.pprof"), "no query options");
}

TEST(bad_expectations_name_the_line_and_the_cause) {
    static const char *const entries[][2] = {
        {"", "stack-content is missing or empty"},
        {"\n{'regular_expression': 'a'}",
         "line 2: an entry of stack-content needs value or percent"},
        {"{'percent': 1}", "regular_expression is missing"},
        {"{'regular_expression': 'a',\n'percent': 1.5}", "line 2: percent must be a whole number"},
        {"{'regular_expression': 'a', 'value': '1'}", "value must be a number, not a string"},
        {"{'regular_expression': 'a(', 'value': 1}", "regular_expression: bad pattern at column 2"},
        {"{'regular_expression': 'a\\u0000b', 'value': 1}", "must not hold"},
        {"{'regular_expression': 'a', 'value': 1, 'labels': [{'key': 'k'}]}", "exactly one of"},
        {"{'regular_expression': 'a', 'value': 1, 'labels': [{'values': [], 'values_regex': 'a'}]}",
         "exactly one of"},
        {"{", "line 1"},
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        assert_refused(check(expect_entries("cpu", entries[i][0]), "shop.cpu.pprof"),
                       entries[i][1]);
    assert_refused(check(expect("{'stacks': []}"), "shop.cpu.pprof"), "only with a note");
    assert_refused(check(expect("[]"), "shop.cpu.pprof"), "must be an object");
    assert_contains(
        check(expect_entries("cpu", "{'regular_expression': 'a', 'value': 1, 'error-margin': 5}"),
              work())
            .err,
        "error-margin is ignored; here it is spelled error_margin");
}

TEST(expectations_as_editors_save_them) {
    const char *profile = work();
    assert_int_equal(
        check("<(sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' check/example.json)", profile).status, 1);
    assert_int_equal(check("<(iconv -t UTF-16 check/example.json)", profile).status, 1);
}

TEST(damaged_expectations_give_a_result_or_a_cause) {
    const struct span whole = read_whole_file("check/example.json");
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        char *text = span_copy(whole);
        text[random_next(&seed) % whole.length] = (char)(random_next(&seed) % 128);
        struct expectations expectations;
        struct error error = {""};
        const bool ok = expectations_parse((struct span){text, MIN(round, whole.length)},
                                           &expectations, &error);
        assert_true(ok ? expectations.groups.count == 1
                       : error.text[0] && !expectations.groups.count);
        expectations_release(&expectations);
        free(text);
    }
}

TEST(names_stay_text_in_every_form) {
    const char *input = stacks("<a>&\"]]>\x1b[2J\xef\xbf\xbf\xff 1\n");
    const char *expected = expect_entries(
        "weight",
        "{'regular_expression': '<a>&', 'percent': 1}, {'regular_expression': 'a', 'value': 1}");
    assert_lacks(check(expected, input).out, "\x1b");
    assert_contains(ask(expected, input, ".assertions[0].stacks[0].frames[0]"),
                    "<a>&\\\"]]>\\u001b");
    const char *xml =
        shell_ok("(profview check %s %s --format junit || [ $? = 1 ]) | xmllint --xpath "
                 "'concat(//testsuite/@tests, count(//testcase), //@failures, //failure)' -",
                 expected, input);
    assert_contains(xml, "221expected  1% +/- 0");
    assert_contains(xml, "<a>&\"]]>\\x1b");
}

static void assert_capture_passes(const char *input) {
    shell_ok("profview check --capture '%s' > $SCRATCH/captured.json && "
             "sed -i 's/\"error-margin\": 1/\"error-margin\": 0/' $SCRATCH/captured.json && "
             "profview check $SCRATCH/captured.json '%s' > $SCRATCH/verdicts",
             input, input);
}

TEST(captured_expectations_pass_on_their_profile) {
    assert_capture_passes("shop.cpu.pprof");
    assert_capture_passes("shop.heap.pprof");
    assert_capture_passes("nix/example.profile");
    assert_capture_passes(stacks("a(*b)[0]|$^\\;c\td\377 0.5\na 2\nb -7\n 3\n"));
    assert_capture_passes(stacks(shell_ok("seq -s ';' 20000 | sed 's/$/;leaf 1/'")));
    /* Now one of the samples of main;work has no labels, and its entry matches both. */
    assert_capture_passes(txtpb_file("check/work", "s/3, 4, 1/2/", "a.pprof"));
}

TEST(a_capture_leaves_out_ids_and_notices_change) {
    assert_string_equal(shell_ok("profview check --capture %s | tee $SCRATCH/captured.json | jq -c "
                                 "'.stacks[0][\"stack-content\"][0] | [.regular_expression, "
                                 ".value, .percent, .labels[].key]'",
                                 work()),
                        "[\"^main;work$\",1500,50,\"tag\",\"thread name\"]\n");
    assert_int_equal(
        check("$SCRATCH/captured.json", txtpb_file("check/work", "s/1500/1600/", "a.pprof")).status,
        1);
    assert_string_equal(shell_ok("profview check --capture --type cpu shop.cpu.pprof | jq -c "
                                 "'[.stacks[][\"profile-type\"]]'"),
                        "[\"cpu\"]\n");
    assert_refused(shell("profview check --capture %s", stacks("")), "no samples");
}

TEST(upstreams_scenarios_parse) {
    assert_string_equal(
        shell_ok("for file in '%s'/expectations/*.json; do profview check \"$file\" shop.cpu.pprof "
                 "--format json || [ $? = 1 ] || exit; done | jq -s length",
                 corpus_folder()),
        "50\n");
}

TEST(keys_may_be_in_any_letter_case) {
    static const struct {
        const char *entry;
        int status;
    } cases[] = {
        {"'percent': 75, 'Value': 10", 1},
        {"'percent': 72, 'Error_Margin': 5", 0},
        {"'percent': 10, 'PERCENT': 75", 0},
        {"'percent': 75, 'Label\\u017f': [{'\\u212aey': 'a', 'Values': ['b']}]", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(
            check(expect_entries("weight", keep(string_format("{'Regular_Expression': 'price', %s}",
                                                              cases[i].entry))),
                  stacks("price 75\ntax 25\n"))
                .status,
            cases[i].status);
}

TEST(a_pattern_that_is_only_pcre2_gets_a_warning) {
    const struct outcome outcome =
        check(expect_entries("weight", "{'regular_expression': '^(?!tax)', 'percent': 75}"),
              stacks("price 75\ntax 25\n"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "line 1: regular_expression is read as PCRE2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example),
        cmocka_unit_test(margins_at_their_edges),
        cmocka_unit_test(labels_narrow_the_match_and_not_the_total),
        cmocka_unit_test(a_matching_sum_counts_a_sample_for_each_entry),
        cmocka_unit_test(rates_without_a_duration_are_totals),
        cmocka_unit_test(types_of_one_name_are_added),
        cmocka_unit_test(large_and_decimal_weights),
        cmocka_unit_test(patterns_match_characters),
        cmocka_unit_test(older_files_have_nulls),
        cmocka_unit_test(a_failure_shows_the_nearest_stacks),
        cmocka_unit_test(a_folder_is_searched_by_file_pattern),
        cmocka_unit_test(nothing_to_check_never_passes),
        cmocka_unit_test(damaged_input_is_refused),
        cmocka_unit_test(bad_expectations_name_the_line_and_the_cause),
        cmocka_unit_test(expectations_as_editors_save_them),
        cmocka_unit_test(damaged_expectations_give_a_result_or_a_cause),
        cmocka_unit_test(names_stay_text_in_every_form),
        cmocka_unit_test(captured_expectations_pass_on_their_profile),
        cmocka_unit_test(a_capture_leaves_out_ids_and_notices_change),
        cmocka_unit_test(upstreams_scenarios_parse),
        cmocka_unit_test(keys_may_be_in_any_letter_case),
        cmocka_unit_test(a_pattern_that_is_only_pcre2_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
