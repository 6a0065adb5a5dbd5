#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#include <stdio.h>

#define FOLDED "profview convert --to folded"
#define SAVE "profview convert --to speedscope"
#define SUMMARY "profview top --format json - | jq -c '[.type, .unit, .total]'"

/* A file with the frames a, b and c after these profiles, in which ' stands for ". */
static const char *file_of(const char *profiles) {
    char *text =
        keep(string_format("{'profiles':[%s],'shared':{'frames':[{'name':'a','file':'a.py',"
                           "'line':3,'col':null},{'name':'b'},{'name':'c'}]}}",
                           profiles));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return scratch_file("input", span_of(text));
}

static const char sampled[] = "{'weights':[0.1,0.2,0.25,1e-3],'samples':[[0,1],[0,1],[],[0]],'unit'"
                              ":'seconds','type':'sampled','name':'one'}";
static const char evented[] = "{'type':'evented','name':'two','unit':'milliseconds','startValue':"
                              "100,'endValue':120,'events':["
                              "{'type':'O','frame':0,'at':100},{'type':'O','frame':2,'at':101.5},{'"
                              "type':'C','frame':2,'at':104},"
                              "{'at':105,'frame':0,'type':'C'},{'type':'O','frame':1,'at':110},{'"
                              "type':'C','frame':1,'at':117}]}";

TEST(sampled_weights_are_exact) {
    const char *path = file_of(sampled);
    assert_string_equal(shell_ok(FOLDED " --granularity line %s", path),
                        "a a.py:3 0.001\na a.py:3;b 0.3\n[no stack] 0.25\n");
    assert_string_equal(shell_ok("<%s " SUMMARY, path), "[\"time\",\"seconds\",0.551]\n");
    assert_string_equal(shell_ok(FOLDED " --type samples %s", path), "a 1\na;b 2\n[no stack] 1\n");
}

TEST(events_give_self_times_and_their_moments) {
    const char *path = file_of(evented);
    assert_string_equal(shell_ok(FOLDED " %s", path), "b 7\na 2.5\na;c 2.5\n");
    assert_string_equal(shell_ok(FOLDED " --since +1ms --until +5ms %s", path), "a 1\na;c 2.5\n");
}

TEST(profiles_are_labels_and_share_the_finest_unit) {
    const char *orders[] = {keep(string_format("%s,%s", sampled, evented)),
                            keep(string_format("%s,%s", evented, sampled))};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const char *path = file_of(orders[i]);
        assert_string_equal(shell_ok("<%s " SUMMARY, path), "[\"time\",\"milliseconds\",563]\n");
        assert_string_equal(
            shell_ok("profview labels --format json %s | jq -c '.keys[] | [.key, .values[][]]'",
                     path),
            "[\"profile\",\"one\",551,\"two\",12]\n");
    }
}

TEST(other_units_are_other_types) {
    const char *path =
        file_of("{'type':'sampled','unit':'bytes','samples':[[0]],'weights':[9007199254740993]},"
                "{'type':'sampled','unit':'none','samples':[[1]],'weights':[-4]}");
    assert_string_equal(shell_ok(FOLDED " %s", path), "a 9007199254740993\n");
    assert_string_equal(shell_ok(FOLDED " --type weight %s", path), "b -4\n");
}

TEST(binary_noise_does_not_overflow_long_profiles) {
    assert_string_equal(
        shell_ok(FOLDED " %s", file_of("{'type':'sampled','unit':'nanoseconds','samples':[[0],[1]],"
                                       "'weights':[3600000000000,0.333333333333]}")),
        "a 3600000000000\nb 0.333\n");
}

TEST(open_frames_last_until_the_end) {
    const char *path =
        file_of("{'type':'evented','endValue':9,'events':[{'type':'O','frame':0,'at':2}]}");
    const struct outcome outcome = shell(FOLDED " %s", path);
    assert_string_equal(outcome.out, "a 7\n");
    assert_contains(outcome.err, "never closed");
    assert_refused(shell(FOLDED " --strict %s", path), "never closed");
}

/* As dotnet-trace writes it. In the script, +name@5 opens a frame at 5 ms and -name@9 closes it. */
static const char *trace_of(const char *script) {
    shell_ok("jq -n --arg script '%s' '[$script | scan(\"([-+])([^@]+)@([0-9.]+)\")] as $steps | "
             "($steps | map(.[1]) | unique) as $names | {shared: {frames: [{name: $names[]}]}, "
             "profiles: [{type: \"evented\", name: \"Thread (7)\", unit: \"milliseconds\", "
             "startValue: \"0\", endValue: $steps[-1][2], events: [$steps[] | .[1] as $name | "
             "{type: {\"+\": \"O\", \"-\": \"C\"}[.[0]], frame: ($names | index($name)), "
             "at: (.[2] | tonumber)}]}]}' >$SCRATCH/trace",
             script);
    return scratch_path("trace");
}

