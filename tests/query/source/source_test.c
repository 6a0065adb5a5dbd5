#include "tests/support/harness.h"
#include "tests/support/lined_profile.h"

#include "workspace/source/editor.h"

#define SHOP "shop.cpu.pprof --source ../producers/shop"
#define IN_SCRATCH "cd \"$SCRATCH\" && "

#define TREE_C                                                                                     \
    "int other(void) {\n"                                                                          \
    "}\n"                                                                                          \
    "int walk(int depth)\n"                                                                        \
    "{\n"                                                                                          \
    "\tif (!depth)\n"                                                                              \
    "\t\treturn leaf();\n"                                                                         \
    "\twalk(depth - 1);\n"                                                                         \
    "#if 1\n"                                                                                      \
    "out:\n"                                                                                       \
    "\treturn 0;\n"                                                                                \
    "}\n"                                                                                          \
    "int after;\n"

/* Runs `profview source walk` in the scratch folder, and a jq filter on what it prints. */
static const char *ask(const char *arguments, const char *filter) {
    return shell_ok(IN_SCRATCH "profview source walk --format json %s | jq -cj '%s'", arguments,
                    filter);
}

static const char *path_found(const char *environment, const char *recorded, const char *flags) {
    write_lined_profile("where.pprof", recorded, 1, "1 walk:1");
    return shell_ok(IN_SCRATCH "%s profview source walk where.pprof --format json %s | "
                               "jq -j '.rows[0].path'",
                    environment, flags);
}

