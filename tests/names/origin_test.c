/* Whose code a function is, and its package. Paths and names are as each toolchain writes them. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

static const char *column(const char *stacks, const char *options, const char *program) {
    return shell_ok(
        "profview top --no-symbolize --format json %s %s | jq -j '[.rows[] | %s] | join(\", \")'",
        frames_file(stacks), options, program);
}

/* A frame, its origin and its package. */
static const char *const functions[][3] = {
    {"main.run|/src/shop/main.go", "own", "main"},
    {"example.org/shop/cart.(*Cart).Total|/src/shop/cart/c.go", "own", "example.org/shop/cart"},
    {"example.org/shop/cart.Cart.Total", "own", "example.org/shop/cart"},
    {"encoding/json.Marshal|/usr/lib/go/src/encoding/json/encode.go", "library", "encoding/json"},
    {"net/http.HandlerFunc.ServeHTTP", "library", "net/http"},
    {"slices.Sort[go.shape.[]example.org/a.T]", "library", "slices"},
    {"github.com/a/b.F|/go/pkg/mod/github.com/a/b@v1.2.0/f.go", "library", "github.com/a/b"},
    {"github.com/a/b.F|github.com/a/b@v1.2.0/f.go", "library", "github.com/a/b"},
    {"github.com/a/b.F|/src/vendor/github.com/a/b/f.go", "library", "github.com/a/b"},
    {"google.golang.org/grpc.(*Server).Serve", "library", "google.golang.org/grpc"},
    {"runtime.memmove|runtime/memmove_amd64.s", "runtime", "runtime"},
    {"runtime.mallocgc", "memory", "runtime"},
    {"runtime.nextSample|runtime/malloc.go", "memory", "runtime"},

    {"scan|/src/io/csv.c|||/usr/bin/shop", "own", "/src/io"},
    {"clone|/src/tree.c|||/usr/bin/shop", "own", "/src"},
    {"shop::Cart::total||||/opt/shop/libcart.so", "own", "shop"},
    {"deflate||||/usr/lib/x86_64-linux-gnu/libz.so.1", "library", "[libz.so.1]"},
    {"png_read||||/usr/lib64/libpng16.so.16", "library", "[libpng16.so.16]"},
    {"std::sort|/usr/include/c++/12/bits/stl_algo.h|||/opt/shop", "library", "std"},
    {"parse|/src/third_party/yaml/p.c", "library", "yaml"},
    {"__memmove_avx_unaligned_erms", "library", "<unknown>"},
    {"_int_malloc||||/lib/libc.so.6", "memory", "[libc.so.6]"},
    {"_Znwm||||/lib/libstdc++.so.6", "memory", "[libstdc++.so.6]"},
    {"arena_run||||/lib/libjemalloc.so.2", "memory", "[libjemalloc.so.2]"},
    {"__libc_start_main||||/lib/libc.so.6", "runtime", "[libc.so.6]"},
    {"vfs_read||||[kernel.kallsyms]", "kernel", "[kernel]"},
    {"libc.so.1`qsort", "library", "[libc.so.1]"},

    {"shop::cart::total|src/cart.rs", "own", "shop"},
    {"<shop::Cart as core::fmt::Display>::fmt", "own", "shop"},
    {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "library", "alloc"},
    {"ahash::f|/h/.cargo/registry/src/index.crates.io-6f17/ahash-0.8.3/src/l.rs", "library",
     "ahash"},
    {"__rust_alloc", "memory", "<unknown>"},
    {"std::rt::lang_start|/rustc/b149/library/std/src/rt.rs", "runtime", "std"},

    {"com.example.shop.Cart.total|com/example/shop/Cart.java", "own", "com.example.shop"},
    {"net.example.Main.run", "own", "net.example"},
    {"io/shop/Cart.total_[j]", "own", "io.shop"},
    {"java.util.HashMap.get", "library", "java.util"},
    {"io/netty/channel/Channel.read", "library", "io.netty.channel"},
    {"org.springframework.A$$Lambda$1/0x0800.run", "library", "org.springframework"},
    {"CompileBroker::invoke||||/jdk/lib/server/libjvm.so", "runtime", "[libjvm.so]"},
    {"G1ParScanThreadState::trim_queue||||libjvm.so", "memory", "[libjvm.so]"},

    {"work (shop/views/cart.py:3)", "own", "shop"},
    {"free|/srv/shop/pool.py", "own", "/srv/shop"},
    {"dumps|/usr/lib/python3.11/json/__init__.py", "library", "json"},
    {"get|/srv/venv/lib/python3.11/site-packages/flask/app.py", "library", "flask"},
    {"wait (threading.py:320)", "library", "threading"},
    {"sum (numpy/core/fromnumeric.py:9)", "library", "numpy"},
    {"_load (<frozen importlib._bootstrap>:7)", "runtime", "importlib"},
    {"_PyEval_EvalFrameDefault||||/usr/bin/python3.11", "runtime", "[python3.11]"},

    {"render|/app/src/cart.js", "own", "/app/src"},
    {"parse|/app/node_modules/a/node_modules/@babel/parser/lib/i.js", "library", "@babel/parser"},
    {"readFileSync|node:fs", "library", "node:fs"},
    {"Module._load|node:internal/modules/cjs/loader", "runtime", "node:internal"},
    {"(garbage collector)", "memory", "<unknown>"},

    {"total - /app/models/cart.rb:3", "own", "/app/models"},
    {"call - /usr/local/bundle/gems/rack-3.0.8/lib/rack.rb:3", "library", "rack"},
    {"sleep [c function] - (unknown)", "library", "<unknown>"},

    {"App\\Shop\\Cart::total|/www/src/Shop/Cart.php", "own", "App\\Shop"},
    {"Twig\\Env::load|/www/vendor/twig/twig/src/Env.php", "library", "twig/twig"},

    {"Shop!Shop.Orders.Cart.Total(int32)", "own", "Shop.Orders"},
    {"System.Private.CoreLib!System.Text.StringBuilder.Append(wchar)", "library", "System.Text"},
    {"instance void [Newtonsoft.Json] Newtonsoft.Json.JsonReader::Read()", "library",
     "Newtonsoft.Json"},
    {"WKS::gc_heap::mark_phase||||libcoreclr.so", "memory", "WKS"},
};

