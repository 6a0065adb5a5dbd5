#include "tests/support/constructed.h"
#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define BOOKS "calls/books.dhat.json"

/* The program holds 40 blocks of 1000 bytes, frees them, and ends with 3 of 100. */
TEST(every_measure_is_a_type) {
    assert_string_equal(stacks_of(BOOKS, ""), "main;remember;malloc 40300\n");
    assert_string_equal(stacks_of(BOOKS, "--type alloc_objects"), "main;remember;malloc 43\n");
    assert_string_equal(stacks_of(BOOKS, "--type peak_space"), "main;remember;malloc 40000\n");
    assert_string_equal(stacks_of(BOOKS, "--type inuse_space"), "main;remember;malloc 300\n");
}

TEST(other_modes_have_fewer_types) {
    const char *path = text_file(
        "{\"dhatFileVersion\": 2, \"mode\": \"ad-hoc\", \"bklt\": false, \"bsu\": \"units\", "
        "\"pps\": [{\"tb\": 7, \"tbk\": 2, \"fs\": [2, 1]}], \"ftbl\": [\"[root]\", "
        "\"0x1: app::main (src/main.rs:4:9)\", \"0x2: <T as U>::f (???:0:0)\"]}");
    assert_string_equal(
        shell_ok("profview info --format json %s | jq -c '[.types[] | .name, .unit]'", path),
        "[\"alloc_space\",\"units\",\"alloc_objects\",\"count\"]\n");
    assert_string_equal(stacks_of(path, "--granularity line"),
                        "app::main src/main.rs:4;<T as U>::f 7\n");
}

TEST(damage_is_named) {
    assert_contains(text_refusal("{\"dhatFileVersion\": 3, \"pps\": []}"), "version 3");
    assert_contains(
        text_refusal("{\"dhatFileVersion\": 2, \"pps\": [{\"fs\": [1]}], \"ftbl\": [\"\"]}"),
        "the frame 1");
    assert_true(load_mutants("dhat", read_whole_file(BOOKS), 200) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_measure_is_a_type),
        cmocka_unit_test(other_modes_have_fewer_types),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
