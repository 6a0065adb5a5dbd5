/* Which frames are one function. The recordings' figures are sums of their own samples: py-spy's by
 * name and file, V8's by call frame, and perf script's by file and symbol. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#define SORTED_ROWS(values) " --format json | jq -j '[.rows[] | " values "] | sort | join(\", \")'"
#define SELF SORTED_ROWS("select(.flat != 0) | \"\\(.name) \\(.flat)\"")
#define BOTH_SELF                                                                                  \
    SORTED_ROWS("select(.base_flat + .new_flat != 0) | \"\\(.name) "                               \
                "\\(.base_flat)>\\(.new_flat)\"")

static const char *self(const char *path, const char *options) {
    return shell_ok("profview top --no-symbolize %s %s" SELF, path, options);
}

static const char *changes(const char *base, const char *new) {
    return shell_ok("profview diff --no-symbolize %s %s" BOTH_SELF, base, new);
}

TEST(namesakes_in_real_recordings_are_rows_of_their_own) {
    const char *python = self("namesakes/names.pyspy.txt", "");
    assert_contains(python, "process (emails.py) 12, process (orders.py) 41");
    const char *node = self("namesakes/names.cpuprofile", "--type samples");
    assert_contains(node, "render (cart.js) 264, render (mail.js) 106");
    assert_contains(node, "total (cart.js:10) 42, total (cart.js:2) 155");
    const char *native = self("namesakes/names.perf.txt.gz", "--type samples");
    assert_contains(native, "books::price(double) 19, books::price(int) 52");
    assert_contains(native, "scan (csv.c) 45, scan (json.c) 26");
    assert_contains(self("namesakes/names.perf.txt.gz", "--type samples --raw-names"), "scan 71");
}

TEST(names_add_just_enough) {
    static const char *const cases[][2] = {
        {"f|/a/x.py 1\ng|/a/y.py 2\n", "f 1, g 2"},
        {"f|/a/x.py 1\nf|/a/y.py 2\n", "f (x.py) 1, f (y.py) 2"},
        {"f|/s/a/x.py 1\nf|/s/b/x.py 2\n", "f (a/x.py) 1, f (b/x.py) 2"},
        {"f|x.py|4|3 1\nf|x.py|5|3 2\nf|x.py|9|8 4\n", "f (x.py:3) 3, f (x.py:8) 4"},
        {"f||||/l/liba.so 1\nf||||/l/libb.so 2\n", "f [liba.so] 1, f [libb.so] 2"},
        {"read|x.py 1\nread||||libc.so.6 2\n", "read (x.py) 1, read [libc.so.6] 2"},
        {"next|x.js|2|2 1\nnext 2\n", "next (x.js) 1, next 2"},
        {"A.f||||||A.f(int) 1\nA.f||||||A.f() 2\n", "A.f() 2, A.f(int) 1"},
        {"A::f||||||_ZN1A1fEv 1\nA::f||||||_ZNK1A1fEv 2\n", "A::f() 1, A::f() const 2"},
        {"_ZN1TIiE1fEi 1\n_ZN1TIiE1fEd 2\n", "T::f(double) 2, T::f(int) 1"},
        /* The line of a header belongs to the static whose code is around it. */
        {"s|a.c|1||p|0x10 1\ns|b.c|1||p|0x90 2\ns|v.h|1||p|0x94 4\n", "s (a.c) 1, s (b.c) 6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(self(frames_file(cases[i][0]), ""), cases[i][1]);
}

