/* The fixtures hold the rows that tests/producers/deepflow/record lists. */
#include "formats/common/table/cell.h"
#include "formats/registry.h"
#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#define TOTAL " --format json | jq .total"
#define FOLDED " --to folded | sort"
#define HEADER "profile_location_str\tprofile_value\n"

static const char *const exports[] = {"raw.tsv", "raw.csv", "raw.jsonl",
                                      "hex.tsv", "hex.csv", "hex.json"};

static const struct profile *load(struct span bytes, struct error *error) {
    struct load_monitor monitor = {0};
    return builder_finish(
        registry_read(memory_stream_new(bytes), &(struct read_options){0}, &monitor, error));
}

static struct span fixture(const char *name) {
    return read_whole_file(keep(string_format("deepflow/%s", name)));
}

static struct outcome run(const char *content, const char *command, const char *options) {
    return shell("profview %s %s %s", command, scratch_file("input", span_of(content)), options);
}

TEST(every_form_of_export_gives_the_rows_sums) {
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        const char *file = exports[i];
        assert_string_equal(shell_ok("profview convert --strict deepflow/%s" FOLDED
                                     " | sed 's/deep;.*;/deep;/'",
                                     file),
                            "[p] shop;App\\Order::new;f(\"a\", 'b') 200\n"
                            "[t] deep;[c] launch 30\n"
                            "[t] worker;main;[l] write;[k] vfs_write 1000\n"
                            "[t] worker;main;parse 50000\n");
        assert_string_equal(
            shell_ok("gzip <deepflow/%s | profview top - --type off-cpu" TOTAL, file), "2500000\n");
        assert_string_equal(shell_ok("profview labels deepflow/%s --format json | jq -r '.keys[] | "
                                     ".key + \"=\" + (.values | map(.value) | join(\"|\"))' | sort",
                                     file),
                            "agent_id=1\napp_service=shop|cart\nnote=it's \"a\", "
                            "b\\c\nprocess_id=41|52\nregion=eu\n");
    }
}

TEST(rows_may_come_before_the_names_of_their_columns) {
    assert_string_equal(run("{\"data\":[[\"a;b\",3],[\"a\",4]],\"meta\":[{\"name\":\"profile_"
                            "location_str\"},{\"name\":\"profile_value\"}],\"rows\":2}",
                            "convert --strict", FOLDED)
                            .out,
                        "a 4\na;b 3\n");
    assert_string_equal(shell_ok("jq -S . deepflow/hex.json | profview top - --type off-cpu" TOTAL),
                        "2500000\n");
}

TEST(rows_keep_their_time) {
    static const char flat[] = " --format json | jq '[.rows[].flat] | add'";
    assert_string_equal(
        shell_ok("profview top deepflow/raw.tsv --type off-cpu --until +1s %s", flat), "500000\n");
    assert_string_equal(
        shell_ok("profview top deepflow/raw.csv --since 2024-01-02T11:04:06Z --until -0s %s", flat),
        "21000\n");
    assert_contains(shell_ok("profview info deepflow/raw.tsv"), "read as UTC");
}

TEST(a_gauge_is_the_last_reading_of_each_process_in_bytes) {
    assert_string_equal(shell_ok("profview top deepflow/raw.tsv --type mem-inuse --format json | "
                                 "jq -c '[.total, .unit]'"),
                        "[4196,\"bytes\"]\n");
    assert_string_equal(
        shell_ok("profview top deepflow/raw.tsv --type mem-inuse --until +2s" TOTAL), "8292\n");
    assert_contains(run("profile_event_type\t" HEADER "goroutines\ta\t1\n", "top", "").err,
                    "all readings were added");
}

TEST(the_service_total_stands_apart) {
    assert_string_equal(shell_ok("profview convert deepflow/raw.tsv --type Total:on-cpu" FOLDED),
                        "[p] shop;[t] worker 51230\n");
    assert_string_equal(
        shell_ok("grep -E '^time|Total' deepflow/hex.tsv | profview top - --type on-cpu" TOTAL),
        "51230\n");
    assert_string_equal(shell_ok("cut -f 6- deepflow/hex.tsv | profview top -" TOTAL), "51230\n");
}

