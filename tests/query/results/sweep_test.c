/* Trees large enough to be gone through in slices, against awk. */
#include "tests/support/harness.h"

#include <inttypes.h>

/* About 400,000 nodes of 30 functions that recur, so that parts begin inside nested calls. */
static int write_stacks(void **state) {
    (void)state;
    struct buffer text = {0};
    uint64_t seed = 1;
    for (int line = 0; line < 40000; line++) {
        buffer_printf(&text, "f0;f1");
        for (uint64_t depth = 6 + random_next(&seed) % 14; depth; depth--)
            buffer_printf(&text, ";f%" PRIu64, random_next(&seed) % 30);
        buffer_printf(&text, " %" PRIu64 "\n", 1 + random_next(&seed) % 9);
    }
    scratch_file("large.folded", buffer_span(&text));
    buffer_release(&text);
    return 0;
}

static void check_hiding(const char *hidden) {
    const char *expected =
        shell_ok("awk -v hidden='%s' '{n = split($1, f, \";\"); for (i = 1; i <= n; i++) "
                 "if (f[i] !~ hidden) {leaf = f[i]; if (seen[leaf] != NR) total[leaf] += $2; "
                 "seen[leaf] = NR} self[leaf] += $2} END {for (name in total) "
                 "print name, self[name] + 0, total[name]}' $SCRATCH/large.folded | sort",
                 hidden);
    assert_contains(expected, "f19 ");
    for (int threads = 1; threads <= 4; threads += 3)
        assert_string_equal(
            shell_ok("profview top --format json --threads %d --hide '%s' $SCRATCH/large.folded | "
                     "jq -r '.rows[] | \"\\(.name) \\(.flat) \\(.cum)\"' | sort",
                     threads, hidden),
            expected);
}

TEST(parts_add_up_to_the_whole) {
    check_hiding("^none$");
}

TEST(hidden_frames_charge_their_callers_across_parts) {
    check_hiding("^f2");
}

/* Each path of `tree`, with its total and its repeats. */
static const char *paths_of(const char *options, int threads) {
    return shell_ok(
        "profview tree --format tsv --threads %d %s $SCRATCH/loops.folded | awk -F'\\t' "
        "'NR > 1 { path[$1] = path[$1 - 1] \";\" $2; print path[$1], $4, $6 }' | sort",
        threads, options);
}

static void write_loops(void) {
    shell_ok(
        "awk 'BEGIN { seed = 3; for (i = 0; i < 9000; i++) { text = \"a\"; for (d = 0; d < 14; "
        "d++) { seed = seed * 16807 %% 2147483647; text = text \";\" substr(\"abcd\", 1 + "
        "seed %% 4, 1) } print text, 1 + i %% 7 } }' >$SCRATCH/loops.folded");
}

#define ADD_PATHS(first, test, step)                                                               \
    "path = \"\"; for (i = " first "; " test "; " step ") sum[path = path \";\" f[i]] += $2 } "    \
    "END { for (path in sum) print path, sum[path] }' $SCRATCH/loops.folded | sort"

static void check_paths(const char *options, const char *expected) {
    assert_contains(expected, ";a;b;c ");
    const char *alone = paths_of(options, 1);
    assert_string_equal(paths_of(options, 4), alone);
    assert_string_equal(
        shell_ok("cut -d' ' -f1,2 %s | sort", scratch_file("paths", span_of(alone))), expected);
}

TEST(a_tree_is_inverted_in_parts) {
    write_loops();
    check_paths("--invert",
                shell_ok("awk '{ n = split($1, f, \";\"); " ADD_PATHS("n", "i", "i--")));
}

static void check_folding(void) {
    check_paths(
        "--fold-recursion",
        shell_ok("awk '{ count = split($1, g, \";\"); n = 0; for (j = 1; j <= count; j++) { "
                 "f[++n] = g[j]; for (size = 1; 2 * size <= n; size++) { for (k = 0; k < "
                 "size && f[n - k] == f[n - size - k];) k++; if (k == size) { n -= size; "
                 "break } } } " ADD_PATHS("1", "i <= n", "i++")));
}

TEST(recursion_is_folded_in_slices) {
    write_loops();
    check_folding();
}

/* Each stack leaves the one before somewhere, and then mostly echoes itself from some way back. */
TEST(long_cycles_are_folded_and_near_misses_are_not) {
    enum { STACKS = 400, DEPTH = 60, KEPT = 3, NAMES = 12, FURTHEST_ECHO = 20 };
    char frames[DEPTH] = "abc";
    struct buffer text = {0};
    uint64_t seed = 5;
    for (int line = 0; line < STACKS; line++) {
        size_t back = 1;
        for (size_t at = KEPT + (line ? random_next(&seed) % (DEPTH - KEPT) : 0); at < DEPTH;
             at++) {
            const bool strays = random_next(&seed) % (back + 2) == 0 || back > at;
            frames[at] = strays ? (char)('a' + random_next(&seed) % NAMES) : frames[at - back];
            back = strays ? 1 + random_next(&seed) % FURTHEST_ECHO : back;
        }
        for (size_t at = 0; at < DEPTH; at++)
            buffer_printf(&text, "%c%s", frames[at], at + 1 < DEPTH ? ";" : " 1\n");
    }
    scratch_file("loops.folded", buffer_span(&text));
    buffer_release(&text);
    check_folding();
}

