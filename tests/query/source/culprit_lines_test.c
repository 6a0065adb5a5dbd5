#include "tests/support/harness.h"
#include "tests/support/lined_profile.h"

#define IN_SCRATCH "cd \"$SCRATCH\" && "
#define BOTH_SOURCES "--base-source old --new-source now"
#define LINES "[.culprits[0].lines[] | [.base_line, .new_line, .change]]"
#define TEXTS "[.culprits[0].lines[] | [.line, .edit, .text]]"

static void write_source(const char *path, const char *text) {
    shell_ok(IN_SCRATCH "install -D %s %s", scratch_file("text", span_of(text)), path);
}

/* A steady function beside them keeps the change from being that of the whole program. */
static void write_sides(const char *file, int32_t base_start, const char *base, int32_t new_start,
                        const char *new) {
    write_lined_profile("base.pprof", file, base_start,
                        keep(string_format("%s\n90000 rest:0:0", base)));
    write_lined_profile("new.pprof", file, new_start,
                        keep(string_format("%s\n90000 rest:0:0", new)));
}

static const char *ask(const char *options, const char *filter) {
    return shell_ok(IN_SCRATCH "profview diff base.pprof new.pprof --format json %s | jq -cj '%s'",
                    options, filter);
}

/* The regression replaces one line of validateCoupon, which `go tool pprof -list` gives 5.02s. */
TEST(a_real_regression_ends_at_its_line) {
    shell_ok("mkdir $SCRATCH/slow && sed 's/pattern := couponPattern/pattern := "
             "regexp.MustCompile(couponSyntax)/' "
             "../producers/regress/main.go >$SCRATCH/slow/main.go");
    const char *command = "profview diff diff/before.pprof diff/after.pprof --base-source "
                          "../producers/regress --new-source $SCRATCH/slow";
    assert_string_equal(shell_ok("%s --format json | jq -cj '.culprits[0] | [.source_warning, "
                                 "(.lines[] | .path, .line, .change, .edit, .callee)]'",
                                 command),
                        "[null,\"main.go\",56,5020000000,\"edited\",\"regexp.MustCompile\"]");
    assert_contains(
        shell_ok("%s", command),
        "   at main.go:56  +5.02s (0 to 5.02s), line edited, calling regexp.MustCompile\n"
        "      | pattern := regexp.MustCompile(couponSyntax)");
}

TEST(lines_are_matched_by_their_text) {
    write_source("old/app/w.c",
                 "void walk() {\n  a = first;\n  gone -= 1;\n  b = second;\n  c = third * 2;\n}\n");
    write_source(
        "now/app/w.c",
        "int x;\n\nvoid walk() {\n  b = second;\n  extra++;\n  a = first;\n  c = third * 30;\n}\n");
    write_sides("/ci/app/w.c", 1, "3000 walk:2\n500 walk:3\n1000 walk:4\n1000 walk:5", 3,
                "1000 walk:4\n9000 walk:5\n3000 walk:6\n5000 walk:7");
    assert_string_equal(ask(BOTH_SOURCES, LINES), "[[null,5,9000],[5,7,4000]]");
    assert_string_equal(ask(BOTH_SOURCES, TEXTS),
                        "[[5,\"added\",\"extra++;\"],[7,\"edited\",\"c = third * 30;\"]]");
    assert_string_equal(ask(BOTH_SOURCES " --swap", TEXTS),
                        "[[5,\"removed\",\"extra++;\"],[5,\"edited\",\"c = third * 2;\"]]");
    assert_string_equal(shell_ok(IN_SCRATCH
                                 "profview source walk --diff base.pprof new.pprof " BOTH_SOURCES
                                 " --format json | "
                                 "jq -cj '[.rows[] | select(.base_cum > 0) | [.base_line, "
                                 ".new_line, .new_cum]] | sort'"),
                        "[[2,6,3000],[3,null,0],[4,4,1000],[5,7,5000]]");
    assert_refused(shell(IN_SCRATCH "profview source walk base.pprof --base-source old"),
                   "--base-source is for a comparison");
}

TEST(a_function_without_a_first_line_is_found_by_its_name) {
    write_source("old/w.py",
                 "def walk():\n    n += 1\n    n *= 2\n\ndef other():\n    n += 1\n    n *= 2\n");
    write_source("now/w.py", "def other():\n    n += 1\n    n *= 2\n\ndef walk():\n    n += 1\n    "
                             "sorted(all)\n    n *= 2\n");
    write_sides("w.py", 0, "1000 walk:2\n3000 walk:3", 0, "1000 walk:6\n9000 walk:7\n3000 walk:8");
    assert_string_equal(ask(BOTH_SOURCES, LINES), "[[null,7,9000]]");
    /* The new text is found for the base too, and happens to fit it. */
    assert_string_equal(ask("--new-source now --source now", LINES), "[[null,7,9000]]");
}