TEST(events_get_their_true_units) {
    static const char *const cases[][3] = {{"on-cpu", "samples", "count"},
                                           {"off-cpu", "", "microseconds"},
                                           {"HBM-Alloc", "microseconds", "bytes"},
                                           {"itimer", "", "count"},
                                           {"alloc_objects", "objects", "count"},
                                           {"mutex_duration", "lock_nanoseconds", "nanoseconds"},
                                           {"lock_count", "lock_samples", "count"},
                                           {"alloc_space", "", "bytes"},
                                           {"novel", "joules", "joules"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *rows =
            keep(string_format("profile_event_type\tprofile_value_unit\t" HEADER "%s\t%s\ta\t1\n",
                               cases[i][0], cases[i][1]));
        assert_string_equal(run(rows, "top", "--format json | jq -j .unit").out, cases[i][2]);
    }
    static const char mixed[] = "profile_event_type\tprofile_value_unit\t" HEADER
                                "on-cpu\tsamples\ta\t1\non-cpu\tmicroseconds\ta\t500\n";
    assert_string_equal(run(mixed, "top", TOTAL).out, "500\n");
    assert_string_equal(run(mixed, "top", "--type on-cpu:samples" TOTAL).out, "1\n");
}

static void assert_kinds(struct span bytes, const char *const *names, const enum frame_kind *kinds,
                         size_t count) {
    struct error error;
    const struct profile *profile = load(bytes, &error);
    assert_non_null(profile);
    for (size_t i = 0; i < count; i++) {
        const struct frame frame = {.name =
                                        intern_find(&profile->strings, names[i], strlen(names[i])),
                                    .kind = (uint16_t)kinds[i]};
        uint32_t id = 0;
        while (id < profile->frames.count &&
               memcmp(profile_frame(profile, id), &frame, sizeof frame) != 0)
            id++;
        assert_true(id < profile->frames.count);
    }
    profile_free(profile);
}

TEST(frames_have_kinds) {
    static const char *const names[] = {"[t] worker", "parse",         "[p] shop",
                                        "[l] write",  "[k] vfs_write", "[c] launch"};
    static const enum frame_kind kinds[] = {FRAME_THREAD,  FRAME_PLAIN,  FRAME_THREAD,
                                            FRAME_LIBRARY, FRAME_KERNEL, FRAME_GPU};
    assert_kinds(fixture("raw.tsv"), names, kinds, COUNT_OF(names));
    assert_kinds(fixture("api-tables.json"), names, kinds, 2);
    assert_kinds(fixture("api-list.json"), names, kinds, 2);
    assert_kinds(fixture("api-grafana.json"), names, kinds, 2);
}

TEST(escapes_are_undone) {
    struct buffer storage = {0};
    const struct span bytes = SPAN("(\xb5/\xfd\0\n\"'");
    assert_true(span_equals(
        cell_text((struct cell){SPAN("(\xb5/\xfd\\0\\n\"\\'"), CELL_BACKSLASHES}, &storage),
        bytes));
    assert_true(span_equals(
        cell_text((struct cell){SPAN("(\xb5/\xfd\0\n\"\"'"), CELL_DOUBLED_QUOTES}, &storage),
        bytes));
    assert_true(span_equals(cell_text((struct cell){SPAN("\\01\\\\n"), CELL_BACKSLASHES}, &storage),
                            SPAN("\0"
                                 "1\\n")));
    buffer_release(&storage);
}

TEST(tables_read_as_people_save_them) {
    static const char *const forms[] = {
        "\xef\xbb\xbf"
        "Profile_Value,PROFILE_LOCATION_STR\r\n1200,face;b\r\n\r\n,\r\n",
        "sep=;\nOur export\n\nprofile_location_str;profile_value;\n\"face;b\";1.200;",
        " Profile Location Str , profile_value \n face;b , \"1,200.00\" \n",
        "profile_location_str|sum(profile_value)\n666163653b62|1 200\n",
        HEADER "\"face;b\"\t1000\nprofile_value,profile_location_str\n200,face;b\n",
        "[{\"PROFILE_VALUE\": 1000, \"Profile_Location_Str\": \"face;b\"},\n "
        "{\"profile_location_str\": \"face;b\", \"profile_value\": \"200\", \"pod\": null}]",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_string_equal(run(forms[i], "convert", "--strict" FOLDED).out, "face;b 1200\n");
    assert_string_equal(run(HEADER "face\t1\n", "convert", FOLDED).out, "face 1\n");
    assert_string_equal(shell_ok("sed 's/$/\\r/' deepflow/raw.tsv | profview top --strict -" TOTAL),
                        "51230\n");
}

TEST(times_read_in_many_spellings) {
    static const char *const times[] = {"1704164640", "1704164640000", "2024/1/2 3:04",
                                        "2024-01-02 03:04:00.000000", "2024-01-02T11:04:00+08:00"};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_contains(
            run(keep(string_format("time\t" HEADER "%s\ta\t1\n", times[i])), "info", "").out,
            "2024-01-02T03:04:00Z");
    const struct outcome unclear = run("time\t" HEADER "1/2/2024 3:04\ta\t1\n", "top", TOTAL);
    assert_string_equal(unclear.out, "1\n");
    assert_contains(unclear.err, "line 2: the time \"1/2/2024 3:04\"");
    assert_refused(
        run("time\tprofile_event_type\t" HEADER "45293.1\tinuse_space\ta\t1\n", "top", ""),
        "ambiguous");
}

TEST(bad_rows_are_named_in_order) {
    static const char rows[] = HEADER "a\t5\n28B52FFD00\t1\nb\t1.000\nc\nd\t1.5\n\n\t5\n";
    const struct outcome outcome = run(rows, "top", TOTAL);
    assert_string_equal(outcome.out, "5\n");
    assert_contains(outcome.err, "skipped 5 lines: line 3: the stack's zstd data is damaged or cut "
                                 "short; line 4: the value 1.000 may mean 1 or 1000");
    assert_refused(run(rows, "top", "--strict"), "line 3");
    assert_refused(run(HEADER "a\t9223372036854775807\nb\t1\n", "top", ""), "line 3: overflow");
    assert_refused(run(HEADER "a\t5\nCode: 241. DB::Exception: Memory limit\n", "top", ""),
                   "Memory limit");
    assert_contains(shell("head -c -9 deepflow/raw.jsonl | profview top -").err,
                    "line 12: the input looks cut short");
}

TEST(an_export_that_stops_inside_a_row_is_cut_short) {
    static const char *const cut[] = {
        HEADER "a\t5\nb\t14",
        HEADER "a\t5\nmain;b",
        "profile_value\tprofile_location_str\n5\ta\n7\tf(\"x\"",
        "profile_value,profile_location_str\n5,\"a\"\n7,\"main;b",
    };
    for (size_t i = 0; i < COUNT_OF(cut); i++) {
        assert_contains(run(cut[i], "top", "").err, "line 3: the input looks cut short");
        assert_refused(run(cut[i], "top", "--strict"), "cut short");
    }
    assert_string_equal(
        run("profile_value,profile_location_str\n5,\"a\"\n7,\"b\"", "top --strict", TOTAL).out,
        "12\n");
}

TEST(the_members_of_a_json_export_may_come_in_any_order) {
    assert_string_equal(
        shell_ok("jq '{rows, data, meta}' deepflow/hex.json | profview top --strict -" TOTAL),
        "51230\n");
}

TEST(a_lossy_export_gets_the_query_to_use) {
    static const char advice[] = "hex(profile_location_str), profile_value FROM profile.in_process";
    assert_refused(shell("profview top deepflow/lossy.json"), advice);
    assert_refused(shell("iconv -f latin1 -t utf8 deepflow/raw.tsv | profview top -"), advice);
    assert_refused(shell("tail -n +2 deepflow/raw.tsv | profview top -"), advice);
    assert_refused(shell("cut -f 1-8 deepflow/hex.tsv | profview top -"),
                   "profile_value is missing");
}

TEST(many_rows_cross_batches_and_blocks) {
    /* Each stack comes three times, far apart, and the sum of 1 to 60000 is 1800030000. */
    shell_ok("seq 60000 | awk 'BEGIN { print \"profile_location_str,profile_value\" } "
             "{ printf \"\\\"main;f(\\\"\\\"%%d\\\"\\\",\\n)\\\",%%d\\n\", $1 %% 20000, $1 }' "
             ">$SCRATCH/many.csv");
    assert_string_equal(shell_ok("profview top --strict $SCRATCH/many.csv --format json | jq -c "
                                 "'[.total, (.rows | length), .rows[0].flat]'"),
                        "[1800030000,20001,120000]\n");
}

TEST(the_three_replies_of_the_api_agree) {
    static const char *const replies[] = {"tables", "list", "grafana"};
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        assert_string_equal(
            shell_ok("profview convert deepflow/api-%s.json --where app_service=shop" FOLDED,
                     replies[i]),
            "[t] worker 2\n[t] worker;parse 7\n");
        assert_string_equal(
            shell_ok("jq -S .result deepflow/api-%s.json | profview top -" TOTAL, replies[i]),
            "9\n");
    }
    assert_string_equal(run("{\"OPT_STATUS\":\"SUCCESS\",\"result\":null}", "top", TOTAL).out,
                        "0\n");
    assert_string_equal(run("{\"OPT_STATUS\":\"SUCCESS\",\"result\":{\"functions\":null,\"node_"
                            "values\":{\"columns\":null,\"values\":null}}}",
                            "top", TOTAL)
                            .out,
                        "0\n");
}

TEST(a_bad_reply_is_refused) {
    static const char *const cases[][3] = {
        {"tables", ".OPT_STATUS = \"FAIL\" | .DESCRIPTION = \"no such tag\"", "FAIL: no such tag"},
        {"tables", ".result.node_values.values[2][1] = 1", "among its own callers"},
        {"tables", ".result.node_values.values[2][1] = 3", "parent of node 2"},
        {"tables", ".result.node_values.values[1][0] = -1", "function of node 1"},
        {"tables", ".result.node_values.values[1] += [1]", "differs in length"},
        {"list", ".result[1].parent_node_id = \"zz\"", "parent \"zz\""},
        {"list", ".result[1].node_id = \"a1\"", "two nodes"},
        {"grafana", ".result.values[1][0] = 2", "level 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(
            shell("jq '%s' deepflow/api-%s.json | profview top -", cases[i][1], cases[i][0]),
            cases[i][2]);
}

TEST(damage_gives_a_profile_or_an_error) {
    for (size_t i = 0; i < COUNT_OF(exports); i++)
        load_mutants("deepflow", fixture(exports[i]), 300);
    load_mutants("deepflow-api", fixture("api-tables.json"), 600);
    load_mutants("deepflow-api", fixture("api-list.json"), 600);
    load_mutants("deepflow-api", fixture("api-grafana.json"), 600);
}

TEST(the_corpus_gives_its_expected_sums) {
    shell_ok("cd %s/deepflow && for form in tsv csv jsonl; do for event in on-cpu off-cpu; do "
             "profview convert --strict deepflow-madeup.$form --type $event" FOLDED
             " | cmp - <(sort deepflow-madeup.$event.folded) || exit; done; done",
             corpus_folder());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_export_gives_the_rows_sums),
        cmocka_unit_test(rows_may_come_before_the_names_of_their_columns),
        cmocka_unit_test(rows_keep_their_time),
        cmocka_unit_test(a_gauge_is_the_last_reading_of_each_process_in_bytes),
        cmocka_unit_test(the_service_total_stands_apart),
        cmocka_unit_test(events_get_their_true_units),
        cmocka_unit_test(frames_have_kinds),
        cmocka_unit_test(escapes_are_undone),
        cmocka_unit_test(tables_read_as_people_save_them),
        cmocka_unit_test(times_read_in_many_spellings),
        cmocka_unit_test(bad_rows_are_named_in_order),
        cmocka_unit_test(an_export_that_stops_inside_a_row_is_cut_short),
        cmocka_unit_test(the_members_of_a_json_export_may_come_in_any_order),
        cmocka_unit_test(a_lossy_export_gets_the_query_to_use),
        cmocka_unit_test(many_rows_cross_batches_and_blocks),
        cmocka_unit_test(the_three_replies_of_the_api_agree),
        cmocka_unit_test(a_bad_reply_is_refused),
        cmocka_unit_test(damage_gives_a_profile_or_an_error),
        cmocka_unit_test(the_corpus_gives_its_expected_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