TEST(dotnet_markers_become_a_label) {
    const char *path =
        trace_of("+Main@0 +Price@0 +CPU_TIME@0 -CPU_TIME@60 +UNMANAGED_CODE_TIME@60 "
                 "-UNMANAGED_CODE_TIME@70.5 -Price@70.5 +CPU_TIME@70.5 -CPU_TIME@72 -Main@75");
    assert_string_equal(shell_ok(FOLDED " %s", path), "Main 4.5\nMain;Price 70.5\n");
    assert_string_equal(shell_ok("jq -S . %s | " FOLDED
                                 " --where state=CPU_TIME --where 'profile=Thread.*' -",
                                 path),
                        "Main 1.5\nMain;Price 60\n");
    /* Elsewhere it is a function, as in Fortran. */
    assert_string_equal(shell_ok("echo 'a;CPU_TIME 3' | " SAVE " - | " FOLDED " -"),
                        "a;CPU_TIME 3\n");
}

TEST(events_of_one_moment_may_come_in_any_order) {
    static const char *const cases[][2] = {
        {"+a@0 +b@1 +c@2 -a@5 -b@5 -c@5", "a 1\na;b 1\na;b;c 3\n"},
        {"+a@0 +b@0 +c@0 -b@3 +d@3 -c@3 -a@4 -d@4", "a;b;c 3\na;d 1\n"},
        {"+a@0 +b@0 +a@0 +b@0 -a@1 -b@1 -b@3 -a@3", "a;b 2\na;b;a;b 1\n"},
        {"+a@0 -b@2 +b@2 -a@3", "a 3\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(shell_ok(FOLDED " --strict %s | sort", trace_of(cases[i][0])),
                            cases[i][1]);
    assert_refused(shell(FOLDED " %s", trace_of("+a@0 +b@0 +c@5 -b@10 -c@30 -a@30")),
                   "at the time 10, frame 1 is closed while frame 2 is innermost");
    assert_refused(shell(FOLDED " %s", trace_of("+a@0 +b@0 -a@3 -a@3 -b@3")), "at the time 3");
}

TEST(the_telling_member_may_come_late) {
    assert_string_equal(shell_ok("jq '{shared: {frames: (.shared.frames + [range(9000) | {name: "
                                 "\"unused \\(.)\"}])}, profiles}' %s |"
                                 "gzip | profview info --format json - | jq -r .format",
                                 file_of(evented)),
                        "speedscope, gzip\n");
}

TEST(faults_are_named) {
    static const char *const cases[][2] = {
        {"{'type':'sampled','samples':[[3]],'weights':[1]}",
         "frame 3, but \"shared\" lists 3 frames"},
        {"{'type':'sampled','samples':[[-1]],'weights':[1]}",
         "line 1, byte 45: there is no frame -1"},
        {"{'type':'sampled','name':'x','samples':[[0],[1]],'weights':[1]}",
         "\"x\", which ends here: there are 2 samples but 1 weights"},
        {"{'type':'sampled','samples':[[0]],'weights':[1e30]}", "overflow"},
        {"{'type':'sampled','samples':[[0],[0]],'weights':[9e18,9e18]}", "overflow"},
        {"{'type':'sampled','samples':[[0]],'weights':[null]}", "expected a number, not null"},
        {"{'type':'sampled','samples':[[0]],'weights':['1,5']}", "\"1,5\" is not a number"},
        {"{'startValue':0,'type':'drawn'}", "type is \"drawn\""},
        {"{'type':'evented','events':[{'type':'C','frame':0,'at':1}]}", "none is open"},
        {"{'type':'evented','events':[{'type':'O','frame':0}]}", "an event needs"},
        {"{'type':'evented','events':[{'type':'O','frame':0,'at':1},{'type':'C','frame':1,'at':2}]"
         "}",
         "frame 1 is closed while frame 0 is innermost"},
        {"{'type':'evented','events':[{'type':'O','frame':0,'at':2},{'type':'C','frame':0,'at':1}]"
         "}",
         "event 2 is earlier"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell(FOLDED " %s", file_of(cases[i][0])), cases[i][1]);
}

TEST(corpus_files_agree_with_arithmetic) {
    const char *corpus = corpus_folder();
    assert_string_equal(shell_ok(FOLDED " %s/speedscope/evented.*", corpus),
                        "a;b 5\na;b;c 5\na;b;d 4\n");
    shell_ok("for file in %s/speedscope/{pyspy,two-sampled}.*; do "
             "diff >&2 <(" FOLDED " --raw-names $file | sort) <(jq -r '.shared.frames as $frames | "
             "[.profiles[] | [.samples, .weights] | transpose[] | .[0] |= (map($frames[.].name) | "
             "join(\";\"))] |"
             "group_by(.[0])[] | \"\\(.[0][0] | sub(\"^$\"; \"[no stack]\")) \\(map(.[1] * 1000 | "
             "round) | add / 1000)\"' "
             "$file | sort) || exit 1; done",
             corpus);
}

/* What speedscope's schema requires, and what its importer checks beyond that. */
static void check_valid(const char *path) {
    shell_ok("jq -e '(.shared.frames | length) as $count | "
             ".[\"$schema\"] == \"https://www.speedscope.app/file-format-schema.json\" and "
             "all(.shared.frames[]; (.name | type) == \"string\") and all(.profiles[]; "
             ".type == \"sampled\" and (.name | type) == \"string\" and .startValue == 0 and "
             "(.unit | IN(\"none\", \"bytes\", (\"\", \"nano\", \"micro\", \"milli\") + "
             "\"seconds\")) and "
             "(.samples | length) == (.weights | length) and all(.samples[][]; . >= 0 and . < "
             "$count) and "
             "all(.weights[]; . > 0) and ((.weights | add // 0) - .endValue | fabs) < 1e-6)' %s",
             path);
}

static void check_round_trip(const char *arguments) {
    const char *saved = scratch_path("saved.json");
    shell_ok(SAVE " %s >%s", arguments, saved);
    check_valid(saved);
    assert_string_equal(shell_ok(FOLDED " %s | sort", saved),
                        shell_ok(FOLDED " %s | sort", arguments));
    assert_string_equal(
        shell_ok("profview top --format json %s | jq -c '[.type, .unit]'", saved),
        shell_ok("profview top --format json %s | jq -c '[.type, .unit]'", arguments));
}

TEST(saved_views_reload_unchanged) {
    static const char *const views[] = {
        "shop.cpu.pprof",
        "--type samples --granularity line shop.cpu.pprof",
        "shop.heap.pprof",
        "--focus 'nothing has this name' shop.cpu.pprof",
        "jfr/shop.jfr.gz",
        "--type alloc_space --group-by thread,class --hide Recording jfr/shop.jfr.gz",
        "--fold-recursion v8/shop.cpuprofile",
    };
    for (size_t i = 0; i < COUNT_OF(views); i++)
        check_round_trip(views[i]);
    check_round_trip(file_of(sampled));
    assert_string_equal(shell_ok(SAVE " jfr/shop.jfr.gz | profview top --format tsv - | cut -f1-3"),
                        shell_ok("profview top --format tsv jfr/shop.jfr.gz | cut -f1-3"));
}

TEST(random_profiles_reload_unchanged) {
    static const char *const names[] = {"a",           "b c",      "\"q\"",
                                        "back\\slash", "\xc3\xa9", "</script>"};
    uint64_t seed = 3;
    for (int round = 0; round < 8; round++) {
        struct buffer text = {0};
        for (int line = 0; line < 40; line++) {
            buffer_add_text(&text, "main");
            for (uint64_t depth = random_next(&seed) % 5; depth; depth--)
                buffer_printf(&text, ";%s", names[random_next(&seed) % COUNT_OF(names)]);
            buffer_printf(&text, " %.*f\n", round % 4, (double)(random_next(&seed) % 100000) / 7);
        }
        check_round_trip(scratch_file("random.folded", buffer_span(&text)));
        buffer_release(&text);
    }
}

TEST(groups_are_saved_as_roots) {
    assert_string_equal(
        shell_ok(SAVE " --group-by profile --focus '^c$' %s | jq -c '.shared.frames as $frames | "
                      ".profiles[0] | [.unit, (.samples[] | map($frames[.].name)), .weights]'",
                 file_of(evented)),
        "[\"milliseconds\",[\"profile=two\",\"a\",\"c\"],[2.5]]\n");
}

TEST(negative_weights_are_not_saved) {
    const struct outcome outcome = shell("printf 'a;b 5\\na;c -2\\n' | " SAVE " -");
    assert_refused(outcome, "negative weights, and a stack that ends in c has one");
    assert_string_equal(outcome.out, "");
}

TEST(damage_is_survived) {
    const char *path = file_of(keep(string_format("%s,%s", sampled, evented)));
    assert_true(load_mutants("speedscope", read_whole_file(path), 2000) > 0);
    path = trace_of("+a@0 +b@0 +CPU_TIME@0 -b@3 -CPU_TIME@3 -a@4");
    assert_true(load_mutants("speedscope", read_whole_file(path), 1000) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampled_weights_are_exact),
        cmocka_unit_test(events_give_self_times_and_their_moments),
        cmocka_unit_test(profiles_are_labels_and_share_the_finest_unit),
        cmocka_unit_test(other_units_are_other_types),
        cmocka_unit_test(binary_noise_does_not_overflow_long_profiles),
        cmocka_unit_test(open_frames_last_until_the_end),
        cmocka_unit_test(dotnet_markers_become_a_label),
        cmocka_unit_test(events_of_one_moment_may_come_in_any_order),
        cmocka_unit_test(the_telling_member_may_come_late),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(corpus_files_agree_with_arithmetic),
        cmocka_unit_test(saved_views_reload_unchanged),
        cmocka_unit_test(random_profiles_reload_unchanged),
        cmocka_unit_test(groups_are_saved_as_roots),
        cmocka_unit_test(negative_weights_are_not_saved),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
