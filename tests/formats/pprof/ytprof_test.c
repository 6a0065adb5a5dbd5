/* Constructed files: their sources say what they hold. */
#include "tests/support/constructed.h"
#include "tests/support/harness.h"

static const char *encode(const char *name) {
    return txtpb_file(name, "", "ytprof.pb.gz");
}

static const char *flat_rows(const char *file, const char *options) {
    return shell_ok(
        "profview top %s %s --format json | jq -r '[.rows[] | select(.flat > 0) | "
        "\"\\(.group // \"\") \\(.name) \\(.flat)\" | ltrimstr(\" \")] | sort | join(\"|\")'",
        file, options);
}

TEST(heap_by_tag_equals_the_gauges) {
    const char *heap = encode("ytprof/heap");
    assert_string_equal(
        shell_ok("profview labels %s --format json | jq -cS '[.keys[] | select(.key == \"user\" or "
                 ".key == \"rpc\") | {(.key): (.values | map({(.value // \"none\"): .total}) | "
                 "add)}] | add'",
                 heap),
        "{\"rpc\":{\"Read\":900,\"none\":100},\"user\":{\"ann\":600,\"bob\":300,\"none\":100}}\n");
    assert_string_equal(shell_ok("profview top %s --format json | jq -c '[.type, .total]'", heap),
                        "[\"space\",1000]\n");
}

TEST(heap_tags_nest) {
    assert_string_equal(
        shell_ok("profview convert %s --to folded --group-by rpc,user --where rpc=Read | sort",
                 encode("ytprof/heap")),
        "rpc=Read;user=ann;main;ReadRows 600\nrpc=Read;user=bob;main;ReadRows 300\n");
}

TEST(allocator_frames_are_dropped) {
    assert_string_equal(flat_rows(encode("ytprof/heap"), ""), "ReadRows 900|main 100\n");
}

TEST(sizes_are_numbers_even_when_zero) {
    const char *heap = encode("ytprof/heap");
    assert_string_equal(flat_rows(heap, "--where allocated_size=150B..1kB"), "ReadRows 600\n");
    assert_string_equal(flat_rows(heap, "--where requested_alignment=0"),
                        "ReadRows 900|main 100\n");
}

TEST(cpu_is_in_microseconds) {
    const char *cpu = encode("ytprof/cpu");
    assert_string_equal(flat_rows(cpu, ""), "Compress 1200000|main 300000\n");
    assert_string_equal(flat_rows(cpu, "--where thread=Control --type sample"), "main 30\n");
    assert_contains(shell_ok("profview top %s", cpu), "cpu 1.50s   150 samples");
    assert_lacks(shell_ok("profview info %s", cpu), "waiting");
}

TEST(lost_samples_are_warnings) {
    const struct outcome outcome = shell("profview top %s", encode("ytprof/cpu"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "warning: ytprof lost samples to timer signal overruns: 7");
    assert_contains(outcome.err, "warning: ytprof lost samples to queue overflows: 2");
    assert_string_equal(
        shell("profview top %s", txtpb_file("ytprof/cpu", "s/=[27]/=0/", "whole.pb.gz")).err, "");
}

TEST(lock_waits_are_not_scaled) {
    const char *info = shell_ok("profview info %s", encode("ytprof/lock"));
    assert_contains(info, "cpu is time spent waiting");
    assert_contains(info, "10ms");
}

TEST(addresses_alone_are_shown_by_binary) {
    const char *lock = encode("ytprof/lock");
    assert_string_equal(flat_rows(lock, ""), "<unknown> 1000000|[ytserver-node] 9000000\n");
    assert_contains(flat_rows(lock, "--granularity address"),
                    "0000000000402000 [ytserver-node] 9000000");
    assert_contains(shell("profview top %s", lock).err, "without names: ytserver-node 90");
}

TEST(addresses_take_names_from_the_program) {
    const char *edit =
        shell_ok("cd $SCRATCH; echo 'void Spin(void) {} int main(void) { Spin(); }' | "
                 "gcc -no-pie -xc -o ytserver-node - && nm ytserver-node | awk '"
                 "$3 == \"main\" { print \"s/0x401000/0x\" $1 \"/\" } "
                 "$3 == \"Spin\" { print \"s/0x402000/0x\" $1 \"/\" }'");
    assert_string_equal(
        flat_rows(txtpb_file("ytprof/lock", edit, "lock.pb.gz"), "--binary $SCRATCH/ytserver-node"),
        "<unknown> 1000000|Spin 9000000\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_by_tag_equals_the_gauges),
        cmocka_unit_test(heap_tags_nest),
        cmocka_unit_test(allocator_frames_are_dropped),
        cmocka_unit_test(sizes_are_numbers_even_when_zero),
        cmocka_unit_test(cpu_is_in_microseconds),
        cmocka_unit_test(lost_samples_are_warnings),
        cmocka_unit_test(lock_waits_are_not_scaled),
        cmocka_unit_test(addresses_alone_are_shown_by_binary),
        cmocka_unit_test(addresses_take_names_from_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
