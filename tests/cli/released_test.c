/* Files that version 0.1 wrote or accepted. Never write them again: they stand for what users keep.
 */
#include "tests/support/screen.h"

#define RELEASED "released/0.1/"

static void assert_same(const char *report, const char *saved, const char *original) {
    /* pprof has no place for the kind of a frame, which its origin may come from. */
    const char *columns = strncmp(report, "top", 3) == 0 ? " | cut -f1-4" : "";
    assert_string_equal(
        shell_ok("profview %s --format tsv --strict " RELEASED "%s%s", report, saved, columns),
        shell_ok("profview %s --format tsv %s%s", report, original, columns));
}

TEST(saved_profiles_open_whole) {
    assert_same("tree --type on-cpu", "timed.pb.gz", "deepflow/hex.tsv");
    assert_same("labels --type off-cpu", "timed.pb.gz", "deepflow/hex.tsv");
    assert_same("top --type on-cpu --since +1s", "timed.pb.gz", "deepflow/hex.tsv");
    assert_same("tree --type on-cpu", "timed.json", "deepflow/hex.tsv");
    assert_same("tree", "plain.folded", "viewer/before.folded");
    assert_same("diff", "pair.folded --input-format folded-diff",
                "viewer/before.folded viewer/after.folded");
    assert_string_equal(shell_ok("profview top --format tsv " RELEASED "decimal.pb.gz | cut -f1-3"),
                        "name\tflat\tcum\nb\t1.5\t1.5\na\t0.25\t0.25\nmain\t0\t1.75\n");
}

TEST(captured_expectations_still_tell_profiles_apart) {
    assert_int_equal(shell("profview check " RELEASED "captured.json viewer/before.folded").status,
                     0);
    assert_int_equal(shell("profview check " RELEASED "captured.json viewer/after.folded").status,
                     1);
}

TEST(config_and_themes_apply) {
    shell_ok("cp -R " RELEASED "profview $SCRATCH");
    screen_open(100, 30, "shop.cpu.pprof");
    assert_contains(screen_keys("<F2>"), "▾self");
    assert_contains(screen_keys("3"), "▾self");
    assert_contains(screen_keys("z"), "hide ^runtime");
    assert_contains(screen_keys("8"), "Recorded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_profiles_open_whole),
        cmocka_unit_test(captured_expectations_still_tell_profiles_apart),
        cmocka_unit_test(config_and_themes_apply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
