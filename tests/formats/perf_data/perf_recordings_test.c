/* Recordings of perf 6.1, held to what perf script printed for each. */
#include "formats/registry.h"
#include "tests/support/screen.h"

#include <fcntl.h>
#include <unistd.h>

/* What does not depend on the binaries, which are gone. */
static const char *summary_of(const char *input, const char *type) {
    return shell_ok(
        "see() { profview $1 --no-symbolize --type '%s' --format $2 %s; }; see labels tsv; "
        "see top json | jq .total; see info json | "
        "jq -c '[.types[] | select(.name != \"offcpu-time\")], .period, .duration_ns'",
        type, input);
}

static void assert_as_perf_script(const char *name, const char *type) {
    assert_string_equal(summary_of(keep(string_format("perf_data/%s.data", name)), type),
                        summary_of(keep(string_format("perf_data/%s.txt.gz", name)), type));
}

TEST(types_labels_and_totals_are_those_of_perf_script) {
    static const char *const plain[] = {"graph", "packed", "piped", "threads", "dwarf"};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_as_perf_script(plain[i], "cpu-clock");
    assert_as_perf_script("events", "cpu-clock/call-graph=fp/");
    assert_as_perf_script("events", "page-faults/period=9/_samples");
    assert_as_perf_script("group", "cpu-clock");
    assert_as_perf_script("group", "page-faults");
    assert_as_perf_script("switches", "context-switches/period=1/");
}

TEST(stacks_pass_through_the_binaries_that_perf_script_names) {
    static const char *const names[] = {"graph", "packed", "piped", "threads"};
    const char *totals = "profview top --no-symbolize --granularity binary --format tsv -n 0";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(
            shell_ok("%s perf_data/%s.data | cut -f1-3 | sed 's/]_text/]/'", totals, names[i]),
            shell_ok("%s perf_data/%s.txt.gz | cut -f1-3", totals, names[i]));
}

TEST(time_off_the_cpu_is_that_between_the_switches) {
    assert_string_equal(
        shell_ok(
            "profview top --type offcpu-time --format json perf_data/switches.data | jq .total"),
        shell_ok("gzip -dc perf_data/switches.txt.gz | tr -d .: | awk '/SWITCH OUT/ { out = $3 } "
                 "/SWITCH IN/ { sum += $3 - out } END { printf \"%%.0f\\n\", sum }'"));
}

TEST(compression_and_pipes_around_a_recording_change_nothing) {
    static const char *const names[] = {"graph", "packed", "piped"};
    static const char *const wrappers[] = {"cat", "gzip", "zstd", "lz4"};
    const char *top = "profview top --format tsv -n 0";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *expected = shell_ok("%s --threads 1 perf_data/%s.data", top, names[i]);
        for (size_t j = 0; j < COUNT_OF(wrappers); j++)
            assert_string_equal(shell_ok("%s <perf_data/%s.data | %s", wrappers[j], names[i], top),
                                expected);
    }
}

TEST(a_folder_is_one_recording) {
    const char *total = shell_ok("profview top --format json perf_data/threads.txt.gz | jq .total");
    assert_string_equal(
        shell_ok("profview top --format json perf_data/threads.data/data | jq .total"), total);
    assert_refused(shell("profview top <perf_data/threads.data/data"), "give the folder");
    assert_contains(shell("cp -R perf_data/threads.data $SCRATCH/cut && truncate -s -3 "
                          "$SCRATCH/cut/data.1 && profview top $SCRATCH/cut")
                        .err,
                    "data.1, byte ");
}

TEST(with_no_input_perf_data_is_opened) {
    shell_ok("mkdir $SCRATCH/here && cp perf_data/graph.data $SCRATCH/here/perf.data");
    assert_contains(shell_ok("cd $SCRATCH/here && profview top </dev/null"),
                    "perf.data   cpu-clock");
    assert_contains(shell_ok("cd $SCRATCH/here && echo 'a;b 7' | profview top"), "standard input");
    assert_refused(shell("cd $SCRATCH && profview top </dev/null"), "no profile given");
}

static struct builder *read_bytes(struct span bytes, struct error *error) {
    return registry_read(memory_stream_new(bytes), &(struct read_options){.format = "perf.data"},
                         &(struct load_monitor){0}, error);
}

TEST(no_cut_of_a_file_goes_unnoticed) {
    static const char *const paths[] = {"perf_data/graph.data", "perf_data/packed.data"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct span whole = read_whole_file(paths[i]);
        size_t samples = 0;
        for (size_t length = 0; length <= whole.length;
             length += whole.length - length > 7 ? 7 : 1) {
            struct error error = {""};
            struct builder *builder = read_bytes(span_head(whole, length), &error);
            assert_true(builder || (!samples && error.text[0]));
            if (!builder)
                continue;
            assert_int_equal(builder_metadata(builder)->is_damaged, length < whole.length);
            assert_true(builder_profile(builder)->samples.count >= samples);
            samples = builder_profile(builder)->samples.count;
            builder_free(builder);
        }
        assert_true(samples > 10);
    }
}

/* Until perf ends, the header gives the records no size, and nothing follows them. */
TEST(a_killed_recording_gives_its_samples) {
    const struct outcome outcome =
        shell("read -r start size < <(od -An -tu8 -j40 -N16 perf_data/graph.data); "
              "{ head -c 48 perf_data/graph.data; head -c 8 /dev/zero; head -c $((start + size)) "
              "perf_data/graph.data | tail -c +57; } >$SCRATCH/killed; "
              "profview top --type cpu-clock --format json $SCRATCH/killed | jq .total");
    assert_contains(outcome.err, "perf was killed");
    assert_string_equal(outcome.out,
                        shell_ok("profview top --format json perf_data/graph.txt.gz | jq .total"));
}

TEST(a_pipe_is_shown_with_names_while_it_is_open) {
    if (shell("cd $SCRATCH && gcc -O1 -pthread '" SOURCE_DIR
              "/tests/producers/perf/work.c' -o work "
              "&& perf record -q -g -e cpu-clock:u -F 199 -o - ./work >live.data && mkfifo pipe")
            .status)
        skip_for_lack_of("perf, and the right to record");
    const struct span bytes = read_whole_file(scratch_path("live.data"));
    const int fd = open(scratch_path("pipe"), O_RDWR | O_CLOEXEC);
    screen_start("$SCRATCH/pipe");
    assert_int_equal(write(fd, bytes.data, bytes.length), bytes.length);
    screen_wait_for("hash");
    assert_contains(screen_text(), "● live");
    close(fd);
    screen_wait_for_no("● live");
    assert_contains(screen_text(), "hash");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_labels_and_totals_are_those_of_perf_script),
        cmocka_unit_test(stacks_pass_through_the_binaries_that_perf_script_names),
        cmocka_unit_test(time_off_the_cpu_is_that_between_the_switches),
        cmocka_unit_test(compression_and_pipes_around_a_recording_change_nothing),
        cmocka_unit_test(a_folder_is_one_recording),
        cmocka_unit_test(with_no_input_perf_data_is_opened),
        cmocka_unit_test(no_cut_of_a_file_goes_unnoticed),
        cmocka_unit_test(a_killed_recording_gives_its_samples),
        cmocka_unit_test(a_pipe_is_shown_with_names_while_it_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