TEST(one_function_is_never_divided) {
    static const char *const cases[] = {
        "f|./a/x.py 1\nf|a/x.py 2\n",
        "f|a.c|1||p|0x10 1\nf|/usr/include/c++/12/vector|9||p|0x14 2\n",
        "f|a.c|1||p|0x10 1\nf||||p|0x14 2\n",
        "f|a.c 1\nf|?? 2\n",
        "f|a.c|1||p|0x10 1\nf|b.c|5||p|0x14 1\nf|a.c|2||p|0x18 1\n",
        "f||||/a/libc-2.31.so 1\nf||||/b/libc.so.6 2\n",
        "f||||/tmp/perf-1.map 1\nf||||/tmp/perf-2.map 2\n",
        "f|gf.c|7|7|p|0x10 1\nf|gf.c|9|9|p|0x14 2\n",
        "_Z1fIiEvT_ 1\n_Z1fIdEvT_ 2\n",
        "_Z1fi 1\n_Z1fi.cold 2\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(self(frames_file(cases[i]), ""), "f 3");
    assert_string_equal(self(frames_file("a.F|p.go|3||p|0x10 1\na.F|p.y|9||p|0x14 2\n"), ""),
                        "a.F 3");
    assert_string_equal(self(text_file("_ZN1AC1Ei 1\n_ZN1AC2Ei 2\n"), ""), "A::A 3");
}

/* Two names that a run or a build gave one function, and what it is then called. */
static const char *const variants[][3] = {
    {"parse.constprop.0.isra.0", "parse.cold", "parse"},
    {"parse.part.3", "parse.llvm.1234567", "parse"},
    {"f(int) [clone .part.114]", "f(int)", "f(int)"},
    {"shop::total::h0123456789abcdef", "shop::total::hfedcba9876543210", "shop::total"},
    {"shop[3f0a9c1be2d47a66]::total", "shop[9b3d2a7c4e5f6a10]::total", "shop::total"},
    {"slices.Sort[go.shape.[]string]", "slices.Sort[...]", "slices.Sort[...]"},
    {"runtime.goexit.abi0", "runtime.goexit", "runtime.goexit"},
    {"Cart$$Lambda$12/0x0000000800c03000.run", "Cart$$Lambda/0x00007f10.run", "Cart$$Lambda.run"},
    {"Cart$$Lambda$2176.1600330912.apply", "Cart$$Lambda$14/00000000A4C03F10.apply",
     "Cart$$Lambda.apply"},
    {"Cart$$Lambda$3f0a9c1be2d47a66.apply", "Cart$$Lambda$9b3d2a7c.apply", "Cart$$Lambda.apply"},
    {"LCart$$Lambda$9/A4C03F10:.add", "LCart$$Lambda$12/0x00007f:.add", "LCart$$Lambda:.add"},
    {"jdk.proxy2.$Proxy41.get", "jdk.proxy3.$Proxy7.get", "jdk.proxy.$Proxy.get"},
    {"GeneratedMethodAccessor4.invoke", "GeneratedMethodAccessor71.invoke",
     "GeneratedMethodAccessor.invoke"},
    {"A$$SpringCGLIB$$0.f", "A$$SpringCGLIB$$1a2b.f", "A$$SpringCGLIB$$.f"},
    {"A$HibernateProxy$kQ3xYz.f", "A$HibernateProxy$Zp0.f", "A$HibernateProxy.f"},
    {"a/B.f_[j]", "a/B.f_[i]", "a/B.f"},
    {"void [A] B::F()[QuickJitted]", "void [A] B::F()[OptimizedTier1]", "void [A] B::F()"},
    {"JS:*f /a/x.js:3:7", "JS:~f /a/x.js:3:7", "f"},
    {"LazyCompile:*f /a/x.js:3", "InterpretedFunction:f /a/x.js:3", "f"},
    {"__strlen_avx2", "__strlen_sse2", "strlen"},
    {"__memcpy_sse2_unaligned", "__memmove_avx_unaligned_erms", "memmove"},
    {"memcpy", "__memcpy_generic", "memcpy"},
    {"__ieee754_exp_fma", "exp@@GLIBC_2.29", "exp"},
    {"__GI___libc_malloc", "malloc", "malloc"},
    {"_platform_memmove$VARIANT$Haswell", "_platform_memmove", "memmove"},
    {"#<Class:0x000055d0c0ffee00>#f", "#<Class:0x00007f00>#f", "#<Class:>#f"},
};

TEST(variants_are_one_function_within_a_profile_and_between_two) {
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const char *a = keep(string_format("m;%s 1\n", variants[i][0]));
        const char *b = keep(string_format("m;%s 2\n", variants[i][1]));
        const char *both = text_file(keep(string_format("%s%s", a, b)));
        assert_string_equal(self(both, ""), keep(string_format("%s 3", variants[i][2])));
        assert_string_equal(changes(text_file(a), text_file(b)),
                            keep(string_format("%s 1>2", variants[i][2])));
    }
}

