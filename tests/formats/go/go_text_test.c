#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

static const struct profile *fixture(const char *name) {
    return text_profile(
        keep(span_copy(read_whole_file(keep(string_format("go-text/%s.txt", name))))));
}

/* The protobuf form spells out type arguments that the text leaves out. */
static void assert_agrees_with_pprof(const char *text, const char *profile, const char *type) {
    assert_string_equal(
        shell_ok("profview top --strict --format tsv --type %s go-text/%s.txt | grep '^main\\.' | "
                 "cut -f 1,3 | sort",
                 type, text),
        shell_ok("sed 's/go.shape.int/.../' go-text/%s.%s.tsv | sort", profile, type));
}

TEST(text_agrees_with_pprof_on_the_protobuf_form) {
    assert_agrees_with_pprof("heap", "heap", "inuse_space");
    assert_agrees_with_pprof("heap", "heap", "alloc_space");
    assert_agrees_with_pprof("goroutine", "goroutine", "goroutine");
    assert_agrees_with_pprof("dump", "goroutine", "goroutine");
    assert_agrees_with_pprof("block", "block", "contentions");
    assert_agrees_with_pprof("block", "block", "delay");
    assert_agrees_with_pprof("mutex", "mutex", "contentions");
    assert_agrees_with_pprof("mutex", "mutex", "delay");
}

TEST(comments_give_labels_lines_and_inlining) {
    const struct profile *profile = fixture("goroutine");
    assert_contains(text_samples(profile, "goroutine"),
                    "main.(*queue[...]).take tenant=a \"b\", é\t 3\n");
    assert_string_equal(profile_text(profile, text_leaf(profile, 0)->file), "./main.go");
    assert_int_equal(text_leaf(profile, 0)->line, 20);
    assert_contains(text_samples(fixture("heap"), "inuse_space"),
                    "main.cache;main.block[i] bytes=20480 ");
    assert_contains(text_samples(fixture("mutex"), "delay"), ";sync.(*Mutex).Unlock[i] ");
    assert_true(
        span_starts_with(span_of(text_samples(fixture("threadcreate"), "threadcreate")), " "));
    assert_string_equal(text_samples(text_profile("open files profile: total 1\n1 @ 0x11\n# "
                                                  "labels: {\"a\":\"\\u00e9\\x41\", \"b\":\"\"}\n"),
                                     "open files"),
                        "0x10 a=éA b= 1\n");
}

TEST(only_contentionz_is_scaled_by_its_period) {
#define ROWS "\ncycles/second=2000000000\nsampling period=5\n1000 3 @ 0x11\n"
    assert_string_equal(text_samples(text_profile("--- mutex:" ROWS), "delay"), "0x10 500\n");
    assert_string_equal(text_samples(text_profile("--- contentionz 1 ---" ROWS), "delay"),
                        "0x10 2500\n");
    assert_string_equal(text_samples(text_profile("--- contentionz 1 ---" ROWS), "contentions"),
                        "0x10 15\n");
}

TEST(missing_rows_are_noticed) {
    assert_contains(text_notes(text_profile("goroutine profile: total 9\n2 @ 0x11\n")),
                    "total of 9, but the rows add up to 2");
    assert_contains(text_notes(text_profile("goroutine profile: total 2\n2 @ 0x11\n1 @ zz\n")),
                    "line 3: \"1 @ zz\" is no row");
}

TEST(crashes_are_read_whole) {
    static const char *const crashes[] = {"panic", "quit"};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        assert_string_equal(
            shell_ok("profview top --strict --format json go-text/%s.txt | jq .total", crashes[i]),
            shell_ok("grep -c '^goroutine [1-9]' go-text/%s.txt", crashes[i]));
        assert_contains(text_samples(fixture(crashes[i]), "goroutine"),
                        "main.descend;[frames elided];main.descend");
    }
    assert_contains(text_notes(fixture("panic")), "panic: out of stock");
}

TEST(a_goroutines_status_becomes_labels) {
    const struct profile *profile = text_profile(
        "12:00 serving\n\ngoroutine 0 [idle]:\nruntime.futex()\n\ta.s:1 +0x1\n\n"
        "goroutine 7 gp=0x1 m=nil [chan receive (nil chan), 3 minutes, locked to thread "
        "labels:{\"k\": \"v]\"}]:\n"
        "main.(*T).wait(...)\n\tC:/My Code/a.go:12\nmain.run({0x1, 0x2}, 0x3?)\n\ta.go:20 "
        "+0x1d\n...additional frames elided...\n"
        "created by main.main in goroutine 1\n\ta.go:30 +0x2\n[originating from goroutine "
        "1]:\nmain.main(...)\n\ta.go:31 +0x2\n\n"
        "goroutine 8 [running]:\n\tgoroutine running on other thread; stack unavailable\n");
    assert_string_equal(
        text_samples(profile, "goroutine"),
        "[truncated];main.run;main.(*T).wait[i] created_by=main.main k=v] locked_to_thread=true "
        "state=chan receive (nil chan) waiting=180 1\n state=running 1\n");
    assert_string_equal(profile_text(profile, text_leaf(profile, 0)->file), "C:/My Code/a.go");
    assert_int_equal(profile->meta.skipped_lines, 1);
    assert_contains(shell("cat go-text/dump.txt go-text/dump.txt | profview top").err,
                    "several dumps are added");
}