TEST(each_language_has_its_rules) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        assert_string_equal(
            keep(string_format("%s: %s", functions[i][0],
                               column(keep(string_format("%s 1\n", functions[i][0])),
                                      "--granularity package", ".origin, .name"))),
            keep(string_format("%s: %s, %s", functions[i][0], functions[i][1], functions[i][2])));
}

TEST(a_go_program_built_from_the_module_cache_is_its_own) {
    assert_string_equal(
        column("main.main|/m/a.org/t@v1.0.0/main.go;a.org/t/x.F|/m/a.org/t@v1.0.0/x/f.go;"
               "b.org/y.G|/m/b.org/y@v2.0.0/g.go 1\n",
               "--sort name", ".origin"),
        "own, library, own");
}

#define STACKS                                                                                     \
    "runtime.main;main.a;sort.Slice;main.less;strings.Compare 1\n"                                 \
    "runtime.main;main.a;sort.Slice 2\n"                                                           \
    "runtime.main 4\n"                                                                             \
    "runtime.gcBgMarkWorker;runtime.scanobject 8\n"                                                \
    "runtime.main;fmt.init 16\n"

TEST(own_only_charges_the_innermost_own_frame_and_loses_nothing) {
    static const char expected[] =
        "[library] 16\n[memory] 8\n[no stack] 32\n[runtime] 4\nmain.a 2\nmain.a;main.less 1\n";
    const char *path = text_file(STACKS " 32\n");
    assert_string_equal(stacks_of(path, "--own-only"), expected);
    assert_string_equal(stacks_of(path, "--own-only --fold-recursion"), expected);
    shell_ok("profview convert --own-only %s -o $SCRATCH/own.pb", path);
    assert_string_equal(stacks_of(scratch_path("own.pb"), ""), expected);
    assert_string_equal(stacks_of(path, "--own-only --focus sort"),
                        "main.a 2\nmain.a;main.less 1\n");
    assert_string_equal(stacks_of(path, "--own-only --focus sort --granularity package"),
                        "main 2\nmain;main 1\n");
    assert_contains(shell_ok("profview source --own-only memory %s", path), "[memory]");
    assert_string_equal(
        shell_ok("profview diff --own-only %s %s --format json | jq -j '[.rows[].new_flat] | add'",
                 path, path),
        "31");
}

TEST(own_replaces_the_guess) {
    assert_string_equal(
        column(STACKS, "--own '^sort' --focus less --sort name", ".name + \" \" + .origin"),
        "main.a library, main.less library, runtime.main runtime, sort.Slice own, strings.Compare "
        "library");
    assert_string_equal(column("f|/a/x.py;g|/b/y.py 1\n", "--own ^/a/ --own-only", ".name, .file"),
                        "f, /a/x.py");
    assert_refused(shell("profview top --own '(' shop.cpu.pprof"), "bad pattern");
}

/* pprof's rows under -show are sums by innermost match too. */
TEST(own_only_agrees_with_pprof_on_a_real_profile) {
    assert_string_equal(shell_ok("profview top --own-only --format tsv shop.cpu.pprof | grep -v "
                                 "'^\\[' | tail -n +2 | cut -f1-3 | LC_ALL=C sort"),
                        shell_ok("zstd -dc shop/expected.tsv.zst | grep -P '^show\\t' | cut -f2-"));
}

TEST(the_viewer_filters_by_the_selected_package) {
    screen_open(80, 20, "%s --granularity package --view top --select sort", text_file(STACKS));
    assert_contains(screen_keys(":focus<Enter>"), "strings");
    assert_lacks(screen_text(), "fmt");
    assert_lacks(screen_keys(":own-only<Enter>"), "strings");
    screen_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_has_its_rules),
        cmocka_unit_test(a_go_program_built_from_the_module_cache_is_its_own),
        cmocka_unit_test(own_only_charges_the_innermost_own_frame_and_loses_nothing),
        cmocka_unit_test(own_replaces_the_guess),
        cmocka_unit_test(own_only_agrees_with_pprof_on_a_real_profile),
        cmocka_unit_test(the_viewer_filters_by_the_selected_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