TEST(the_files_of_a_routines_versions_do_not_divide_it) {
    assert_string_equal(changes(frames_file("__strlen_avx2|strlen-avx2.S|7||libc.so.6|0x10 1\n"),
                                frames_file("__strlen_evex|strlen-evex.S|9||libc.so.6|0x90 2\n")),
                        "strlen 1>2");
}

TEST(a_lone_variant_keeps_its_name_and_lookalikes_stay_apart) {
    static const char text[] = "A$1.run 1, A.run 1, __memmove_avx_unaligned_erms 1, __read_chk 1, "
                               "a.cold.f 1, a.f.func1 1, a.f.func2 1, a.part 1, a.partial 1, "
                               "parse.isra.0 1, read 1, read_[k] 1, shop::hash 1";
    const char *path = scratch_path("lookalikes");
    shell_ok("echo '%s' | sed 's/, /\\n/g; s/$/\\na 1/' >%s", text, path);
    assert_string_equal(self(path, "--ignore '^a$'"), text);
    assert_string_equal(self(text_file("main 1\nmain.main;main.cold 2\n"), ""),
                        "main 1, main.cold 2");
    assert_string_equal(self(text_file("f.isra.0 1\nf 2\n"), "--exact-names"), "f 2, f.isra.0 1");
}

TEST(numbered_closures_pair_in_order_between_two_profiles) {
    static const char *const forms[] = {"K.total$lambda$%d",      "J.lambda$total$%d",
                                        "S.$anonfun$total$%d",    "J$%d.run",
                                        "C+<>c.<Total>b__%d_0",   "C+<Run>d__%d.MoveNext",
                                        "a::total::{closure#%d}", "main.total.func%d"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *names[3];
        const struct span form = span_of(forms[i]);
        const size_t at = span_find(form, '%');
        for (int n = 0; n < 3; n++)
            names[n] =
                keep(string_format("%.*s%d%s", (int)at, form.data, 3 + n, form.data + at + 2));
        const char *base = text_file(keep(string_format("%s 7\n%s 2\n", names[0], names[1])));
        const char *new = text_file(keep(string_format("%s 7\n%s 2\n", names[1], names[2])));
        assert_string_equal(changes(base, new),
                            keep(string_format("%s 7>7, %s 2>2", names[1], names[2])));
        assert_string_equal(changes(base, base),
                            keep(string_format("%s 7>7, %s 2>2", names[0], names[1])));
    }
    const char *base = text_file("K.f$lambda$3 7\nK.f$lambda$4 2\n");
    const char *new = text_file("K.f$lambda$4 7\nK.f$lambda$5 2\n");
    assert_string_equal(shell_ok("profview diff %s %s --focus '\\$4$'" BOTH_SELF, base, new),
                        "K.f$lambda$4 7>7");
    /* Go says where each closure starts, and these are two. */
    assert_string_equal(
        changes(frames_file("a.f.func1|a.go|4|3 7\n"), frames_file("a.f.func2|a.go|9|8 2\n")),
        "a.f.func1 7>0, a.f.func2 0>2");
}

TEST(ids_of_threads_pair_between_two_profiles) {
    static const char *const ids[][2] = {{"thread (71)", "thread (95)"},
                                         {"Thread (7)", "Thread (9)"},
                                         {"[main tid=4]", "[main tid=8]"},
                                         {"java-10/11", "java-20/21"},
                                         {"Process64 a (5) Args:", "Process64 a (6) Args:"}};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        assert_string_equal(shell_ok("profview diff %s %s --format json | jq -j '.rows | length'",
                                     text_file(keep(string_format("%s;f 1\n", ids[i][0]))),
                                     text_file(keep(string_format("%s;f 1\n", ids[i][1])))),
                            "2");
}

