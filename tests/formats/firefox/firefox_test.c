#include "tests/support/constructed.h"
#include "tests/support/mutants.h"

/* The path of a fixture as a jq program changes it. */
static const char *changed(const char *name, const char *program) {
    shell_ok("gzip -dcf firefox/%s | jq '%s' >$SCRATCH/changed.json", name, program);
    return scratch_path("changed.json");
}

TEST(samplys_addresses_get_the_names_that_perf_gives) {
    const char *expected = shell_ok("awk '$2 == \"miller\" && $4 == \"grind\" || $2 == \"sifter\" "
                                    "&& $4 == \"sift\" {print $1}' firefox/mill.report");
    assert_string_equal(expected, "188\n151\n");
    assert_string_equal(
        shell_ok("profview top -n 0 --format json --symbols firefox firefox/mill.json.gz | "
                 "jq '(\"grind\", \"sift\") as $name | .rows[] | select(.name == $name).cum'"),
        expected);
    assert_contains(
        stacks_of("firefox/mill.json.gz", "--raw-names --symbols firefox --where thread=miller"),
        ";grind;turn 188\n");
    const char *lines =
        shell_ok("profview top --granularity lines --symbols firefox firefox/mill.json.gz");
    assert_contains(lines, "mill.c:10");
    assert_contains(lines, "mill.c:19");
}

TEST(raw_locations_are_taken_apart_and_processes_are_added) {
    assert_string_equal(stacks_of("firefox/raw.json", "--raw-names"),
                        "(root);(root scope) https://x/b.js 1\n"
                        "(root);[libxul.so] 1\n"
                        "(root);draw;tick 2\n"
                        "[no stack] 1\n");
    assert_contains(shell_ok("profview top --granularity lines firefox/raw.json"), "a.js:22");
    /* The child began 10 ms after its parent. */
    assert_string_equal(stacks_of("firefox/raw.json", "--raw-names --since +10ms"),
                        stacks_of("firefox/raw.json", "--raw-names --where process=Content"));
}

TEST(shared_tables_give_every_type) {
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names"),
                        "(root);[libxul.so] 1\n(root);draw;tick 2\n[no stack] 1\n");
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names --type time"),
                        "(root);[libxul.so] 2000000\n(root);draw;tick 4000000\n"
                        "[no stack] 2000000\n");
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names --type cpu"),
                        "(root);[libxul.so] 500000\n(root);draw;tick 3000000\n");
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names --type alloc_space"),
                        "(root);draw 32\n(root);draw;tick 64\n");
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names --type retained_space"),
                        "(root);draw 32\n");
    assert_string_equal(stacks_of("firefox/shared.json", "--raw-names --since +4ms --until +6ms"),
                        "(root);[libxul.so] 1\n");
}

TEST(members_may_come_in_any_order) {
    static const char *const files[] = {"raw.json", "shared.json", "mill.json.gz"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(
            stacks_of(changed(files[i], "walk(if type == \"object\" then to_entries | reverse | "
                                        "from_entries else . end)"),
                      "--raw-names"),
            stacks_of(keep(string_format("firefox/%s", files[i])), "--raw-names"));
    assert_string_equal(stacks_of(changed("raw.json", "{profile: .}"), "--raw-names"),
                        stacks_of("firefox/raw.json", "--raw-names"));
}

TEST(a_newer_version_is_tried_with_a_warning) {
    const struct outcome outcome =
        shell("profview top %s", changed("shared.json", ".meta.preprocessedProfileVersion = 99"));
    assert_contains(outcome.out, "tick");
    assert_contains(outcome.err, "this is version 99 of the format");
}

TEST(broken_tables_are_refused_with_the_place) {
    static const char *const faults[][3] = {
        {"shared.json", ".threads[0].samples.weight = [1]", "samples has 3 rows"},
        {"shared.json", ".threads[0].samples.stack[0] = 9", "GeckoMain"},
        {"shared.json", ".shared.stackTable.prefixOffset[1] = 5", "not an earlier row"},
        {"raw.json", ".threads[0].stackTable.data[1][0] = 2", "not an earlier row"},
        {"shared.json", "del(.threads)", "\"threads\""},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_refused(shell("profview top %s", changed(faults[i][0], faults[i][1])), faults[i][2]);
}

TEST(corpus_totals_are_the_sums_of_the_weights) {
    shell_ok("cd '%s/firefox' && for file in samply-v41-ls.json.gz samply-v49-tally.json.gz "
             "processed-v70-firefox63.json; do "
             "test $(profview top --format json $file | jq .total) = $(gzip -dcf $file | "
             "jq '[.threads[].samples | if .weight then .weight[] else .length end] | add') "
             "|| exit 1; done",
             corpus_folder());
}

/* The Firefox Profiler's own code made the one from the other, and shortened some labels. */
TEST(corpus_raw_and_processed_agree) {
    const char *raw =
        stacks_of(keep(string_format("%s/firefox/gecko-firefox63.json.gz", corpus_folder())),
                  "--raw-names | sed 's/AutoEntryScript //g'");
    assert_string_equal(raw, stacks_of(keep(string_format("%s/firefox/processed-v70-firefox63.json",
                                                          corpus_folder())),
                                       "--raw-names"));
}

TEST(a_sidecar_names_addresses_unasked) {
    shell_ok("cp firefox/shared.json $SCRATCH/p.json && "
             "sed -i 's/\"breakpadId\":\"\"/\"breakpadId\":\"E038BBAEE77F60682921A6B025D552E10\"/' "
             "$SCRATCH/p.json");
    scratch_file("p.syms.json",
                 span_of("{\"string_table\":[\"UNKNOWN\",\"paint\"],\"data\":[{\"debug_id\":"
                         "\"e038bbae-e77f-6068-2921-a6b025d552e1\",\"symbol_table\":[{\"rva\":8,"
                         "\"symbol\":1}],\"known_addresses\":[[16,0]]}]}"));
    assert_contains(stacks_of("$SCRATCH/p.json", "--raw-names"), "(root);paint 1\n");
}

TEST(mutants_are_read_or_refused) {
    assert_true(load_mutants("firefox", read_whole_file("firefox/raw.json"), 400) > 0);
    assert_true(load_mutants("firefox", read_whole_file("firefox/shared.json"), 400) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samplys_addresses_get_the_names_that_perf_gives),
        cmocka_unit_test(raw_locations_are_taken_apart_and_processes_are_added),
        cmocka_unit_test(shared_tables_give_every_type),
        cmocka_unit_test(members_may_come_in_any_order),
        cmocka_unit_test(a_newer_version_is_tried_with_a_warning),
        cmocka_unit_test(broken_tables_are_refused_with_the_place),
        cmocka_unit_test(corpus_totals_are_the_sums_of_the_weights),
        cmocka_unit_test(corpus_raw_and_processed_agree),
        cmocka_unit_test(a_sidecar_names_addresses_unasked),
        cmocka_unit_test(mutants_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