TEST(lines_agree_with_pprof) {
    static const char *const cases[][2] = {
        {"", "shop"},
        {"--fold-recursion", "shop"},
        {"--no-inlines", "shop.no-inlines"},
        {"--where tenant=acme --hide '^runtime\\.'", "shop.filtered"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        /* The compiler charged one line to a function that starts below it. pprof counts it in the
         * function's total and does not list it. */
        assert_string_equal(
            shell_ok("profview source . shop.cpu.pprof --type samples --format tsv %s | "
                     "awk -F'\\t' -v OFS='\\t' 'NR > 1 && $5 { print $1, $3, $4, $5 }' | "
                     "LC_ALL=C sort | LC_ALL=C comm -3 - source/%s.lines.tsv",
                     cases[i][0], cases[i][1]),
            "compress/flate.(*deflateFast).encode\t27\t1\t1\n");
}

TEST(a_go_function_is_listed_from_its_first_line_to_its_last) {
    assert_string_equal(
        shell_ok("profview source 'server..route$' " SHOP " --format json | jq -r '.rows[].text'"),
        shell_ok("sed -n '/^func (s .server) route/,/^}/p' ../producers/shop/main.go"));
}

TEST(recursion_counts_once_for_lines_and_callees) {
    scratch_file("tree.c", SPAN(TREE_C));
    write_lined_profile(
        "tree.pprof", "tree.c", 3,
        "8 walk:7 walk:7 walk:6 +leaf:1\n2 walk:7 walk:5\n1 walk:6 leaf:1\n4 other:1");
    assert_string_equal(ask("tree.pprof", "[.rows[] | select(.cum > 0) | [.line, .flat, .cum]]"),
                        "[[5,2,2],[6,0,9],[7,0,10]]");
    assert_string_equal(ask("tree.pprof", "[.calls[] | [.line, .name, .inlined, .total]]"),
                        "[[6,\"leaf\",true,8],[6,\"leaf\",false,1],[7,\"walk\",false,10]]");
    assert_string_equal(ask("tree.pprof", "[.rows[0].line, .rows[-1].line]"), "[3,11]");
    const char *text = shell_ok(IN_SCRATCH "profview source walk tree.pprof");
    assert_contains(text, "walk   self 2, total 11, 73.3% of all\n");
    assert_contains(text, "        .        10 #####     7>     walk(depth - 1);\n");
    assert_contains(text, "        2         2 #         5      if (!depth)\n");
    assert_contains(text, "-> 8 leaf (inlined)\n");
}

TEST(a_function_without_braces_ends_with_its_indentation) {
    scratch_file("a.py",
                 SPAN("class A:\r\n  def walk(self):\r\n    a()\r\n    b()\r\n\r\n  def b():\r\n"));
    write_lined_profile("py.pprof", "a.py", 2, "1 walk:3");
    assert_string_equal(ask("py.pprof", "[.rows[].text]"),
                        "[\"  def walk(self):\",\"    a()\",\"    b()\"]");
}

TEST(groups_divide_a_line) {
    assert_string_equal(
        shell_ok("profview source 'server..route$' " SHOP " --group-by tenant --format json | "
                 "jq '[.rows[] | select(.group == \"tenant=acme\") | .cum] | add'"),
        shell_ok("profview top shop.cpu.pprof --where tenant=acme --format json | "
                 "jq '.rows[] | select(.name == \"main.(*server).route\") | .cum'"));
}

#define BOTH_SIDES                                                                                 \
    "[.rows[] | select(.base_cum + .new_cum > 0) | "                                               \
    "[.line, .base_line, .new_line, .base_cum, .new_cum]]"

TEST(the_sides_of_a_comparison_share_a_text) {
    scratch_file("tree.c", SPAN(TREE_C));
    write_lined_profile("base.pprof", "/v1/tree.c", 3, "5 walk:5\n1 walk:6");
    write_lined_profile("new.pprof", "/v2/tree.c", 3, "7 walk:6");
    assert_string_equal(ask("--diff base.pprof new.pprof", BOTH_SIDES),
                        "[[5,5,5,5,0],[6,6,6,1,7]]");
    assert_string_equal(ask("base.pprof new.pprof", "[.rows[].cum] | add"), "13");
    assert_refused(shell(IN_SCRATCH "profview source walk --diff base.pprof"), "two sides");
}

TEST(a_function_that_moved_is_lined_up_with_the_file) {
    scratch_file("tree.c", SPAN(TREE_C));
    write_lined_profile("fits.pprof", "tree.c", 3, "7 walk:6");
    write_lined_profile("moved.pprof", "tree.c", 23, "1 walk:26");
    assert_string_equal(ask("--diff moved.pprof fits.pprof", BOTH_SIDES), "[[6,26,6,1,7]]");
    assert_string_equal(ask("--base fits.pprof --new moved.pprof", BOTH_SIDES), "[[6,6,26,7,1]]");
    assert_contains(shell_ok(IN_SCRATCH "profview source walk --diff moved.pprof fits.pprof"),
                    "line 23 in the base and 3 in the new; the base lines are moved");
}

TEST(sides_with_different_files_are_lined_up) {
    shell_ok(IN_SCRATCH "mkdir old now && echo 'walk(a)' >old/w.c && echo 'walk(b)' >now/w.c");
    write_lined_profile("base.pprof", "old/w.c", 1, "5 walk:1");
    write_lined_profile("new.pprof", "now/w.c", 1, "7 walk:1");
    assert_string_equal(
        ask("--diff base.pprof new.pprof", "[.rows[] | [.text, .base_cum, .new_cum]]"),
        "[[\"walk(b)\",5,7]]");
}

TEST(the_longest_suffix_wins) {
    shell_ok(IN_SCRATCH "mkdir -p lib given/app/lib 'a b' && touch u.c lib/u.c given/u.c "
                        "given/app/lib/u.c 'a b/u.js'");
    assert_string_equal(path_found("", "/build/app/lib/u.c", ""), "lib/u.c");
    assert_string_equal(path_found("", "/build/app/lib/u.c", "--source given/"),
                        "given/app/lib/u.c");
    assert_string_equal(path_found("", "/build/lib/u.c", "--source given"), "lib/u.c");
    assert_string_equal(path_found("", "/build/u.c", "--source given"), "given/u.c");
    assert_string_equal(path_found("", scratch_path("u.c"), "--source given"), "given/u.c");
    assert_string_equal(path_found("", scratch_path("u.c"), "--source 'a b'"), scratch_path("u.c"));
    assert_string_equal(path_found("", "C:\\src\\lib\\u.c", ""), "lib/u.c");
    assert_string_equal(path_found("", "file:///srv/a%20b/u.js", ""), "a b/u.js");
    assert_refused(shell("profview source . " SHOP " --source nowhere"), "nowhere is not a folder");
}

TEST(go_files_are_found_without_running_go) {
    shell_ok(IN_SCRATCH
             "mkdir -p root/bin root/src/sort links go/pkg/mod/a.io/\\!big@v1.0.0 && "
             "touch sort.go root/src/sort/sort.go go/pkg/mod/a.io/\\!big@v1.0.0/Up.go && "
             "echo 'touch ran' >root/bin/go && chmod +x root/bin/go && ln -s ../root/bin/go links");
    assert_string_equal(path_found("GOROOT=root", "sort/sort.go", ""), "root/src/sort/sort.go");
    assert_contains(path_found("GOROOT= PATH=links:$PATH", "/other/go/src/sort/sort.go", ""),
                    "/root/src/sort/sort.go");
    const char *const cached = "go/pkg/mod/a.io/!big@v1.0.0/Up.go";
    assert_string_equal(path_found("GOMODCACHE=go/pkg/mod", "a.io/Big@v1.0.0/Up.go", ""), cached);
    assert_string_equal(path_found("GOMODCACHE= GOPATH=go:x", "/ci/mod/a.io/!big@v1.0.0/Up.go", ""),
                        cached);
    assert_contains(path_found("GOMODCACHE= GOPATH= HOME=$PWD", "a.io/Big@v1.0.0/Up.go", ""),
                    cached);
    shell_ok(IN_SCRATCH "test ! -e ran");
}

TEST(jvm_files_are_found_by_package) {
    static const char *const files[][2] = {
        {"Cart.java", "package x;\nclass Cart {}"},
        {"audit/src/main/java/org/com/x/Cart.java", "package org.com.x;\nclass Cart {}"},
        {"shop/build/copy/com/x/Cart.java", "package com.x;\nclass Cart { int old; }"},
        {"shop/src/main/java/com/x/Cart.java",
         "\xef\xbb\xbf/* package y; */\r\n// {\r\npackage com.x;\r\npublic class Cart {}\r\nfinal "
         "class Item {}"},
        {"app/src/main/kotlin/prices.kt",
         "@file:Suppress(\"{\")\npackage com.`in`\nfun price() {}\ndata class Tax(val n: Int)"},
        {"etl/src/main/scala/com/etl/Job.scala", "package com\npackage etl\nobject Job"},
        {"tools/Main.java", "class Main {}\nclass Helper {}"},
        {"one/src/com/x/Twin.java", "package com.x;\nclass Twin { int a; }"},
        {"two/src/com/x/Twin.java", "package com.x;\nclass Twin { int b; }"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        shell_ok(IN_SCRATCH "install -D %s jvm/%s", scratch_file("text", span_of(files[i][1])),
                 files[i][0]);
    shell_ok(IN_SCRATCH "ln -s .. jvm/tools/loop");
    static const char *const cases[][2] = {
        {"com/x/Cart.java", "jvm/shop/src/main/java/com/x/Cart.java"},
        {"com/x/Item.java", "jvm/shop/src/main/java/com/x/Cart.java"},
        {"com/in/PricesKt.java", "jvm/app/src/main/kotlin/prices.kt"},
        {"com/in/Tax.java", "jvm/app/src/main/kotlin/prices.kt"},
        {"com/etl/Job.java", "jvm/etl/src/main/scala/com/etl/Job.scala"},
        {"Helper.java", "jvm/tools/Main.java"},
        {"x/Cart.java", "jvm/Cart.java"},
        {"com/y/Cart.java", "null"},
        {"com/x/Main.java", "null"},
        {"Job.java", "null"},
        {"com/x/Twin.java", "null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(path_found("", cases[i][0], "--source jvm"), cases[i][1]);
        assert_string_equal(path_found("", cases[i][0], ""), cases[i][1]);
    }
    assert_contains(shell_ok(IN_SCRATCH "profview source walk where.pprof"),
                    "jvm/two/src/com/x/Twin.java (one of 2 that differ)");
    assert_string_equal(path_found("", "com/x/Twin.java", "--source jvm/two/"),
                        "jvm/two/src/com/x/Twin.java");
}

TEST(without_the_file_the_costs_and_places_are_shown) {
    shell_ok(IN_SCRATCH "mkfifo fifo.c && truncate -s 17M huge.c && printf 'a\\0' >object.c");
    static const char *const cases[][2] = {
        {"/gone/x.c", "/gone/x.c (No such file or directory)\n"},
        {"fifo.c", "fifo.c (not a regular file)\n"},
        {"huge.c", "huge.c (larger than 16"},
        {"/gone/object.c", "  object.c (not text)\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_lined_profile("lost.pprof", cases[i][0], 1, "3 walk:40");
        const char *text = shell_ok(IN_SCRATCH "profview source walk lost.pprof");
        assert_contains(text, cases[i][1]);
        assert_contains(text, "under the current folder\n");
        assert_contains(text, "        3         3 #####    40>\n");
    }
    assert_contains(shell_ok("echo 'a;b 1' | profview source b"), "names no file");
    assert_refused(shell("echo 'a;b 1' | profview source c"), "no function matches");
}

TEST(a_changed_file_loses_no_cost_and_its_text_stays_text) {
    scratch_file("short.c", SPAN("=walk \x1b[2J\n"));
    write_lined_profile("short.pprof", "short.c", 1, "1 walk:1\n2 walk:2147483647\n4 walk:0");
    assert_string_equal(ask("short.pprof", "[.rows[] | [.line, .flat]]"),
                        "[[null,4],[1,1],[2147483647,2]]");
    const char *text = shell_ok(IN_SCRATCH "profview source walk short.pprof");
    assert_contains(text, "has changed since");
    assert_contains(text, "=walk \\x1b[2J");
    assert_contains(shell_ok(IN_SCRATCH "profview source walk short.pprof --format tsv"),
                    "\t'=walk");
}

/* The words between bars; NULL if there is no command. */
static const char *editor_words(const char *visual, const char *editor, const char *path) {
    string_vector words = {0};
    struct buffer joined = {0};
    struct error error;
    setenv("VISUAL", visual, 1);
    setenv("EDITOR", editor, 1);
    if (!editor_command(path, 12, &words, &error))
        return NULL;
    for (char **word = words.items; *word; word++)
        buffer_printf(&joined, "%s|", *word);
    string_vector_release(&words);
    return keep(buffer_detach(&joined));
}

TEST(the_editor_gets_the_path_as_one_word) {
    assert_string_equal(editor_words("", "", "/a b;$(c).c"), "vi|+12|/a b;$(c).c|");
    assert_string_equal(editor_words("vim", "nano", "+q.c"), "vim|+12|./+q.c|");
    assert_string_equal(editor_words("", "'/my tools/emacs' -nw", "-f.c"),
                        "/my tools/emacs|-nw|+12|./-f.c|");
    assert_string_equal(editor_words("/bin/code -w", "", "a.c"), "/bin/code|-w|--goto|./a.c:12|");
    assert_null(editor_words("vi | cat", "", "a.c"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_agree_with_pprof),
        cmocka_unit_test(a_go_function_is_listed_from_its_first_line_to_its_last),
        cmocka_unit_test(recursion_counts_once_for_lines_and_callees),
        cmocka_unit_test(a_function_without_braces_ends_with_its_indentation),
        cmocka_unit_test(groups_divide_a_line),
        cmocka_unit_test(the_sides_of_a_comparison_share_a_text),
        cmocka_unit_test(a_function_that_moved_is_lined_up_with_the_file),
        cmocka_unit_test(sides_with_different_files_are_lined_up),
        cmocka_unit_test(the_longest_suffix_wins),
        cmocka_unit_test(go_files_are_found_without_running_go),
        cmocka_unit_test(jvm_files_are_found_by_package),
        cmocka_unit_test(without_the_file_the_costs_and_places_are_shown),
        cmocka_unit_test(a_changed_file_loses_no_cost_and_its_text_stays_text),
        cmocka_unit_test(the_editor_gets_the_path_as_one_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