/* The frames of two inputs, and the rows that they make side by side. */
static const char *const moves[][3] = {
    {"f|/r1/a/x.py 1\nf|/r1/b/x.py 2\n", "f|/opt/r2/a/x.py 1\nf|/opt/r2/b/x.py 2\n",
     "f (a/x.py) 1>1, f (b/x.py) 2>2"},
    {"f|x.py 1\nf|y.py 2\n", "f|/srv/x.py 1\nf|/srv/y.py 2\n", "f (x.py) 1>1, f (y.py) 2>2"},
    {"f|/m/a-1.0/src/d.rs 1\nf|/m/b-2/src/d.rs 2\n", "f|/m/a-1.1/src/d.rs 1\nf|/m/b-3/src/d.rs 2\n",
     "f (a-1.1/src/d.rs) 1>1, f (b-3/src/d.rs) 2>2"},
    {"f|/w/main.3f2a1b9c.js 1\n", "f|/w/main.77c0de12.js 1\n", "f 1>1"},
    {"f|x.js|5|5 1\nf|x.js|20|20 2\n", "f|x.js|8|8 1\nf|x.js|30|30 2\n",
     "f (x.js:30) 2>2, f (x.js:8) 1>1"},
    {"f||||/b/shop-old 1\nf||||libz.so 2\n", "f||||/b/shop-new 1\nf||||libz.so 2\n",
     "f [libz.so] 2>2, f [shop-new] 1>1"},
    /* Sampling missed one of two neighbours on each side; neither moved. */
    {"m|/s/m.py;f|/s/a/x.py 1\n", "m|/s/m.py;f|/s/b/x.py 20\n", "f (a/x.py) 1>0, f (b/x.py) 0>20"},
    {"f|x.js|5|5 1\nf|x.js|20|20 2\n", "f|x.js|20|20 2\n", "f (x.js:20) 2>2, f (x.js:5) 1>0"},
    /* One side cannot tell them apart. */
    {"f 3\n", "f|x.py 1\nf|y.py 2\n", "f 3>3"},
};

TEST(what_moved_between_two_inputs_is_one_row) {
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const char *base = frames_file(moves[i][0]);
        const char *new = frames_file(moves[i][1]);
        assert_string_equal(changes(base, new), moves[i][2]);
        assert_string_equal(self(keep(string_format("%s %s", base, new)), ""),
                            shell_ok("echo '%s' | jq -Rj 'gsub(\"(?<a>\\\\d+)>(?<b>\\\\d+)\"; "
                                     "\"\\([.[] | tonumber] | add)\")'",
                                     moves[i][2]));
    }
    assert_string_equal(changes(frames_file("f|x.js|5|5 1\nf|x.js|20|20 2\n"),
                                frames_file("f|x.js|20|20 1\nf|x.js|35|35 2\n")),
                        "f (x.js:20) 1>1, f (x.js:35) 2>2");
    assert_string_equal(changes(text_file("_Z1fi 1\n"), text_file("_Z1fl 2\n")), "f 1>2");
    assert_string_equal(changes(text_file("JS:* /a/x.js:3:9 1\nJS:* /a/x.js:7:2 2\n"),
                                text_file("JS:* /b/x.js:8:2 2\n")),
                        "(anonymous) /a/x.js:3:9 1>0, (anonymous) /b/x.js:8:2 2>2");
}

TEST(a_recording_moved_down_and_elsewhere_equals_itself) {
    shell_ok("sed -E 's|/srv/ledger/|/opt/r2/|g' namesakes/names.cpuprofile | "
             "jq '(.nodes[].callFrame | select(.url | test(\"r2\")) | .lineNumber) += 7' "
             ">$SCRATCH/moved");
    assert_string_equal(
        shell_ok("profview diff namesakes/names.cpuprofile $SCRATCH/moved --format json | "
                 "jq -j '[.rows[] | .base_cum == .new_cum] | all'"),
        "true");
}