TEST(repeats_are_counted_past_what_a_byte_holds) {
    static const int counts[] = {254, 255, 256, 70000};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_string_equal(
            shell_ok("{ printf 'a;%%.0s' $(seq %d); printf 'b 2\\na;a;c 1\\n'; } | profview tree "
                     "--fold-recursion --format tsv | cut -f2,6",
                     counts[i]),
            keep(string_format("name\trepeats\na\t%d\nb\t1\nc\t1\n", counts[i])));
}

/* Sorted, so its nodes stay where they are, and enough of them for several waves. */
TEST(inlined_frames_are_made_room_for_in_waves) {
    shell_ok(
        "cd $SCRATCH; awk '{ n = split($1, f, \";\"); printf \"app 7 1.%%06d: %%d cpu-clock:\\n\", "
        "NR, $2; text = \"\"; for (i = n; i; i--) { at = 4096 + substr(f[i], 2); if (at %% 3) { "
        "printf \"\\t%%x in_%%s (inlined)\\n\", at, f[i]; text = \";in_\" f[i] text } "
        "printf \"\\t%%x %%s+0x4 (/bin/app)\\n\", at, f[i]; text = \";\" f[i] text } print \"\"; "
        "sum[substr(text, 2)] += $2 } END { for (text in sum) print text, sum[text] >\"sums\" }' "
        "large.folded | profview convert --force -o inlined.pb; "
        "profview convert inlined.pb --threads 3 --to folded | sort | cmp - <(sort sums)");
}

TEST(callers_add_up_across_parts) {
    shell_ok("cd $SCRATCH; { cat large.folded; sed 's/^/f2;/' large.folded; } >twice.folded");
    const char *expected =
        shell_ok("awk '{ n = split($1, f, \";\"); for (i = 2; i <= n; i++) if (f[i] == \"f7\" && "
                 "f[i - 1] != "
                 "\"f7\" && seen[f[i - 1]] != NR) { seen[f[i - 1]] = NR; sum[f[i - 1]] += $2 } } "
                 "END { for (name in sum) print name, sum[name] }' $SCRATCH/twice.folded | sort");
    assert_contains(expected, "f19 ");
    assert_string_equal(
        shell_ok("profview callers '^f7$' --threads 3 -n 0 --format tsv "
                 "$SCRATCH/twice.folded | awk -F'\\t' '$2 == \"caller\" { print $3, "
                 "$4 }' | sort"),
        expected);
}

TEST(cycles_of_up_to_64_frames_are_folded) {
    for (int length = 63; length <= 65; length++) {
        const char *turn = shell_ok("printf 'f%%d;' $(seq %d)", length);
        const char *path = scratch_file(
            "cycle.folded", span_of(keep(string_format("main;%s%s%send 1\n", turn, turn, turn))));
        assert_string_equal(shell_ok("profview convert --fold-recursion --to folded %s", path),
                            length <= 64 ? keep(string_format("main;%send 1\n", turn))
                                         : read_whole_file(path).data);
    }
}

/* Sizes tie often, and differ in either half of their bits. */
TEST(many_rows_are_ordered_by_size_and_then_by_name) {
    shell_ok("cd $SCRATCH; seq 2000 | awk '{ printf \"main;name_%%d %%.0f\\n\", $1 * 7919 %% 2003, "
             "$1 %% 3 * 4294967296 + $1 %% 5 + 1 }' >wide.folded");
    const char *expected =
        shell_ok("cut -d';' -f2 $SCRATCH/wide.folded | LC_ALL=C sort -k2,2nr -k1,1");
    assert_string_equal(shell_ok("profview top -n 0 --format tsv $SCRATCH/wide.folded | awk "
                                 "'/^name_/ { print $1, $2 }'"),
                        expected);
    assert_string_equal(shell_ok("profview callers -n 0 --format tsv main $SCRATCH/wide.folded | "
                                 "awk '$2 == \"callee\" { print $3, $4 }'"),
                        expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_add_up_to_the_whole),
        cmocka_unit_test(hidden_frames_charge_their_callers_across_parts),
        cmocka_unit_test(a_tree_is_inverted_in_parts),
        cmocka_unit_test(recursion_is_folded_in_slices),
        cmocka_unit_test(long_cycles_are_folded_and_near_misses_are_not),
        cmocka_unit_test(repeats_are_counted_past_what_a_byte_holds),
        cmocka_unit_test(inlined_frames_are_made_room_for_in_waves),
        cmocka_unit_test(callers_add_up_across_parts),
        cmocka_unit_test(cycles_of_up_to_64_frames_are_folded),
        cmocka_unit_test(many_rows_are_ordered_by_size_and_then_by_name),
    };
    return cmocka_run_group_tests(tests, write_stacks, NULL);
}
