/* Expected values are those of perf annotate, perf script, objdump and addr2line on asm/till and
 * its recording, of llvm-objdump on its arm64 build, and of go tool pprof. */
#include "tests/support/constructed.h"

#define PROGRAMS SOURCE_DIR "/tests/producers/asm"
#define TILL " asm/till.data --type samples --symbols asm"
#define THREE "'^(digest|main|weigh.*)$' --no-inlines"
/* Spaces before a comment, and the cold part that perf lists by itself, are left aside. */
#define AS_ANNOTATED                                                                               \
    " --format tsv | awk -F'\\t' -v OFS='\\t' 'NR > 1 && $9 !~ /cold/ { print $2, $3, $6 }' | "    \
    "sed 's/ *#/ #/' | sort"

static const char *annotated(void) {
    return shell_ok("sed 's/ *#/ #/' asm/annotate.tsv | sort");
}

/* "address self total" of each instruction that has a cost. */
static const char *costs(const char *arguments) {
    return shell_ok("profview asm %s --format json | jq -r '.functions[].instructions[] | "
                    "select(.cum != 0) | \"\\(.address) \\(.flat) \\(.cum)\"'",
                    arguments);
}

static const char *with(const char *format, const char *path) {
    struct buffer text = {0};
    buffer_printf(&text, "%s %s", format, path);
    return keep(buffer_detach(&text));
}

TEST(instructions_and_their_samples_are_perf_annotates) {
    assert_string_equal(shell_ok("profview asm " THREE TILL AS_ANNOTATED), annotated());
    assert_string_equal(shell_ok("profview asm '^(digest|main|weigh.*)$'" TILL AS_ANNOTATED),
                        annotated());
}

TEST(lines_are_addr2lines) {
    assert_string_equal(shell_ok("profview asm " THREE TILL
                                 " --format tsv | awk -F'\\t' 'NR > 1 && "
                                 "$9 !~ /cold/ { print $2, $4 \":\" $5 }' | sort | cut -d' ' -f2"),
                        shell_ok("cat asm/lines.txt"));
}