TEST(places_in_names_are_parsed_out) {
    static const char *const cases[][2] = {
        {"work (app/x.py:12)", "work app/x.py:12"},
        {"work (C:\\Program Files (x86)\\x.py:12)", "work C:\\Program Files (x86)\\x.py:12"},
        {"_load (<frozen importlib._bootstrap>:7)", "_load <frozen importlib._bootstrap>:7"},
        {"work (app/x.py)", "work app/x.py"},
        {"<module> (gunicorn:8)", "<module> gunicorn:8"},
        {"/srv/x.py:Cart.total:4", "Cart.total /srv/x.py:4"},
        {"<frozen runpy>:_run_code:88", "_run_code <frozen runpy>:88"},
        {"block (2 levels) in total - /app/cart.rb:12",
         "block (2 levels) in total /app/cart.rb:12"},
        {"sleep [c function] - (unknown)", "sleep [c function]"},
        {"JS:*get total /my app/x.js:3:7_[j]", "get total /my app/x.js:3"},
        {"~f /a/x.js:3", "f /a/x.js:3"},
        {"py::Cart.total:/srv/x.py", "Cart.total /srv/x.py"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            self(text_file(keep(string_format("m;%s 1\n", cases[i][0]))), "--granularity line"),
            keep(string_format("%s 1", cases[i][1])));
    static const char *const others[] = {
        "thread (7)", "GET (example.org:80)", "a - b",  "Script::Run", "kworker/0:1",
        "f(a.c)",     "Function::Call(int)",  "x (1.5)"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *line = keep(string_format("%s 1", others[i]));
        assert_string_equal(
            self(text_file(keep(string_format("m;%s\n", line))), "--granularity line"), line);
    }
}

TEST(source_finds_the_lines_in_names) {
    assert_string_equal(shell_ok("profview source 'process.*orders' namesakes/names.pyspy.txt "
                                 "--source ../producers/namesakes/py "
                                 "--format json | jq -j '.rows[] | select(.line == 23) | "
                                 "\"\\(.flat) \\(.text | test(\"i %% 7\"))\"'"),
                        "17 true");
}

#define SPY                                                                                        \
    "m (m.py:1);work (x.py:12) 5\nm (m.py:2);work (x.py:13) 4\nm (m.py:2);work (y.py:3) 10\n"

TEST(recorded_names_still_select) {
    const char *path = text_file(SPY);
    assert_string_equal(self(path, "--focus 'work \\(x.py:12\\)'"), "work (x.py) 5");
    assert_string_equal(self(path, "--focus '^work \\(x.py\\)$'"), "work (x.py) 9");
    assert_string_equal(self(path, "--focus '^work$'"), "work (x.py) 9, work (y.py) 10");
    assert_contains(shell_ok("profview callers 'x.py:13' %s", path), "work (x.py)");
    assert_contains(shell_ok("profview callers '^work$' %s", path), "work (y.py)");
    screen_open(80, 14, "%s --zoom 'm (m.py:2);work (x.py:13)'", path);
    assert_string_equal(screen_selected(), "work (x.py)");
    assert_lacks(screen_text(), "No function");
    assert_lacks(screen_text(), "y.py");
    const char *merged = frames_file("m;f|x.py;g 1\nm;f|y.py 5\n");
    screen_open(80, 20, "%s --select f", merged);
    assert_string_equal(screen_selected(), "f (y.py)");
    assert_contains(screen_keys(":focus<Enter>"), "all 5");
    screen_open(80, 20, "%s --zoom 'm;f;g'", merged);
    assert_string_equal(screen_selected(), "g");
    screen_close();
}

TEST(saving_keeps_recorded_names) {
    assert_string_equal(stacks_of(text_file(SPY), ""), SPY);
    assert_string_equal(stacks_of(text_file("f_[i] 1\nf_[j] 2\n"), ""), "f_[i] 1\nf_[j] 2\n");
    shell_ok(
        "profview convert --to folded --type samples namesakes/names.perf.txt.gz >$SCRATCH/saved");
    assert_string_equal(self(scratch_path("saved"), ""),
                        self("namesakes/names.perf.txt.gz", "--type samples"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(namesakes_in_real_recordings_are_rows_of_their_own),
        cmocka_unit_test(names_add_just_enough),
        cmocka_unit_test(one_function_is_never_divided),
        cmocka_unit_test(variants_are_one_function_within_a_profile_and_between_two),
        cmocka_unit_test(the_files_of_a_routines_versions_do_not_divide_it),
        cmocka_unit_test(a_lone_variant_keeps_its_name_and_lookalikes_stay_apart),
        cmocka_unit_test(numbered_closures_pair_in_order_between_two_profiles),
        cmocka_unit_test(ids_of_threads_pair_between_two_profiles),
        cmocka_unit_test(what_moved_between_two_inputs_is_one_row),
        cmocka_unit_test(a_recording_moved_down_and_elsewhere_equals_itself),
        cmocka_unit_test(places_in_names_are_parsed_out),
        cmocka_unit_test(source_finds_the_lines_in_names),
        cmocka_unit_test(recorded_names_still_select),
        cmocka_unit_test(saving_keeps_recorded_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
