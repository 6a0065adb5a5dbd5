#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define STACK "\t            117a leaf+0x11 (/bin/app)\n\t            1200 main+0x7 (/bin/app)\n\n"

static const struct profile *with_header(const char *header) {
    return text_profile(keep(string_format("%s\n" STACK, header)));
}

static const struct profile *with_frames(const char *frames) {
    return text_profile(keep(string_format("app 7 1.000000: cycles:\n%s\n", frames)));
}

/* The rows that `perf report` gave for one event: column 2 is samples and 3 is periods. */
static const char *reported(const char *file, const char *event, int column) {
    return shell_ok(
        "awk -F '\\t' '$1 == \"%s\" { print $4 \"\\t\" $%d }' perf/%s.tsv | LC_ALL=C sort", event,
        column, file);
}

TEST(recordings_agree_with_perf_report) {
    assert_string_equal(text_top("perf/graph.txt", "flat"),
                        reported("graph.symbols", "cpu-clock", 3));
    assert_string_equal(text_top("--type samples perf/graph.txt", "flat"),
                        reported("graph.symbols", "cpu-clock", 2));
    assert_string_equal(text_top("perf/flat.txt", "flat"),
                        reported("flat.symbols", "cpu-clock", 3));
    assert_string_equal(text_top("--no-inlines perf/events.txt", "flat"),
                        reported("events.symbols", "cpu-clock", 3));
    assert_string_equal(
        text_top("--no-inlines --type cpu-clock_samples perf/events-srcline.txt", "flat"),
        reported("events.symbols", "cpu-clock", 2));
    assert_string_equal(
        shell_ok(
            "profview top --format json --type page-faults/period=20/ perf/events.txt | jq .total"),
        shell_ok("awk '/^page-faults/ { sum += $3 } END { print sum }' perf/events.symbols.tsv"));
    assert_string_equal(
        shell_ok(
            "profview labels --format tsv perf/graph.txt | sed -n 's/^comm\\t//p' | LC_ALL=C sort"),
        reported("graph.comms", "cpu-clock", 3));
}

/* Prints the chosen fields as perf does, and the labels that they should become. */
static void print_fields(unsigned fields, const char *comm, bool is_flat, struct buffer *line,
                         struct buffer *labels) {
    buffer_printf(line, "%*s ", is_flat ? 16 : 0, comm);
    buffer_add_text(line, fields & 1 ? "  812/815   " : "  815 ");
    buffer_add_text(line, fields & 2 ? "[003] " : "");
    buffer_add_text(line, fields & 4 ? " 3047.622947: " : "");
    buffer_add_text(line, fields & 8 ? "    250000 " : "");
    buffer_add_text(line, fields & 16 ? "cycles: " : "");
    buffer_printf(labels, " comm=%s%s%s tid=815 %d\n", comm, fields & 2 ? " cpu=3" : "",
                  fields & 1 ? " pid=812" : "", fields & 8 ? 250000 : 1);
}

TEST(any_command_reads_with_any_fields) {
    static const char *const comms[] = {"java",
                                        "V8 WorkerThread",
                                        "[ET_NET 0]",
                                        "GC Thread 1",
                                        "pool 1: io 22",
                                        "dd",
                                        "cc1",
                                        "1234",
                                        "tmux: server",
                                        "kworker/0:1",
                                        ":815",
                                        "a (b)",
                                        "x [002]",
                                        "v 1.5: y",
                                        "#1",
                                        "é"};
    for (size_t i = 0; i < COUNT_OF(comms) * 2; i++) {
        for (unsigned fields = 0; fields < 32; fields++) {
            const bool is_flat = i % 2;
            struct buffer text = {0};
            struct buffer expected = {0};
            if (comms[i / 2][0] == '#' && !(fields & 20))
                continue; /* nothing tells it from a comment */
            buffer_add_text(&expected, is_flat ? "leaf" : "main;leaf");
            print_fields(fields, comms[i / 2], is_flat, &text, &expected);
            buffer_add_text(&text,
                            is_flat ? "           401176 leaf+0x11 (/bin/app)\n" : "\n" STACK);
            const struct profile *profile = text_profile(keep(buffer_detach(&text)));
            assert_string_equal(text_samples(profile, fields & 16 ? "cycles" : "events"),
                                keep(buffer_detach(&expected)));
            assert_int_equal(samples_time(&profile->samples, 0),
                             fields & 4 ? 3047622947000 : NO_TIME);
        }
    }
}

