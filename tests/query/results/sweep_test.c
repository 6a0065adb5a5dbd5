/* Trees large enough to be summed in parts, against awk. */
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_add_up_to_the_whole),
        cmocka_unit_test(hidden_frames_charge_their_callers_across_parts),
    };
    return cmocka_run_group_tests(tests, write_stacks, NULL);
}