TEST(perf_scripts_text_gives_the_same_with_and_without_call_graphs) {
    static const char *const inputs[] = {"script", "flat"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_string_equal(shell_ok("profview asm " THREE
                                     " asm/%s.txt.gz --type samples --symbols asm" AS_ANNOTATED,
                                     inputs[i]),
                            annotated());
}

TEST(a_call_is_charged_once_a_stack_whether_or_not_its_address_was_stepped_back) {
    static const char *const inputs[] = {"'^(main|descend)$'" TILL,
                                         "'^(main|descend)$' asm/script.txt.gz --type samples "
                                         "--symbols asm",
                                         "'^(main|descend)$' --fold-recursion" TILL};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_string_equal(costs(inputs[i]), "0x108a 0 90\n0x109b 0 37\n0x10a2 0 54\n0x10b3 1 1\n"
                                              "0x10bc 3 3\n0x10c3 8 8\n0x129b 0 54\n");
    /* The leaf is at the start of the instruction by which its caller called it. */
    const char *path =
        frames_file("descend||||till|0x129f;descend||||till|0x129f;descend||||till|0x129b 5\n");
    assert_string_equal(costs(with("descend --symbols asm", path)), "0x129b 5 5\n");
}

TEST(filters_apply) {
    assert_string_equal(costs("'^main$' --focus descend" TILL), "0x10a2 0 54\n");
    assert_string_equal(costs("'^main$' --focus digest --hide 'digest|mix'" TILL),
                        "0x108a 90 90\n0x109b 37 37\n");
    assert_string_equal(shell_ok("profview asm '^descend$' --group-by comm --format json" TILL
                                 " | jq -r '.functions[] | .group, .cum'"),
                        "comm=till\n54\n");
}

TEST(the_text_has_source_inlined_calls_arrows_and_the_cold_part) {
    const char *text = shell_ok("profview asm '^digest$' --source " PROGRAMS TILL);
    assert_contains(text, "digest   self 38 (127 with inlined calls), total 127");
    assert_contains(text, "till.c:16  x = mix(x + i);");
    assert_contains(text, "> mix mix.h:2  return x % 999983 * 7919;");
    assert_contains(text, " 43 ##### 1251 ||      imul   $0xf422f,%rdx,%rdx\n");
    assert_contains(text, "1240 |,>     lea    (%rsi,%rax,1),%rcx\n");
    assert_contains(text, "1272 |`-     jne    1240 <digest+0x20>\n");
    assert_contains(text, "1265 ||v     je     1058 <digest.cold>\n");
    assert_contains(text, "digest.cold, in asm/till\n");
    assert_contains(text, "call   1050 <complain>\n");
    assert_contains(shell_ok("profview asm '^main$'" TILL), "-> digest\n");
    assert_contains(shell_ok("profview asm '^main$'" TILL), "till.c was not found");
}

TEST(source_of_another_version_is_not_shown) {
    shell_ok("mkdir $SCRATCH/edited && sed '16s|.*|// gone|' " PROGRAMS
             "/till.c > $SCRATCH/edited/till.c");
    const char *text = shell_ok("profview asm '^digest$' --source $SCRATCH/edited" TILL);
    assert_contains(text, "till.c is not the version that was built");
    assert_contains(text, "till.c:15\n");
}

TEST(a_function_that_is_only_inlined_is_listed_in_its_hosts) {
    assert_string_equal(shell_ok("profview asm '^mix$' --format json" TILL
                                 " | jq -c '.functions[] | [.flat, (.instructions | (map(.symbol) "
                                 "| unique), (map(.inlined) | unique), (map(.flat) | add))]'"),
                        "[130,[\"digest\",\"weigh.constprop.0\"],[\"mix\"],130]\n");
    assert_contains(shell_ok("profview asm '^mix$'" TILL), "inlined into digest");
}

TEST(bytes_that_are_not_understood_keep_the_rest_in_step) {
    const char *text = shell_ok("profview asm audit --symbols asm --format tsv %s | cut -f2,3,6",
                                frames_file("audit||||till|0x12c4 2\naudit||||till|0x12cd 3\n"));
    assert_contains(text, "0x12c4\t");
    assert_contains(text, "0x12cc\t.byte  0x06  # not decoded\t0\n"
                          "0x12cd\tmovq   $0x0,0x2d50(%rip)  # 4028 <sink>\t3\n0x12d8\tret\t0\n");
}

TEST(a_stripped_binary_is_divided_by_its_table_for_unwinding) {
    shell_ok("mkdir $SCRATCH/bare && strip asm/till -o $SCRATCH/bare/till");
    const char *text = shell_ok("profview asm descend --symbols $SCRATCH/bare %s",
                                frames_file("descend||||till|0x12a8 2\n"));
    assert_contains(text, "the function at 1290");
    assert_contains(text, "No lines");
    assert_contains(text, "12bd");
    assert_lacks(text, "12c0");
}

TEST(a_function_that_states_no_size_reaches_to_the_end_of_its_section) {
    assert_string_equal(
        shell_ok("profview asm _init --symbols asm --format tsv %s | tail -n 1 | cut -f2,3",
                 frames_file("_init||||till|0x1004 2\n")),
        "0x1016\tret\n");
}

/* Its code is at 0x10000 more than its offset in the file. */
#define ARM64(name, offset) name "||||till-arm64|" offset

TEST(arm64_reads_as_llvm_objdump_has_it) {
    const char *path = frames_file(
        ARM64("main", "0x703") ";" ARM64("digest", "0x5ec") " 7\n" ARM64("main", "0x723") ";" ARM64(
            "descend", "0x643") ";" ARM64("weigh", "0x694") " 2\n" ARM64("audit", "0x6bc") " 1\n");
    assert_string_equal(costs(with("'main|digest' --symbols asm", path)),
                        "0x10700 0 7\n0x10720 0 2\n0x105ec 7 7\n");
    /* Capstone has fewer aliases for mov. */
    assert_string_equal(
        shell_ok("profview asm . --symbols asm --format tsv %s | awk -F'[\\t ]' 'NR > 1 { print $2 "
                 "\"\\t\" $3 }' | sed -E 's/\\t(mov[zn]|orr)$/\\tmov/; s/.inst/<unknown>/' | sort",
                 path),
        shell_ok("sed 's/\\torr$/\\tmov/' asm/arm64.tsv | awk '$1 \"\" < \"0x1075c\"' | sort"));
    const char *text = shell_ok("profview asm . -n 0 --symbols asm %s", path);
    assert_contains(text, "bl     1059c <digest>\n");
    assert_contains(text, "bl     10790 <labs@plt>\n");
    assert_contains(text, "cbz    w0, 10640 <descend+0x18>\n");
    assert_contains(text, "-     b.lo   10694 <weigh+0x34>\n");
    assert_contains(text, ".inst  0xffffffff  # not decoded\n");
}

TEST(what_cannot_be_disassembled_says_why) {
    assert_refused(shell("profview asm main viewer/before.folded"), "has no addresses");
    assert_refused(shell("profview asm nothing" TILL), "no function matches");
    assert_refused(shell("cd viewer && profview asm"), "needs a pattern");
    assert_refused(shell("profview asm f %s", frames_file("f||||/nowhere/till|0x1251 1\n")),
                   "/nowhere/till was not found; name it with --binary");
    assert_refused(shell("profview asm f %s", frames_file("f|||||0x1251 1\n")), "which binary");
    assert_refused(shell("profview asm f %s", frames_file("f||||[kernel.kallsyms]|0x1251 1\n")),
                   "kernel");
    assert_refused(shell("profview asm f %s", frames_file("f||||/tmp/perf-1.map|0x1251 1\n")),
                   "generated");
    shell_ok("mkdir $SCRATCH/debug && objcopy --only-keep-debug asm/till $SCRATCH/debug/till");
    assert_refused(
        shell("profview asm f --symbols $SCRATCH/debug %s", frames_file("f||||till|0x1251 1\n")),
        "debug file, which has no code");
}

TEST(another_build_is_never_listed) {
    shell_ok("mkdir $SCRATCH/new && cp asm/till-rebuilt $SCRATCH/new/till");
    assert_refused(shell("profview asm digest asm/script.txt.gz --symbols $SCRATCH/new"),
                   "another build");
    const char *with_id = proto_file(
        "6'' 6'samples' 6'count' 6'digest' 6'till' 6'06250b0f35bbb62c9649409e2159eefe610c27c6' "
        "1{1:1 2:2} 3{1:1 5:4 6:5} 5{1:1 2:3} 4{1:1 2:1 3:%d 4{1:1}} 2{1[1] 2[3]}",
        0x1251);
    assert_refused(shell("profview asm digest --binary asm/till-rebuilt %s", with_id), "build id");
    const struct outcome given = shell("profview asm digest --binary asm/till %s", with_id);
    assert_contains(given.out, "3 ##### 1251");
    assert_string_equal(given.err, "");
    /* By its lines, where every address happens to start an instruction. */
    assert_refused(shell("profview asm digest --symbols asm %s",
                         frames_file("digest|till.c|99||till|0x1262 1\n")),
                   "another build");
}

TEST(cost_without_an_instruction_is_counted) {
    const char *path = frames_file("digest||||till|0x1251 3\ndigest||||till 4\n");
    assert_string_equal(shell_ok("profview asm digest --symbols asm --format json %s | jq -c "
                                 "'.functions[] | [.cum, .unplaced[].cum]'",
                                 path),
                        "[7,4]\n");
    assert_contains(shell_ok("profview asm digest --symbols asm %s", path),
                    "4       Not shown: the profile has no addresses");
    assert_string_equal(shell_ok("profview asm digest --symbols asm --format tsv %s | awk -F'\\t' "
                                 "'{ sum += $6 } END { print sum }'",
                                 path),
                        "7\n");
}

TEST(a_comparison_shares_one_builds_instructions_and_keeps_two_builds_apart) {
    const char *base = frames_file("digest||||till|0x1251 3\n");
    assert_string_equal(shell_ok("profview asm digest --diff --symbols asm --format json %s %s | "
                                 "jq -c '.functions[].instructions[] | select(.new_cum > 0) | "
                                 "[.address, .base_flat, .new_flat]'",
                                 base, frames_file("digest||||till|0x1251 8\n")),
                        "[\"0x1251\",3,8]\n");
    shell_ok("mkdir -p $SCRATCH/v1 $SCRATCH/v2 && cp asm/till $SCRATCH/v1 && "
             "cp asm/till-arm64 $SCRATCH/v2/till");
    const char *text = shell_ok("profview asm digest --diff --symbols $SCRATCH %s %s",
                                frames_file("digest||||/v1/till|0x1251 3\n"),
                                frames_file("digest||||/v2/till|0x5ec 8\n"));
    assert_contains(text, "base only: digest, in");
    assert_contains(text, "new only: digest, in");
}

TEST(a_lone_asm_that_is_a_file_is_opened) {
    shell_ok("echo 'main;work 7' > $SCRATCH/asm");
    assert_contains(shell_ok("cd $SCRATCH && profview asm --format tsv"), "work\t7");
    assert_refused(shell("cd $SCRATCH && profview asm work asm"), "has no addresses");
}

#define GO_COSTS                                                                                   \
    "profview asm '^main.(main|digest)$' %s.pprof --type samples --format tsv | awk -F'\\t' 'NR "  \
    "> "                                                                                           \
    "1 && $7 { print $2, $6, $7%s }' | sort"

TEST(gos_profiles_agree_with_pprof_even_without_dwarf) {
    require_program("go");
    shell_ok("cd $SCRATCH && export CGO_ENABLED=0 GOFLAGS= && go build -o spin " PROGRAMS
             "/spin.go && ./spin spin.pprof");
    const char *listed = shell_ok("cd $SCRATCH && " GO_COSTS, "spin", "");
    assert_true(strlen(listed) > 0);
    assert_string_equal(listed,
                        shell_ok("cd $SCRATCH && CGO_ENABLED=0 go tool pprof -sample_index samples "
                                 "-disasm 'main[.](main|digest)' spin spin.pprof | awk '$2 ~ "
                                 "/^[0-9]+$/ && sub(/:$/, \"\", $3) { print \"0x\" $3, $1 + 0, $2 "
                                 "}' | sort"));
    const char *with_lines = shell_ok("cd $SCRATCH && " GO_COSTS, "spin", ", $5, $8, $9");
    shell_ok("cd $SCRATCH && mkdir no-dwarf && strip spin -o no-dwarf/spin");
    assert_string_equal(
        shell_ok("cd $SCRATCH && " GO_COSTS, "--symbols no-dwarf spin", ", $5, $8, $9"),
        with_lines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_and_their_samples_are_perf_annotates),
        cmocka_unit_test(lines_are_addr2lines),
        cmocka_unit_test(perf_scripts_text_gives_the_same_with_and_without_call_graphs),
        cmocka_unit_test(
            a_call_is_charged_once_a_stack_whether_or_not_its_address_was_stepped_back),
        cmocka_unit_test(filters_apply),
        cmocka_unit_test(the_text_has_source_inlined_calls_arrows_and_the_cold_part),
        cmocka_unit_test(source_of_another_version_is_not_shown),
        cmocka_unit_test(a_function_that_is_only_inlined_is_listed_in_its_hosts),
        cmocka_unit_test(bytes_that_are_not_understood_keep_the_rest_in_step),
        cmocka_unit_test(a_stripped_binary_is_divided_by_its_table_for_unwinding),
        cmocka_unit_test(a_function_that_states_no_size_reaches_to_the_end_of_its_section),
        cmocka_unit_test(arm64_reads_as_llvm_objdump_has_it),
        cmocka_unit_test(what_cannot_be_disassembled_says_why),
        cmocka_unit_test(another_build_is_never_listed),
        cmocka_unit_test(cost_without_an_instruction_is_counted),
        cmocka_unit_test(a_comparison_shares_one_builds_instructions_and_keeps_two_builds_apart),
        cmocka_unit_test(a_lone_asm_that_is_a_file_is_opened),
        cmocka_unit_test(gos_profiles_agree_with_pprof_even_without_dwarf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