TEST(without_the_text_lines_that_only_shifted_are_not_named) {
    static const struct {
        int32_t base_start, new_start;
        const char *base, *new, *lines;
    } cases[] = {
        /* The function moved, and a line was put in. */
        {10, 20, "1000 walk:11\n3000 walk:12\n2000 walk:13",
         "1050 walk:21\n9000 walk:22\n2900 walk:23\n2100 walk:24", "[[null,22,9000]]"},
        /* The same without first lines. */
        {0, 0, "1000 walk:11\n3000 walk:12", "1000 walk:21\n9000 walk:22\n3000 walk:23",
         "[[null,22,9000]]"},
        /* The new line has the number of the only old one. */
        {1, 1, "3000 walk:2", "5000 walk:2\n3000 walk:3", "[[null,2,5000]]"},
        {1, 1, "9000 walk:2\n3000 walk:3", "3000 walk:2", "[[2,null,-9000]]"},
        /* Nothing moved. */
        {1, 1, "1000 walk:2\n3000 walk:3", "9000 walk:2\n3000 walk:3", "[[2,2,8000]]"},
        {1, 1, "2000 walk:2\n3000 walk:3\n5000 walk:4\n7000 walk:5",
         "8000 walk:2\n12000 walk:3\n20000 walk:4\n28000 walk:5",
         "[[5,5,21000],[4,4,15000],[3,3,9000]]"},
        /* The function below shows that no line was put in. */
        {1, 1, "3000 walk:2\n500 next:9:8", "5000 walk:2\n3000 walk:3\n500 next:9:8",
         "[[3,3,3000],[2,2,2000]]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_sides("/gone/w.c", cases[i].base_start, cases[i].base, cases[i].new_start,
                    cases[i].new);
        assert_string_equal(ask("", LINES), cases[i].lines);
    }
}

TEST(a_guess_is_called_one) {
    write_sides("/gone/w.c", 1, "3000 walk:2", 1, "5000 walk:2\n3000 walk:3");
    assert_string_equal(ask("", ".culprits[0].lines_guessed"), "true");
    write_sides("/gone/w.c", 1, "3000 walk:2", 11, "9000 walk:12");
    assert_string_equal(ask("", ".culprits[0].lines_guessed"), "false");
}

TEST(calls_that_changed_places_are_followed) {
    write_sides("/gone/w.c", 1, "1000 walk:2 f:0:0\n3000 walk:3 g:0:0", 1,
                "3000 walk:2 g:0:0\n1000 walk:5 f:0:0");
    assert_string_equal(shell_ok(IN_SCRATCH
                                 "profview source walk --diff base.pprof new.pprof --format json | "
                                 "jq -cj '[.rows[] | [.base_line, .new_line]]'"),
                        "[[3,2],[2,5]]");
}

TEST(a_change_is_at_the_scale_of_the_comparison) {
    write_sides("/gone/w.c", 1, "10000 walk:2", 1, "30000 walk:2");
    assert_string_equal(
        ask("--scale share",
            ".culprits[] | select(.name == \"walk\") | .lines[0].change * 100 | round"),
        "15");
}

TEST(a_call_without_a_line_is_found_in_the_text) {
    write_source("js/w.js", "function walk() {\n  n++;\n  return JSON.parse(s);\n}\n");
    write_sides("w.js", 1, "100 walk:2\n100 walk:0 parse:0:0", 1,
                "150 walk:2\n9100 walk:0 parse:0:0");
    assert_string_equal(ask("--source js --own walk", LINES), "[[3,3,9000]]");
    assert_string_equal(ask("--own walk", LINES), "[]");
}

TEST(profiles_without_lines_have_none) {
    assert_string_equal(
        shell_ok("profview diff viewer/before.folded viewer/after.folded --format json | "
                 "jq -cj '[.culprits[].lines] | unique'"),
        "[[]]");
}

