#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#include <stdio.h>

/* Rewrites pprof's raw dump of a profile as rows of "address [binary]", flat and cum, for value
 * column `column`. */
static const char rows_of_dump[] =
    "/^(Samples|Locations|Mappings)/ { part = substr($1, 1, 1); next }"
    "part == \"S\" && /^[ 0-9]+:/ { split($0, halves, \":\"); split(halves[1], values, \" \");"
    "  value[++n] = values[column]; stack[n] = halves[2] }"
    "part == \"L\" { address[$1 + 0] = substr($2, 3); mapping[$1 + 0] = substr($3, 3) }"
    "part == \"M\" { sub(/.*\\//, \"\", $3); binary[$1 + 0] = $3 }"
    "END { for (i = 1; i <= n; i++) { depth = split(stack[i], ids, \" \"); flat[ids[1]] += "
    "value[i];"
    "    for (j = 1; j <= depth; j++) if (seen[ids[j]] != i) { seen[ids[j]] = i; cum[ids[j]] += "
    "value[i] } }"
    "  for (id in cum) if (cum[id]) { name = binary[mapping[id]];"
    "    printf \"%s %s\\t%.0f\\t%.0f\\n\", address[id], name ? \"[\" name \"]\" : \"<unknown>\", "
    "flat[id], cum[id] } }";

static void assert_agrees_with_dump(const char *profile, const char *dump, int types) {
    const char *program = scratch_file("rows.awk", span_of(rows_of_dump));
    for (int type = 0; type < types; type++) {
        const char *expected =
            shell_ok("awk -v column=%d -f %s %s | sort", type + 1, program, dump);
        assert_true(*expected);
        assert_string_equal(
            shell_ok("profview top --strict --no-symbolize --granularity address --format tsv "
                     "--type %d %s | sed '1d; s/^0x//; s/^0*//' | cut -f 1-3 | sort",
                     type, profile),
            expected);
    }
}

TEST(recordings_agree_with_pprof) {
    assert_agrees_with_dump("gperftools/cpu.prof", "gperftools/cpu.prof.raw", 2);
    assert_agrees_with_dump("gperftools/tcmalloc.heap", "gperftools/tcmalloc.heap.raw", 4);
}