/* As awk statements that print each line as a collector does. */
static const char *const collectors[] = {
    "printf \"2026-03-04T10:11:%02d.%09dZ %s\\n\", NR / 60, NR * 1731, $0",
    "print \"shop-1  | \" $0",
    "printf \"shop-1  | 2026-03-04T10:11:12.%09dZ %s\\n\", NR, $0",
    "printf \"[pod/shop-7d4/app] 2026-03-04T10:11:12.%dZ %s\\n\", NR, $0",
    "printf \"2026-03-04T10:11:12.%09d+01:00 stderr F %s\\n\", NR, $0",
    "gsub(/\\t/, \"#011\"); printf \"Mar  4 10:11:%02d web3 shop[812]: %s\\n\", NR / 60, $0",
    "gsub(/\\t/, \"        \"); if (NF) print \"2026-03-04T10:11:12+0000 web3 shop[812]: \" $0",
    "print NF ? \"> \" $0 : \">\""};

TEST(a_log_prefix_changes_nothing) {
    static const char *const files[] = {
        "go-text/dump.txt", "go-text/panic.txt", "go-text/quit.txt",  "go-text/goroutine.txt",
        "go-text/heap.txt", "perf/graph.txt",    "bpftrace/maps.txt", "gperftools/jemalloc.heap"};
    static const char report[] =
        "profview tree --strict --no-symbolize --granularity line --format tsv";
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *clean = shell_ok("%s %s", report, files[i]);
        for (size_t j = 0; j < COUNT_OF(collectors); j++)
            if (!strstr(files[i], "bpftrace") || !strstr(collectors[j], "        "))
                assert_string_equal(
                    shell_ok("awk '{ %s }' %s | %s -", collectors[j], files[i], report), clean);
    }
}

TEST(a_dump_may_have_a_prefix_of_any_shape) {
    static const char *const prefixers[] = {
        "s/^/shop-7d4 app /",         "s/^/10:11:12\\t/",
        "s/^/[  812.004] shop[7]: /", "s/^/test\\tRun\\t10:11:12.5 /",
        "1s,^,2026/03/04 10:11:12 ,", "1s,^,2026/03/04 10:11:12 ,; s/^/shop-1 | /"};
    for (size_t i = 0; i < COUNT_OF(prefixers); i++)
        assert_string_equal(
            text_top(keep(string_format("--strict <(sed '%s' go-text/dump.txt)", prefixers[i])),
                     "cum"),
            text_top("go-text/dump.txt", "cum"));
}

TEST(programs_that_share_a_log_stay_apart) {
    const struct profile *profile = text_profile("web-1 | goroutine 1 [running]:\n"
                                                 "db-1  | ready on port:5432 now\n"
                                                 "job-1 | goroutine 1 [sleep]:\n"
                                                 "web-1 | main.serve()\n"
                                                 "job-1 | main.main()\n"
                                                 "web-1 | dialling db:5432 again\n"
                                                 "web-1 | \tweb.go:7 +0x1\n"
                                                 "job-1 | \tjob.go:9 +0x1\n"
                                                 "job-1 |\n"
                                                 "web-1 | main.main()\n"
                                                 "web-1 | \tweb.go:3 +0x1\n");
    assert_string_equal(text_samples(profile, "goroutine"),
                        "main.main logged_by=job-1 state=sleep 1\n"
                        "main.main;main.serve logged_by=web-1 state=running 1\n");
    assert_int_equal(text_leaf(profile, 0)->line, 9);
    assert_int_equal(text_leaf(profile, 1)->line, 7);
    assert_int_equal(profile->meta.skipped_lines, 2);
    assert_contains(text_notes(profile), "the dumps of 2 programs");
    assert_false(profile->meta.is_damaged);
    assert_contains(
        text_refusal("web-1 | goroutine profile: total 2\njob-1 | ready\nweb-1 | 2 @ 0x11\n"),
        "a log of several programs");
}

TEST(saved_and_damaged_files) {
    static const char *const files[][2] = {{"go-text/heap.txt", "go-text"},
                                           {"go-text/goroutine.txt", "go-text"},
                                           {"go-text/block.txt", "go-text"},
                                           {"go-text/panic.txt", "go-traceback"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_reads_as_saved(files[i][0]);
        load_mutants(files[i][1], read_whole_file(files[i][0]), 300);
        assert_string_equal(shell_ok("expand %s | profview top --format tsv", files[i][0]),
                            shell_ok("profview top --format tsv %s", files[i][0]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_agrees_with_pprof_on_the_protobuf_form),
        cmocka_unit_test(comments_give_labels_lines_and_inlining),
        cmocka_unit_test(only_contentionz_is_scaled_by_its_period),
        cmocka_unit_test(missing_rows_are_noticed),
        cmocka_unit_test(crashes_are_read_whole),
        cmocka_unit_test(a_goroutines_status_becomes_labels),
        cmocka_unit_test(a_log_prefix_changes_nothing),
        cmocka_unit_test(a_dump_may_have_a_prefix_of_any_shape),
        cmocka_unit_test(programs_that_share_a_log_stay_apart),
        cmocka_unit_test(saved_and_damaged_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