TEST(a_file_that_does_not_fit_is_flagged) {
    static const struct {
        const char *file, *text, *fault;
    } cases[] = {
        {"w.go", "func walk() {\n", "it ends before line 2"},
        {"w.go", "func walker() {\n\tstep()\n}\n", "walk does not start at line 1"},
        {"w.go", "func walk() {\n\n\tstep()\n}\n", "line 2 has a cost, but is blank"},
        {"w.c", "void walk() {\n  /* why */\n  step();\n}\n",
         "line 2 has a cost, but is a comment"},
        {"w.py", "def walk():\n  # why\n  step()\n", "line 2 has a cost, but is a comment"},
        {"w.go", "func walk() {\n\tn := 1\n}\n", "line 2 does not call step"},
        {"w.py", "def walk():\n  log()\n  step()\n", "line 2 does not call step"},
        {"w.js", "function other() {\n  step()\n}\n", "walk does not start at line 1"},
        {"w.go", "func walk(f func()) {\n\tf()\n}\n", NULL},
        {"w.go", "func walk() {\n\tuse(1,\n\t\tstep())\n}\n", NULL},
        {"w.go", "func walk() { defer step()\n}\n", NULL},
        {"w.py", "@cached\ndef walk(): return self.size\n", NULL},
        {"w.c", "DEFINE(w) {\n  *p = tail();\n  step();\n}\n", NULL},
        {"w.js", "exports[name] = () => {\n  step()\n}\n", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_source(keep(string_format("fit/%s", cases[i].file)), cases[i].text);
        write_lined_profile("fit.pprof", cases[i].file, 1, "9 walk:2 step:0:0");
        const char *text = shell_ok(IN_SCRATCH "profview source walk fit.pprof --source fit");
        if (cases[i].fault)
            assert_contains(text, cases[i].fault);
        else
            assert_lacks(text, "Warning");
    }
}

TEST(real_recordings_fit_their_source_until_it_shifts) {
    static const char *const cases[][2] = {
        {"shop.cpu.pprof", "shop"},
        {"v8/shop.cpuprofile", "v8"},
        {"jfr/shop.jfr.gz", "jfr"},
        {"austin/wall.txt", "austin"},
        {"namesakes/names.pyspy.txt", "namesakes/py"},
        {"namesakes/names.perf.txt.gz", "namesakes/c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_ok("rm -rf $SCRATCH/copy && cp -r ../producers/%s $SCRATCH/copy", cases[i][1]);
        const char *command = "GOROOT=/ profview source . -n 0 --source $SCRATCH/copy";
        assert_lacks(shell_ok("%s %s", command, cases[i][0]), "Warning");
        shell_ok("sed -i '1s/^/\\n\\n\\n/' $SCRATCH/copy/*");
        assert_contains(shell_ok("%s %s", command, cases[i][0]), "has changed since");
    }
}

TEST(a_newer_file_gets_a_note_that_markdown_leaves_out) {
    shell_ok("cp -r ../producers/regress $SCRATCH/aged && touch -d 2100-01-01 $SCRATCH/aged/*");
    const char *command = "profview diff diff/after.pprof diff/before.pprof --source $SCRATCH/aged";
    assert_contains(shell_ok("%s", command), "(main.go is newer than the recording)");
    assert_lacks(shell_ok("%s --format markdown", command), "newer");
    shell_ok("touch -d 2001-01-01 $SCRATCH/aged/*");
    assert_lacks(shell_ok("%s", command), "newer");
}

TEST(a_librarys_file_is_not_the_projects_namesake) {
    write_source("site-packages/dep/util.py", "theirs\n");
    write_source("project/util.py", "ours\n");
    write_lined_profile("dep.pprof", scratch_path("site-packages/dep/util.py"), 0, "1 walk:1");
    assert_contains(shell_ok(IN_SCRATCH "profview source walk dep.pprof --source project"),
                    "theirs");
}

TEST(markdown_names_no_folder_of_the_machine) {
    write_source("repo/app/w.c", "void walk() {\n  s = \"```</details>\";\n}\n");
    shell_ok(IN_SCRATCH "mkdir repo/.git");
    write_sides(scratch_path("repo/app/w.c"), 1, "1000 walk:2", 1, "9000 walk:2");
    const char *command = "profview diff $SCRATCH/base.pprof $SCRATCH/new.pprof --format markdown";
    const char *text = shell_ok("%s", command);
    assert_contains(text, "   - at `app/w.c:2`: +8,000 (1,000 to 9,000)\n"
                          "     ````c\n     s = \"```</details>\";\n     ````\n");
    assert_contains(text, "\n<details>\n");
    assert_lacks(text, scratch_path(""));
    assert_lacks(shell_ok("%s --granularity line", command), scratch_path(""));
}

TEST(markdown_is_bounded_and_mentions_nobody) {
    shell_ok(IN_SCRATCH "for n in 1 9; do seq -f \"main;f%%0300g $n\" 3000 >$n.folded; done; "
                        "echo '@someone 1' >>1.folded; echo '@someone 90000' >>9.folded");
    const char *text =
        shell(IN_SCRATCH "profview diff 1.folded 9.folded --format markdown -n 0 --fail-above 1")
            .out;
    assert_in_range(strlen(text), 20000, 32768);
    assert_true(span_ends_with(span_of(text), "\n</details>\n"));
    assert_contains(text, "`@someone`");
    assert_lacks(text, " @someone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_regression_ends_at_its_line),
        cmocka_unit_test(lines_are_matched_by_their_text),
        cmocka_unit_test(a_function_without_a_first_line_is_found_by_its_name),
        cmocka_unit_test(without_the_text_lines_that_only_shifted_are_not_named),
        cmocka_unit_test(a_guess_is_called_one),
        cmocka_unit_test(calls_that_changed_places_are_followed),
        cmocka_unit_test(a_change_is_at_the_scale_of_the_comparison),
        cmocka_unit_test(a_call_without_a_line_is_found_in_the_text),
        cmocka_unit_test(profiles_without_lines_have_none),
        cmocka_unit_test(a_file_that_does_not_fit_is_flagged),
        cmocka_unit_test(real_recordings_fit_their_source_until_it_shifts),
        cmocka_unit_test(a_newer_file_gets_a_note_that_markdown_leaves_out),
        cmocka_unit_test(a_librarys_file_is_not_the_projects_namesake),
        cmocka_unit_test(markdown_names_no_folder_of_the_machine),
        cmocka_unit_test(markdown_is_bounded_and_mentions_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