TEST(the_corpus_agrees_with_its_dumps) {
    static const struct {
        const char *name, *suffix;
        int types;
    } files[] = {{"gperftools-cpu", "cpu", 2},
                 {"tcmalloc-heap", "heap", 2},
                 {"tcmalloc-growth", "growth", 2},
                 {"go-heap-text", "heap", 4}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_agrees_with_dump(
            keep(string_format("'%s/legacy/%s.%s'", corpus_folder(), files[i].name,
                               files[i].suffix)),
            keep(string_format("'%s/legacy/%s.expected.string'", corpus_folder(), files[i].name)),
            files[i].types);
    /* The parser that made this dump loses the last stack. */
    shell_ok("tac '%s/legacy/jemalloc-heap-v2.heap' | sed '/^MAPPED/,/^@/{/^MAPPED/!d}' | tac "
             ">$SCRATCH/jemalloc.heap",
             corpus_folder());
    assert_agrees_with_dump(
        "$SCRATCH/jemalloc.heap",
        keep(string_format("'%s/legacy/jemalloc-heap-v2.expected.string'", corpus_folder())), 2);
}

TEST(jemalloc_agrees_with_jeprof) {
    assert_string_equal(shell_ok("profview info --format json gperftools/jemalloc.heap | jq -r "
                                 "'.types[] | \"\\(.name)\\t\\(.total)\"' | sort"),
                        shell_ok("sort gperftools/jemalloc.totals.tsv"));
    assert_lacks(text_top("gperftools/jemalloc.heap", "cum"), "libjemalloc");
}

TEST(jemalloc_threads_are_labels) {
    const struct profile *profile = text_profile(
        "heap_v2/1\n  t*: 6: 60 [0: 0]\n  t3: 1: 10 [0: 0] io pool\n"
        "@ 0x11 0x21\n  t*: 4: 40 [0: 0]\n  t3: 1: 10 [0: 0]\n@ 0x31\n  t*: 2: 20 [0: 0]\n");
    assert_string_equal(text_samples(profile, "space"),
                        "0x20;0x10 bytes=10 thread=3 thread_name=io pool 10\n0x20;0x10 bytes=10 "
                        "30\n0x30 bytes=10 20\n");
    assert_contains(text_notes(profile), "no MAPPED_LIBRARIES");
}

/* 1024 / (1 - exp(-1024 / 524288)) is 524800.17. */
TEST(sampled_heaps_are_scaled_up) {
    static const char *const cases[][2] = {
        {"heap_v2/524288", "524800"}, {"heapz_v2/524288", "524800"}, {"heap/1048576", "524800"},
        {"heapprofile", "1024"},      {"growthz", "1024"},           {"heap/2", "1024"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            text_samples(text_profile(keep(string_format(
                             "heap profile: 1: 1024 [1: 1024] @ %s\n1: 1024 [1: 1024] @ 0x11\n",
                             cases[i][0]))),
                         "space"),
            keep(string_format("0x10 bytes=1024 %s\n", cases[i][1])));
}

TEST(bad_counts_are_named) {
#define HEADER "heap profile: 1: 8 [2: 16] @ heapprofile\n"
    assert_contains(text_refusal(HEADER "-5: 8 [2: 16] @ 0x11\n"),
                    "line 2: the heap profile's count of objects in use is negative, -5");
    assert_contains(text_refusal(HEADER "1: 8 [2: -16] @ 0x11\n"), "bytes allocated is negative");
    assert_contains(text_refusal(HEADER "1: 99999999999999999999 [2: 16] @ 0x11\n"), "overflow");
    assert_contains(text_refusal(HEADER "0: 8 [2: 16] @ 0x11\n"), "8 bytes in no objects");
    assert_contains(text_refusal("heap profile: 1: 8 [2: 16] @ other\n"),
                    "\"other\" is no known kind");
    const struct profile *profile =
        text_profile("heap profile: 1: 8 [-2147483000: 16] @ heapprofile\n1: 8 [3000000000: "
                     "24000000000] @ 0x11\n");
    assert_string_equal(text_samples(profile, "alloc_objects"), "0x10 bytes=8 3000000000\n");
    assert_contains(text_notes(profile), "objects allocated is negative");
}

TEST(both_forms_of_memory_map_are_read) {
    const struct profile *profile = text_profile(
        HEADER
        "1: 8 [1: 8] @ 0x1001\n1: 8 [1: 8] @ 0x2001\n1: 8 [1: 8] @ 0x3001\n--- Memory map: ---\n"
        "build=/out\n1000-2000: $build/libx.so (@4000) abc123\n"
        "2000-3000 r-xp 00005000 08:01 12   /opt/my app\n3000-4000 rw-p 00000000 08:01 12 "
        "/opt/data\n");
    const struct mapping *library = profile_mapping(profile, text_leaf(profile, 0)->mapping);
    assert_string_equal(profile_text(profile, library->path), "/out/libx.so");
    assert_string_equal(profile_text(profile, library->build_id), "abc123");
    assert_int_equal(library->file_offset, 0x4000);
    assert_int_equal(text_leaf(profile, 1)->mapping, 1);
    assert_string_equal(text_binary(profile, text_leaf(profile, 1)), "/opt/my app");
    assert_string_equal(text_binary(profile, text_leaf(profile, 2)), "");
}

TEST(cpu_profiles_come_in_four_layouts) {
    /* Both records hold the handler 0x99, and the first repeats its leaf. */
    static const uint64_t words[] = {0,    3, 0, 1000, 0,    2,    4, 0x10, 0x99, 0x10,
                                     0x31, 5, 3, 0x20, 0x99, 0x41, 0, 1,    0};
    for (unsigned layout = 0; layout < 4; layout++) {
        const unsigned size = layout & 1 ? 8 : 4;
        struct buffer bytes = {0};
        for (size_t i = 0; i < COUNT_OF(words) * size; i++)
            buffer_add_byte(&bytes, (char)(words[i / size] >>
                                           8 * (layout & 2 ? size - 1 - i % size : i % size)));
        const char *path = scratch_file("cpu.prof", buffer_span(&bytes));
        buffer_release(&bytes);
        assert_string_equal(
            shell_ok("profview top --granularity address --format tsv %s | sed '1d; s/^0x//; "
                     "s/^0*//; s/ <unknown>//' | cut -f 1-3 | sort",
                     path),
            "10\t2000000\t2000000\n20\t5000000\t5000000\n30\t0\t2000000\n40\t0\t5000000\n");
    }
    assert_contains(shell("head -c 200 gperftools/cpu.prof | profview top").err, "looks cut short");
    assert_refused(shell("head -c 200 gperftools/cpu.prof | profview top --strict"), "cut short");
}

/* The scripts leave the allocator's unnamed frames in, so only totals are comparable. */
TEST(raw_files_agree_with_the_scripts_that_wrote_them) {
    static const char *const files[] = {"local-cpu", "local-heap", "remote-cpu", "remote-tcmalloc",
                                        "remote-jemalloc"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(
            shell_ok(
                "profview top --strict --no-symbolize --format tsv %s gperftools/%s.symbolized "
                "| sed '1d; /^\\[/d' | cut -f 1,3 | LC_ALL=C sort",
                strcmp(files[i], "remote-cpu") == 0 ? "--type samples" : "", files[i]),
            shell_ok("cut -f 1,3 gperftools/%s.tsv | LC_ALL=C sort", files[i]));
    assert_string_equal(text_top("gperftools/remote-tcmalloc.symbolized", "flat"),
                        "cache\t4096000\n");
    assert_string_equal(text_top("--no-inlines gperftools/remote-tcmalloc.symbolized", "flat"),
                        "main\t4096000\n");
}

TEST(listed_symbols_name_inlined_calls) {
    const struct profile *profile = text_profile(
        "--- symbol\nbinary=shop\n0x0011 fill<0000000000000010>--It::operator--(int)--max<dead>\n"
        "0x0020 main\n0x0021 wrong\n0x0030 0x0000000000000030\n---\n--- heap\n"
        "heap_v2/1\n  t*: 1: 8 [0: 0]\n@ 0x11 0x21 0x31\n  t*: 1: 8 [0: 0]\nMAPPED_LIBRARIES:\n");
    assert_string_equal(text_samples(profile, "space"),
                        "0x30;main;fill;It::operator--(int)[i];max<dead>[i] bytes=8 8\n");
    assert_int_equal(profile->meta.skipped_lines, 0);
    assert_contains(text_refusal("--- symbol\n0x11 main\n"), "cut short in its symbols");
    assert_contains(text_refusal("--- symbol\n---\n--- heap\nhello\n"), "no heap, CPU");
}

TEST(a_second_profile_in_one_file_is_named) {
    static const char *const files[] = {"cpu.prof", "tcmalloc.heap", "jemalloc.heap"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_refused(
            shell("cat gperftools/%s gperftools/%s | profview top --strict", files[i], files[i]),
            "another profile starts here");
}

TEST(saved_and_damaged_files) {
    assert_reads_as_saved("gperftools/tcmalloc.heap");
    assert_reads_as_saved("gperftools/jemalloc.heap");
    load_mutants("gperftools-heap", read_whole_file("gperftools/tcmalloc.heap"), 300);
    load_mutants("jemalloc", read_whole_file("gperftools/jemalloc.heap"), 300);
    assert_reads_as_saved("gperftools/remote-jemalloc.symbolized");
    load_mutants("gperftools-raw", read_whole_file("gperftools/remote-cpu.symbolized"), 300);
    load_mutants("gperftools-cpu", read_whole_file("gperftools/cpu.prof"), 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recordings_agree_with_pprof),
        cmocka_unit_test(the_corpus_agrees_with_its_dumps),
        cmocka_unit_test(jemalloc_agrees_with_jeprof),
        cmocka_unit_test(jemalloc_threads_are_labels),
        cmocka_unit_test(sampled_heaps_are_scaled_up),
        cmocka_unit_test(bad_counts_are_named),
        cmocka_unit_test(both_forms_of_memory_map_are_read),
        cmocka_unit_test(cpu_profiles_come_in_four_layouts),
        cmocka_unit_test(raw_files_agree_with_the_scripts_that_wrote_them),
        cmocka_unit_test(listed_symbols_name_inlined_calls),
        cmocka_unit_test(a_second_profile_in_one_file_is_named),
        cmocka_unit_test(saved_and_damaged_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
