/* Files from other people's profilers: each is recognised, and stacks agree with the collapsers'.
 */
#include "tests/support/text_profiles.h"

#include <stdio.h>

TEST(every_profile_is_recognised_as_its_own_format) {
    static const char *const kinds[][2] = {
        {"perf-script/*", "perf-script"},
        {"bpftrace/*", "bpftrace"},
        {"dtrace/*", "dtrace"},
        {"legacy/go-*{debug1,heap}*", "go-text"},
        {"legacy/go-*debug2*", "go-traceback"},
        {"legacy/gperftools-*", "gperftools-cpu"},
        {"legacy/tcmalloc-*", "gperftools-heap"},
        {"legacy/jemalloc-*", "jemalloc"},
        {"pprof/*", "pprof"},
        {"cpuprofile/*", "cpuprofile"},
        {"speedscope/*", "speedscope"},
        {"jfr/*", "jfr"},
        {"folded/austin*", "austin"},
        {"folded/{async,[b-z]}*", "folded"},
        {"deepflow/*.{tsv,csv,jsonl}", "deepflow"},
        {"deepflow/*.folded", "folded"},
    };
    static const char formats[] =
        "cd '%s' && for file in %s; do [[ $file == *.expected.* ]] && ((%d)) && continue; "
        "profview info --no-symbolize --format json \"$file\" | jq -er .format || echo \"$file\"; "
        "done | cut -d , -f 1 | sort -u";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_string_equal(shell_ok(formats, corpus_folder(), kinds[i][0], true),
                            keep(string_format("%s\n", kinds[i][1])));
    assert_string_equal(
        shell_ok(formats, corpus_folder(), "{perf-script,bpftrace,dtrace}/*.expected.*", false),
        "folded\n");
}

/* Folded stacks, summed and sorted, after the sed script `tidy`. */
static const char *stacks(const char *command, const char *tidy) {
    const char *script = scratch_file("tidy.sed", span_of(tidy));
    const char *text = shell_ok(
        "cd '%s' && { %s; } | sed -E -f %s | awk '{ n = $NF; sub(/ [0-9]+$/, \"\"); sum[$0] += n } "
        "END { for (stack in sum) print stack, sum[stack] }' | sort",
        corpus_folder(), command, script);
    assert_true(*text);
    return text;
}

/* stackcollapse-perf.pl drops a last sample that no blank line follows. */
#define WITHOUT_LAST_SAMPLE "tac | sed '1,/^$/d' | tac"

TEST(perf_script_agrees_with_stackcollapse) {
    static const char *const files[][3] = {
        {"flamegraph-cycles-instructions", "cat", "instructions"},
        {"flamegraph-iperf-pid-tid", WITHOUT_LAST_SAMPLE, "samples"},
        {"flamegraph-java", WITHOUT_LAST_SAMPLE, "samples"},
        {"flamegraph-node-js", "cat", "samples"},
        {"inferno-go-stacks", "cat", "cpu-clock"},
        {"inferno-single-line-stacks", "cat", "samples"}};
    /* The collapsers add the command and marks, and cut arguments, quotes and Java's class marks.
     */
    static const char theirs[] = "s/^[^;]*;//; s/_\\[[kj]\\]//g; s/\\[unknown\\]/<unknown>/g; "
                                 "s/\\[\\[([a-z]*)\\]\\]/[\\1]/g; s/(^|;)L([a-z]+\\/)/\\1\\2/g";
    static const char ours[] = "s/_\\[[kj]\\]//g; s/\\[\\[([a-z]*)\\]\\]/[\\1]/g; "
                               "s/(^|;)L([a-z]+\\/)/\\1\\2/g; s/[\"']//g;"
                               "s/([^.])\\([^;]*(;| [0-9]+$)/\\1\\2/g";
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(
            stacks(keep(string_format("cat perf-script/%s.txt | %s | profview convert --to folded "
                                      "--no-symbolize --raw-names --type %s",
                                      files[i][0], files[i][1], files[i][2])),
                   ours),
            stacks(keep(string_format("cat perf-script/%s.expected.txt", files[i][0])), theirs));
}

TEST(tracers_agree_with_their_collapsers) {
    assert_string_equal(
        stacks("profview convert --to folded dtrace/illumos-kernel.txt", "s/_\\[k\\]//g"),
        stacks("cat dtrace/illumos-kernel.expected.txt", "s/([a-z]+)`0x[0-9a-f]+/[\\1]/g"));
    /* The collapser cuts names at their type arguments. */
    static const char before_types[] =
        "s/_\\{\\{closure/{{closure/g; s/([^`])<[^;]*(;| [0-9]+$)/\\1\\2/g";
    assert_string_equal(
        stacks("profview convert --to folded dtrace/stack-ustack.txt", before_types),
        stacks("cat dtrace/stack-ustack.expected.txt", before_types));
    /* The collapser loses the empty stacks, and runs the first of them into the next stack. */
    assert_string_equal(stacks("profview convert --to folded bpftrace/kstack.trace",
                               "s/_\\[k\\]//g; /^\\[no stack\\]/d"),
                        stacks("cat bpftrace/kstack.expected.folded",
                               "s/(^|;) +/\\1/g; s/\\+[0-9]+//g; s/;@\\[//"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_profile_is_recognised_as_its_own_format),
        cmocka_unit_test(perf_script_agrees_with_stackcollapse),
        cmocka_unit_test(tracers_agree_with_their_collapsers),
    };
    const int status = suite_lacks_corpus();
    return status ? status : cmocka_run_group_tests(tests, NULL, NULL);
}
