/* The layer check, on small trees that each break one rule. */
#include "tests/support/harness.h"

/* `changes` is shell, in which `uses FILE HEADER` adds an include. */
static struct outcome check(const char *changes) {
    return shell("cd $SCRATCH && rm -rf tree && mkdir -p tree/{src,formats,ui,tests} && cd tree && "
                 "uses() { mkdir -p $(dirname $1) && echo \"#include \\\"$2\\\"\" >>$1; } && "
                 "uses src/model/a.c model/a.h && uses src/model/a.h base/b.h && "
                 "uses src/query/time/c.c query/d.h && %s && '" SOURCE_DIR "/.ci/check-layers' .",
                 changes);
}

static void assert_fault(const char *changes, const char *message) {
    const struct outcome outcome = check(changes);
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, 1);
}

TEST(a_sound_tree_passes) {
    assert_int_equal(check("uses formats/x/write.c query/d.h && touch src/model/{1..19}.c").status,
                     0);
}

TEST(includes_run_one_way) {
    assert_fault("uses src/names/e.c query/d.h", "src/names/e.c may not include query/d.h");
    assert_fault("uses formats/x/read.c query/d.h", "formats/x/read.c may not include query/d.h");
    assert_fault("uses src/new/e.c base/b.h", "src/new/e.c is in no layer");
    assert_fault("echo '#include <curses.h>' >ui/app.c", "ui/app.c includes curses");
    assert_fault("uses ui/app.c ui/screen/libcurses.h", "ui/app.c includes curses");
}

TEST(a_source_and_its_header_are_one_module) {
    assert_fault("uses src/model/a.c model/e.h && uses src/model/e.c model/f.h && "
                 "uses src/model/f.h model/a.h",
                 "between these modules");
}

TEST(folders_form_no_circle) {
    assert_fault("uses src/query/e.c query/time/f.h", "between these folders");
}

TEST(a_folder_has_at_most_twenty_sources) {
    assert_fault("touch src/model/{1..20}.c", "src/model has 21 .c files");
    assert_fault("touch tests/{1..21}.c", "tests has 21 .c files");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_tree_passes),
        cmocka_unit_test(includes_run_one_way),
        cmocka_unit_test(a_source_and_its_header_are_one_module),
        cmocka_unit_test(folders_form_no_circle),
        cmocka_unit_test(a_folder_has_at_most_twenty_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
