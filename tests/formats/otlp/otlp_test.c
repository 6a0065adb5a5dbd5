#include "base/memory.h"
#include "tests/support/constructed.h"
#include "tests/support/mutants.h"

#define SHOP "../fuzz/inputs/otlp-json/shop.json"
#define STRINGS(field)                                                                             \
#field "'' " #field "'samples' " #field "'count' " #field "'main' " #field "'spin' " #field    \
           "'thread.name' "
#define CODE(locations, functions)                                                                 \
#locations "{} " #locations "{3{1:1}} " #locations "{3{1:2}} " #functions "{} " #functions     \
               "{1:3} " #functions "{1:4} "
#define PROFILE(fields) "1{1{1{1'service.name' 2{1'shop'}}} 2{2{1{1:1 2:2} " fields "}}} "
#define DICTIONARY "2{1{} " CODE(2, 3) STRINGS(5) "6{} 6{1:5 2{1'pool'}} 7{} 7{1[2 1]} 7{1[1]}} "
#define TWO_TIMES "x2a10 x0100000000000001 x0200000000000001 "
#define EXPECTED                                                                                   \
    "service.name=shop;thread.name=(none);main 2\nservice.name=shop;thread.name=pool;main;spin "   \
    "9\n"

static const char *const versions[][2] = {
    {"1.10 or 1.11", PROFILE("2{1:1 2[1] 4[4 5]} 2{1:2 " TWO_TIMES "}") DICTIONARY},
    {"1.8 or 1.9", PROFILE("2{1:1 2[4 5] 3[1]} 2{1:2 " TWO_TIMES "}") DICTIONARY},
    {"1.7", PROFILE("2{2:2 3[9] 4[0]} 2{1:1 2:1 6[7 8]} 3[2 1]") "2{" CODE(2, 3)
                STRINGS(5) "6{1'thread.name' 2{1'pool'}}}"},
    {"1.4 or 1.5", PROFILE("2{2:2 3[9] 4[0]} 2{1:1 2:1 3[2]} 5[2 1] " CODE(4, 6)
                               STRINGS(10) "7{1'thread.name' 2{1'pool'}}")},
};

TEST(every_schema_gives_the_same_stacks_and_labels) {
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *path = proto_file("%s", versions[i][1]);
        assert_string_equal(stacks_of(path, "--group-by service.name,thread.name"), EXPECTED);
        assert_contains(shell_ok("profview info %s", path), versions[i][0]);
        assert_true(load_mutants("otlp", proto_bytes(versions[i][1]), 150) > 0);
    }
}

TEST(a_second_field_is_attributes_only_if_it_can_be) {
    assert_string_equal(stacks_of(proto_file(PROFILE("2{1:2 2[1] " TWO_TIMES "}") DICTIONARY), ""),
                        "main 2\n");
    assert_string_equal(
        stacks_of(proto_file(PROFILE("2{1:2 2[1 9] " TWO_TIMES "}") DICTIONARY), ""), "main 10\n");
    assert_string_equal(stacks_of(proto_file(PROFILE("2{1:2 2[1]}") DICTIONARY), ""), "main 1\n");
}

TEST(other_schemas_are_refused_by_name) {
    static const char *const cases[][2] = {
        {"1{2{2{1'0123456789abcdef' x110100000000000000 8{}}}}", "schema 1.3;"},
        {PROFILE("2{2:1 3[9]} 3[0]") "3{} 6'' 6'samples' 6'count'", "schema 1.6;"},
        {PROFILE("2{1:1 4[1] 9:1}") DICTIONARY, "unknown version"},
        {PROFILE("2{1:1 4[1]}"), "cut short"},
        {PROFILE("2{1:7 4[1]}") DICTIONARY, "there is no stack 7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell("profview top %s", proto_file("%s", cases[i][0])), cases[i][1]);
    assert_refused(shell("sed s/stackIndex/stackId/ " SHOP " | profview top -"), "unknown version");
}

TEST(requests_follow_one_another_with_or_without_lengths) {
    const struct span request = proto_bytes(versions[0][1]);
    const char *framings[] = {"", keep(string_format("x%08zx ", request.length)),
                              keep(string_format("x%010zx ", request.length))};
    for (size_t i = 0; i < COUNT_OF(framings); i++)
        assert_string_equal(stacks_of(proto_file("%s%s %s%s", framings[i], versions[0][1],
                                                 framings[i], versions[0][1]),
                                      ""),
                            "main 4\nmain;spin 18\n");
    shell_ok("jq -c . " SHOP " " SHOP " >$SCRATCH/lines");
    assert_string_equal(stacks_of("$SCRATCH/lines", ""), "main;spin 4\nmain;spin;[libm.so.6] 14\n");
}

TEST(samples_wait_for_their_tables_in_a_temporary_file) {
    struct buffer samples = {0};
    for (int i = 0; i < 320000; i++)
        buffer_add_text(&samples, "2{1:2 4[1 2]} 2{1:1 4[1000]} ");
    const char *path = proto_file(PROFILE("%s") PROFILE("2{1:2 4[5]}") DICTIONARY, samples.data);
    buffer_release(&samples);
    assert_string_equal(stacks_of(path, ""), "main 960005\nmain;spin 320000000\n");
    assert_refused(shell("head -c 5000000 %s | profview top -", path), "cut short");
}

TEST(json_has_times_links_and_inlining) {
    assert_string_equal(stacks_of(SHOP, "--since +3s --group-by thread.id,span_id"),
                        "thread.id=18;span_id=eee19b7ec3c1b174;main;spin 1\n");
    assert_contains(shell_ok("profview top " SHOP), "spin (inline)");
    assert_string_equal(
        shell_ok("sed -E 's/([a-z])([A-Z])/\\1_\\l\\2/g' " SHOP " | profview convert --to folded"),
        shell_ok("profview convert --to folded " SHOP));
    assert_true(load_mutants("otlp-json", read_whole_file(SHOP), 300) > 0);
}

TEST(a_real_request_is_the_same_in_both_encodings) {
    const char *folder = corpus_folder();
    assert_string_equal(stacks_of(keep(string_format("%s/otlp/ebpf-v1_8.pb", folder)),
                                  "--type events --group-by thread.name"),
                        stacks_of(keep(string_format("%s/otlp/ebpf-v1_8.json.gz", folder)),
                                  "--type events --group-by thread.name"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_schema_gives_the_same_stacks_and_labels),
        cmocka_unit_test(a_second_field_is_attributes_only_if_it_can_be),
        cmocka_unit_test(other_schemas_are_refused_by_name),
        cmocka_unit_test(requests_follow_one_another_with_or_without_lengths),
        cmocka_unit_test(samples_wait_for_their_tables_in_a_temporary_file),
        cmocka_unit_test(json_has_times_links_and_inlining),
        cmocka_unit_test(a_real_request_is_the_same_in_both_encodings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