TEST(rarer_fields_are_understood) {
    static const char *const cases[][2] = {
        {"app 7 U      3.000000001:  5 cycles: ", "main;leaf comm=app tid=7 1\n"},
        {"app 7 [001] K  2026-01-02 03:04:05.000006 3.000000: cycles:",
         "main;leaf comm=app cpu=1 tid=7 1\n"},
        {":-1    -1/-1    [000] 3.000000: cycles:", "main;leaf comm=:-1 cpu=0 pid=-1 tid=-1 1\n"},
        {"Web Content\t25122 [007] 115539.936601:\t\t1000000 task-clock:u:",
         "main;leaf comm=Web Content cpu=7 event=task-clock:u tid=25122 1\n"},
        {"app 7 3.000000: 1 page-faults:     559435605030 table+0x0 (/bin/app)",
         "main;leaf comm=app tid=7 1\n"},
        {"java 19983 cycles:", "main;leaf comm=java tid=19983 1\n"},
        {"app ", "main;leaf comm=app 1\n"},
        {"cycles: ", "main;leaf 1\n"},
        {"", "main;leaf 1\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(text_samples(with_header(cases[i][0]), "samples"), cases[i][1]);
}

TEST(the_command_may_be_left_out) {
    assert_string_equal(text_samples(with_header("   5025125 "), "events"), "main;leaf 5025125\n");
    assert_string_equal(text_samples(with_header("18128 "), "events"), "main;leaf tid=18128 1\n");
    assert_string_equal(text_samples(text_profile("   5025125      561878dbf18e hash\n"), "events"),
                        "hash 5025125\n");
    assert_string_equal(text_samples(text_profile("     561878dbf18e hash\n"), "events"),
                        "hash 1\n");
}

TEST(modifiers_are_no_part_of_an_event) {
    static const char *const cases[][3] = {
        {"cycles:ppp", "cycles", "count"},
        {"cpu-clock:uhH", "cpu-clock", "nanoseconds"},
        {"cpu_core/cycles/P", "cycles", "count"},
        {"cpu_atom/cycles:Pu/", "cycles", "count"},
        {"cpu_lowpower/branch-misses/:u", "branch-misses", "count"},
        {"armv8_cortex_a53/cycles/", "cycles", "count"},
        {"apple_icestorm_pmu/cycles/P", "cycles", "count"},
        {"cpu/mem-loads,ldlat=30/P", "mem-loads/ldlat=30/", "count"},
        {"cpu_core/event=0x3c,umask=0/k", "event=0x3c,umask=0", "count"},
        {"cpu-clock/period=9/", "cpu-clock/period=9/", "nanoseconds"},
        {"uncore_imc_1/cas_count_read/", "uncore_imc_1/cas_count_read/", "count"},
        {"sched:sched_switch", "sched:sched_switch", "count"},
        {"probe_app:push", "probe_app:push", "count"},
        {"r003c", "r003c", "count"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct profile *profile =
            with_header(keep(string_format("app 7 1.000000: 9 %s:", cases[i][0])));
        const struct sample_type *type = &profile->types.items[profile_default_type(profile)];
        assert_string_equal(profile_text(profile, type->name), cases[i][1]);
        assert_string_equal(profile_text(profile, type->unit), cases[i][2]);
        assert_int_equal(type->counted_by, profile_find_type(profile, "samples"));
    }
}

TEST(events_are_never_added_together) {
    const struct profile *profile =
        text_profile("a 1 1.000000: 3 cache-misses:\n" STACK "a 1 1.500000: 100 cycles:\n" STACK
                     "a 1 3.000000: 40 instructions:\n" STACK);
    assert_string_equal(text_samples(profile, "cache-misses"), "main;leaf comm=a tid=1 3\n");
    assert_string_equal(text_samples(profile, "cycles"), "main;leaf comm=a tid=1 100\n");
    assert_string_equal(text_samples(profile, "instructions_samples"),
                        "main;leaf comm=a tid=1 1\n");
    assert_int_equal(profile_find_type(profile, "samples"), NO_TYPE);
    assert_string_equal(profile_text(profile, profile->meta.default_type), "cycles");
    assert_int_equal(profile->meta.duration_ns, 2000000000);
    assert_contains(text_notes(text_profile("a 1 1.000000: 3 cycles:u:\n" STACK
                                            "a 1 2.000000: 3 cycles:k:\n" STACK)),
                    "cycles:u and cycles:k are added");
    assert_contains(text_refusal("a 1 1.000000: 3 cycles:\n" STACK "a 1 2.000000: cycles:\n" STACK),
                    "line 5: some samples");
    assert_contains(text_refusal("a 1 1.000000: 99999999999999999999 cycles:\n" STACK),
                    "line 1: overflow");
}

#define ON_ATOM "a 1 1.000000: 40 cpu_atom/cycles/P:\n" STACK
#define ON_CORE "a 1 2.000000: 200 cpu_core/cycles/P:\n" STACK

TEST(kinds_of_core_are_one_event) {
    const char *hybrid = scratch_file(
        "hybrid", SPAN(ON_ATOM ON_CORE "a 1 3.000000: 7 cpu_core/instructions/P:\n" STACK));
    static const char *const totals[][2] = {{"", "240"},
                                            {"--type cycles_samples", "2"},
                                            {"--type instructions", "7"},
                                            {"--where pmu=cpu_atom", "40"},
                                            {"--type cpu_atom/cycles/", "40"},
                                            {"--type cpu_core/cycles/", "200"},
                                            {"--type cpu_core/cycles/_samples", "1"}};
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        assert_string_equal(text_top(keep(string_format("%s %s", totals[i][0], hybrid)), "flat"),
                            keep(string_format("leaf\t%s\n", totals[i][1])));
    assert_string_equal(shell("profview top %s", hybrid).err, "");
    assert_string_equal(text_samples(text_profile(ON_ATOM ON_CORE), "samples"),
                        "main;leaf comm=a event=cpu_atom/cycles/P pmu=cpu_atom tid=1 1\n"
                        "main;leaf comm=a event=cpu_core/cycles/P pmu=cpu_core tid=1 1\n");
    assert_contains(
        text_notes(text_profile(ON_ATOM ON_CORE "a 1 3.000000: 5 cpu_core/cycles/u:\n" STACK)),
        "cpu_core/cycles/P and cpu_core/cycles/u are added");
}

TEST(a_hybrid_run_pairs_with_any_other) {
    const char *hybrid = scratch_file("hybrid", SPAN(ON_ATOM ON_CORE));
    static const char *const others[] = {"cpu_core/cycles/P", "cpu_atom/cycles:u/", "cycles:ppp",
                                         "cpu_core/cpu-cycles/P"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *other = scratch_file(
            "other", span_of(keep(string_format("a 1 1.000000: 250 %s:\n" STACK, others[i]))));
        assert_string_equal(
            shell_ok("profview diff --format json %s %s | jq -c '[.base_total, .new_total]'",
                     hybrid, other),
            "[240,250]\n");
        assert_string_equal(text_top(keep(string_format("%s %s", other, hybrid)), "flat"),
                            "leaf\t490\n");
    }
}

TEST(odd_symbols_and_binaries_keep_their_names) {
    static const char *const cases[][3] = {
        {"f(int, char (*)[3]) const+0x1c (/a/b.so)", "f(int, char (*)[3]) const", "/a/b.so"},
        {"(anonymous namespace)::f (/opt/My App (x86)/a (deleted))", "(anonymous namespace)::f",
         "/opt/My App (x86)/a (deleted)"},
        {"operator+ (/a/smile:))", "operator+", "/a/smile:)"},
        {"A::operator()(int)", "A::operator()(int)", ""},
        {"f+0x1 (/lib/libc.so.6+0x2724a)", "f", "/lib/libc.so.6"},
        {"RegExp:(a|b+1 (/tmp/perf-7.map)", "RegExp:(a|b+1", "/tmp/perf-7.map"},
        {"Lorg/A;.run (/tmp/perf-7.map)", "Lorg/A;.run", "/tmp/perf-7.map"},
        {"\xff\xfe (/a)", "\xff\xfe", "/a"},
        {"[unknown] (/a/b.so)", "", "/a/b.so"},
        {"[unknown] ([unknown])", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        const struct profile *profile = with_frames(
            keep(string_format(i % 2 ? "\t    beef %s" : "        beef\t%s", cases[i / 2][0])));
        assert_string_equal(profile_text(profile, text_leaf(profile, 0)->name), cases[i / 2][1]);
        assert_string_equal(text_binary(profile, text_leaf(profile, 0)), cases[i / 2][2]);
        assert_int_equal(text_leaf(profile, 0)->address, 0xbeef);
    }
}

TEST(kernel_jit_and_inlined_frames_are_marked) {
    const struct profile *profile = with_frames(
        "\tffffffffc0001000 a ([ext4])\n\t1 b (/lib/modules/6/x.ko.zst)\n\t2 c (inlined)\n"
        "\t2 d (/boot/vmlinux)\n\t3 e ([vdso])\n\t4 f (/tmp/perf-9.map)\n\t5 g (/j/jitted-9-1.so)\n"
        "\t6 alias (inlined)\n\tffffffffffffffff [unknown] ([unknown])");
    assert_string_equal(
        text_samples(profile, "samples"),
        "0xffffffffffffffff;alias;g[j];f[j];e;d[k];c[k][i];b[k];a[k] comm=app tid=7 1\n");
    profile = with_frames(
        "\t2 mix\n  /src/work.c:11 (inlined)\n\t2 hash (/bin/app)\n  app[2]\n insn: 48 89");
    assert_string_equal(text_samples(profile, "samples"), "hash;mix[i] comm=app tid=7 1\n");
    assert_string_equal(profile_text(profile, text_leaf(profile, 0)->file), "/src/work.c");
    assert_int_equal(text_leaf(profile, 0)->line, 11);
    assert_string_equal(text_binary(profile, text_leaf(profile, 0)), "/bin/app");
    assert_int_equal(profile->meta.skipped_lines, 0);
}

TEST(samples_without_call_graphs_have_one_frame) {
    const struct profile *profile =
        text_profile("              dd     7 1.000000: 1 faults:     560db7565030 data+0x0 "
                     "(/bin/dd) ffffffff8187cfb8 load+0x2 ([kernel.kallsyms])\n"
                     "              dd     7 2.000000: 1 faults:      561878dbf18e hash+0x25 "
                     "(/bin/dd) insn: 48 83 c2 01\n"
                     "  work.c:10\n"
                     "              dd     7 3.000000: 1 faults:      561878dbf18e from (/bin/dd) "
                     "=>     561878dbf200 to (/bin/dd)\n");
    assert_string_equal(text_samples(profile, "faults"),
                        "load[k] comm=dd tid=7 1\nhash comm=dd tid=7 1\nfrom comm=dd tid=7 1\n");
    assert_int_equal(text_leaf(profile, 1)->line, 10);
    assert_contains(text_notes(profile), "perf record -g");
}

TEST(tracepoints_are_counted_by_event) {
    const struct profile *profile = text_profile(
        "            work 9 [001]  3.355494: sched:sched_switch: prev_comm=a 1: b prev_pid=9 ==> "
        "next_comm=work\n"
        "            work 9 [001]  3.355495: raw_syscalls:sys_enter: NR 0 (3, 7ffd, 0)\n"
        "            work 9 [001]  3.355496: raw_syscalls:sys_enter: add ffff888012345678 len 5\n"
        "            work 9 [001]  3.355497: bpf_trace:bpf_trace_printk: 1048576 bytes\n");
    assert_string_equal(text_samples(profile, "bpf_trace:bpf_trace_printk"),
                        " comm=work cpu=1 tid=9 1\n");
    assert_string_equal(text_samples(profile, "sched:sched_switch"), " comm=work cpu=1 tid=9 1\n");
    assert_string_equal(text_samples(profile, "raw_syscalls:sys_enter"),
                        " comm=work cpu=1 tid=9 1\n comm=work cpu=1 tid=9 1\n");
    assert_int_equal(profile->meta.skipped_lines, 0);
}

TEST(headers_and_other_records_are_no_samples) {
    const struct profile *profile = text_profile(
        "# ========\n# captured on : today\n# cmdline : perf record -c 1 a 1.000000: b:\n#\n"
        "app 7 1.000000: PERF_RECORD_COMM exec: app:7/7\napp 7 1.000000: "
        "PERF_RECORD_FORK(7:8):(7:7)\n"
        "app 7 1.000000: PERF_RECORD_LOST lost 12\nPERF_RECORD_FINISHED_ROUND\n"
        "app 7 2.000000: cycles:\n" STACK "Warning:\nProcessed 9 events and lost 1 chunks!\n");
    assert_string_equal(text_samples(profile, "samples"), "main;leaf comm=app tid=7 1\n");
    assert_contains(text_notes(profile), "captured on : today\n");
    assert_contains(text_notes(profile), "lost 12 records");
    assert_contains(text_notes(profile), "skipped 2 lines: line 13: \"Warning:\"");
}

TEST(a_command_line_may_hold_line_ends) {
    const struct profile *profile =
        text_profile("# ========\n# captured on : today\n# cmdline : perf record sh -c cd\n\n\tdd "
                     "if=a\nmake\n#\napp 7 2.000000: cycles:\n" STACK);
    assert_string_equal(text_samples(profile, "samples"), "main;leaf comm=app tid=7 1\n");
    assert_int_equal(profile->meta.skipped_lines, 0);
}

TEST(only_whole_samples_count) {
    assert_int_equal(text_profile("a 1 1.000000: cycles:\n\t1 f (/a)")->samples.count, 1);
    const struct profile *profile = text_profile("\t9 tail (/a)\n\na 1 1.000000: cycles:\n" STACK
                                                 "a 1 2.000000: cycles:\n\t1 f (/a)\n\t2 ma");
    assert_string_equal(text_samples(profile, "samples"), "main;leaf comm=a tid=1 1\n");
    assert_true(profile->meta.is_damaged);
    assert_int_equal(profile->meta.skipped_lines, 1);
    assert_contains(text_notes(profile),
                    "line 9: the input looks cut short: it ends inside a sample");
}

TEST(a_cut_between_lines_shows_in_the_stack) {
    static const char *const cases[][2] = {
        {"", "the last sample has no frames"},
        {"\t117a leaf (/bin/app)\n", "stops before its outermost frames"},
        {"\t117a leaf (/bin/app)\n\t1200 main (/bin/app)\n  work.c:1", "no line end"},
        {"\t117a leaf (/bin/app)\n\t1200 main (/bin/app)\n", NULL},
        {"\t1300 _fini (/bin/app)\n", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct profile *profile = text_profile(keep(string_format(
            "a 1 1.000000: 3 cycles:\n" STACK "a 1 2.000000: 3 cycles:\n%s", cases[i][0])));
        assert_int_equal(profile->meta.is_damaged, cases[i][1] != NULL);
        assert_contains(text_notes(profile), cases[i][1] ? cases[i][1] : "");
    }
}

TEST(text_that_lost_its_spacing_reads_the_same) {
    static const char *const files[] = {"perf/graph.txt", "perf/flat.txt", "perf/events.txt",
                                        "perf/events-srcline.txt"};
    static const char *const changes[] = {"s/^\\s+//", "s/\\s+/ /g", "s/\\s+/ /g; s/^ | $//g",
                                          "s/^\\s+//; /^$/d"};
    static const char report[] = "profview tree --strict --no-symbolize --granularity line -";
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *clean = shell_ok("%s <%s", report, files[i]);
        for (size_t j = 0; j < COUNT_OF(changes); j++)
            assert_string_equal(shell_ok("sed -E '%s' %s | %s", changes[j], files[i], report),
                                clean);
    }
    assert_string_equal(
        text_samples(text_profile("dd 7 1.000000: 3 cycles:\n7d4 add\n1a00 Builtin: f\n\n"
                                  "dd 7 2.000000: 4 cycles:\n7d4 add\n\n"),
                     "samples"),
        "Builtin: f;add comm=dd tid=7 1\nadd comm=dd tid=7 1\n");
    assert_string_equal(text_samples(text_profile("\n   117a leaf (/a)\n   1200 main (/a)\n\n\n"
                                                  "   117a leaf (/a)\n\n"),
                                     "samples"),
                        "main;leaf 1\nleaf 1\n");
}

TEST(frames_need_no_addresses) {
    const struct profile *profile =
        with_frames("\tadd (/bin/app)\n\tleaf+0x1c (/bin/app)\n\tmain\n");
    assert_string_equal(text_samples(profile, "samples"), "main;leaf;add comm=app tid=7 1\n");
    assert_int_equal(profile->meta.skipped_lines, 0);
}

TEST(without_ip_the_advice_names_it) {
    static const char *const counted[] = {"            work 17333   589.542018: cpu-clock: \n",
                                          "            work 17333   589.542018:    5025125 \n",
                                          "            work 17333    5025125 cpu-clock: \n",
                                          "  589.542018:    5025125 \n"};
    static const char *const refused[] = {"            work 17333 \n",
                                          "   pool 1: io 22    5025125 \n",
                                          "            work 17333/17333 [001] \n",
                                          "17333    5025125 \n",
                                          "   5025125 cpu-clock: \n",
                                          "   5025125 \n"};
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        const struct profile *profile =
            text_profile(keep(string_format("%s%s", counted[i], counted[i])));
        assert_int_equal(profile->types.items[0].total, 2);
        assert_contains(text_notes(profile), "-F +ip");
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_contains(text_refusal(keep(string_format("%s%s", refused[i], refused[i]))),
                        "-F +ip");
}

TEST(other_text_is_not_taken_for_perf) {
    assert_contains(text_refusal("{\"app 1 1.000000: cycles:\": [\n  12 ,\n  13 ]}\n"), "JSON");
    assert_contains(text_refusal("server 12 error: disk full\nserver 13 error: disk full\n"),
                    "not a known profile");
    assert_contains(text_refusal("[ 3047.622947] usb 1-1: new device\n"), "not a known profile");
    assert_string_equal(shell_ok("printf 'app 1 cycles: 5\\n  add 3\\n  face;b 4\\n' | profview "
                                 "info --format json | jq -r .format"),
                        "folded\n");
}

TEST(a_long_stream_is_counted_exactly) {
    assert_string_equal(
        shell_ok("head -n 2500000 <(yes 'app 7 cycles:\n" STACK
                 "') | profview top --format json | jq -c '[.total, .rows[0].flat]'"),
        "[500000,500000]\n");
}

TEST(saved_and_damaged_files) {
    static const char *const files[] = {"perf/graph.txt", "perf/flat.txt",
                                        "perf/events-srcline.txt"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_reads_as_saved(files[i]);
        load_mutants("perf-script", read_whole_file(files[i]), 300);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recordings_agree_with_perf_report),
        cmocka_unit_test(any_command_reads_with_any_fields),
        cmocka_unit_test(rarer_fields_are_understood),
        cmocka_unit_test(the_command_may_be_left_out),
        cmocka_unit_test(modifiers_are_no_part_of_an_event),
        cmocka_unit_test(events_are_never_added_together),
        cmocka_unit_test(kinds_of_core_are_one_event),
        cmocka_unit_test(a_hybrid_run_pairs_with_any_other),
        cmocka_unit_test(odd_symbols_and_binaries_keep_their_names),
        cmocka_unit_test(kernel_jit_and_inlined_frames_are_marked),
        cmocka_unit_test(samples_without_call_graphs_have_one_frame),
        cmocka_unit_test(tracepoints_are_counted_by_event),
        cmocka_unit_test(headers_and_other_records_are_no_samples),
        cmocka_unit_test(a_command_line_may_hold_line_ends),
        cmocka_unit_test(only_whole_samples_count),
        cmocka_unit_test(a_cut_between_lines_shows_in_the_stack),
        cmocka_unit_test(text_that_lost_its_spacing_reads_the_same),
        cmocka_unit_test(frames_need_no_addresses),
        cmocka_unit_test(without_ip_the_advice_names_it),
        cmocka_unit_test(other_text_is_not_taken_for_perf),
        cmocka_unit_test(a_long_stream_is_counted_exactly),
        cmocka_unit_test(saved_and_damaged_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
