/* The flame graph as SVG, read back with xmllint. */
#include "tests/support/harness.h"

#define BAR(name) "//*[@data-label][starts-with(*[1], '" name "\n')]"

static void draw(const char *folded, const char *flags) {
    scratch_file("in", span_of(folded));
    shell_ok("cd $SCRATCH && profview convert in %s --to svg >out.svg", flags);
}

static const char *text_at(const char *path) {
    return shell_ok("printf %%s \"$(xmllint --xpath \"string(%s)\" $SCRATCH/out.svg)\"", path);
}

TEST(bars_are_as_wide_as_their_share) {
    draw("main;a 75\nmain;b;c 25\n", "");
    assert_string_equal(text_at(BAR("a") "/*[2]/@width div " BAR("main") "/*[2]/@width"), "0.75");
    assert_string_equal(
        text_at(BAR("c") "/*[2]/@x = " BAR("a") "/*[2]/@x + " BAR("a") "/*[2]/@width"), "true");
    assert_contains(text_at(BAR("b") "/*[1]"), "total 25, 25.0% of all; self 0");
}

TEST(inverting_puts_leaves_first) {
    draw("main;a 1\n", "");
    assert_string_equal(text_at(BAR("main") "/*[2]/@y < " BAR("a") "/*[2]/@y"), "true");
    draw("main;a 1\n", "--invert");
    assert_string_equal(text_at(BAR("main") "/*[2]/@y > " BAR("a") "/*[2]/@y"), "true");
}

TEST(what_is_too_narrow_or_deep_is_merged) {
    draw(shell_ok("echo 'big 10000'; seq -f 'f%%g 1' 10000"), "");
    assert_string_equal(text_at("count(//*[@data-label])"), "3");
    assert_contains(text_at(BAR("10000 more")), "50.0% of the full width");
    draw(shell_ok("seq -s ';' -f 'f%%g' 5000 | sed 's/$/ 1/'"), "");
    assert_contains(text_at(BAR("1 more")), "too deep");
}

TEST(names_stay_text) {
    draw("</title><script>alert(1)</script>;\"&]]>\x1b\xff\xef\xbf\xbf 1\n", "");
    assert_string_equal(text_at("count(//*[local-name() = 'script'])"), "1");
    assert_contains(text_at("//*[@id = 'bars']/*[2]/*[1]"), "</title><script>alert(1)</script>");
    assert_contains(text_at("//*[@id = 'bars']/*[3]/*[1]"), "\"&]]>\\x1b\\xff");
}

TEST(an_empty_picture_says_why) {
    draw("main 1\n", "--focus absent");
    assert_contains(text_at("/"), "the filters leave no samples");
}

TEST(a_comparison_has_signs_a_legend_and_vanished_code) {
    draw("m;up 100 400\nm;lost 200 0\nm;same 150 150\n", "--diff --unit samples");
    assert_string_equal(text_at(BAR("up") "/@data-label"), "+ up +300 4.00x");
    assert_string_equal(text_at(BAR("lost") "/@data-label"), "- lost -200 gone");
    assert_string_equal(text_at(BAR("lost") "/*[2]/@width div " BAR("m") "/*[2]/@width"), "0.2");
    assert_string_equal(text_at(BAR("same") "/@class"), "noise");
    const long red = strtol(text_at(BAR("up") "/*[2]/@fill") + 1, NULL, 16);
    const long blue = strtol(text_at(BAR("lost") "/*[2]/@fill") + 1, NULL, 16);
    assert_true(red >> 16 > (red & 0xff) && blue >> 16 < (blue & 0xff));
    assert_contains(text_at("/"), "Base: before");
    assert_contains(text_at("/"), "- shrank");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_are_as_wide_as_their_share),
        cmocka_unit_test(inverting_puts_leaves_first),
        cmocka_unit_test(what_is_too_narrow_or_deep_is_merged),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(an_empty_picture_says_why),
        cmocka_unit_test(a_comparison_has_signs_a_legend_and_vanished_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
