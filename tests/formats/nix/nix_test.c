#include "formats/nix/frame.h"
#include "tests/support/harness.h"

#define EXAMPLE "nix/example.profile"

static const char *profile_of(const char *text) {
    return scratch_file("nix.profile", span_of(text));
}

static const char *folded(const char *file, const char *options) {
    return shell_ok("profview convert %s --to folded %s | LC_ALL=C sort", file, options);
}

static const char *format_of(const char *text) {
    return shell_ok("profview info %s | grep -i '^format'", profile_of(text));
}

TEST(the_example_adds_up) {
    assert_string_equal(folded(EXAMPLE, ""), "functor;my fn 2\n"
                                             "primop derivationStrict:demo-1.0 4\n"
                                             "primop map;double 5\n"
                                             "primop map;«none»:0;/src/a.nix:7:3 1\n");
    assert_string_equal(
        shell_ok("profview top " EXAMPLE " --format json | jq -c '[.type, .unit, .total]'"),
        "[\"samples\",\"count\",12]\n");
}

TEST(frames_are_split) {
    static const struct {
        const char *text, *name, *file;
        int line, column;
        enum frame_kind kind;
    } cases[] = {
        {"/a.nix:4:12:double", "double", "/a.nix", 4, 12, FRAME_PLAIN},
        {"/a.nix:7:3", "/a.nix:7:3", "/a.nix", 7, 3, FRAME_PLAIN},
        {"«none»:0", "«none»:0", "", 0, 0, FRAME_PLAIN},
        {"«none»:0:f", "f", "", 0, 0, FRAME_PLAIN},
        {"primop add", "primop add", "", 0, 0, FRAME_BUILTIN},
        {"«stdin»:1:2:primop derivationStrict", "primop derivationStrict", "«stdin»", 1, 2,
         FRAME_BUILTIN},
        {"primop derivationStrict:a:1:2", "primop derivationStrict:a:1:2", "", 0, 0,
         FRAME_DERIVATION},
        {"<nix/fetchurl.nix>:12:1:f'", "f'", "<nix/fetchurl.nix>", 12, 1, FRAME_PLAIN},
        {"«git+ssh://host:22:1:/r»/x.nix:3:4:g", "g", "«git+ssh://host:22:1:/r»/x.nix", 3, 4,
         FRAME_PLAIN},
        {"/at/10:30:x/a.nix:3:4:g", "g", "/at/10:30:x/a.nix", 3, 4, FRAME_PLAIN},
        {"/a.nix:1:2:\"b:3:4\"", "b:3:4", "/a.nix", 1, 2, FRAME_PLAIN},
        {"/a.nix:1:2:\"\\\"\\\\\\n\\t\\${\"", "\"\\\n\t${", "/a.nix", 1, 2, FRAME_PLAIN},
        {"/a.nix:1:2:\"primop x\"", "primop x", "/a.nix", 1, 2, FRAME_PLAIN},
        {"/a.nix:99999999999:1", "/a.nix:99999999999:1", "", 0, 0, FRAME_PLAIN},
        {"«open:1:2", "«open:1:2", "", 0, 0, FRAME_PLAIN},
    };
    struct builder *builder = builder_new();
    const struct profile *profile = builder_profile(builder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct frame *frame =
            profile_frame(profile, nix_frame_add(builder, span_of(cases[i].text)));
        assert_string_equal(profile_text(profile, frame->name), cases[i].name);
        assert_string_equal(profile_text(profile, frame->file), cases[i].file);
        assert_int_equal(frame->line, cases[i].line);
        assert_int_equal(frame->column, cases[i].column);
        assert_int_equal(frame->kind, cases[i].kind);
    }
    builder_free(builder);
}

TEST(call_sites_are_one_row_until_lines_are_asked_for) {
    const char *file = profile_of("/a.nix:1:1:f 1\n/a.nix:2:1:f 2\n/b.nix:1:1:f 4\n");
    assert_string_equal(folded(file, ""), "f 7\n");
    assert_string_equal(folded(file, "--granularity file"), "/a.nix 3\n/b.nix 4\n");
    assert_string_equal(folded(file, "--granularity line"),
                        "f /a.nix:1 1\nf /a.nix:2 2\nf /b.nix:1 4\n");
}

TEST(cost_goes_to_the_innermost_derivation) {
    const char *file = profile_of(
        "/a.nix:1:1:primop derivationStrict:app;/a.nix:2:1:f 1\n"
        "/a.nix:1:1:primop derivationStrict:app;primop derivationStrict:lib;/a.nix:2:1:f 2\n"
        "/a.nix:2:1:f 4\n");
    assert_string_equal(shell_ok("profview labels %s --format json | jq -c '.keys[] | [.key, "
                                 "(.values | sort_by(.total)[] | .value, .total)]'",
                                 file),
                        "[\"derivation\",\"app\",1,\"lib\",2,null,4]\n");
    assert_contains(folded(file, "--group-by derivation --show '^f$'"), "derivation=lib;f 2\n");
}

TEST(a_period_turns_counts_into_time) {
    assert_string_equal(
        shell_ok("profview top " EXAMPLE " --period 10ms --format json | jq -c '[.unit, .total]'"),
        "[\"nanoseconds\",120000000]\n");
}

TEST(other_output_and_a_partial_line_are_skipped) {
    const char *file = profile_of("42\n/a.nix:1:1:f;primop add 3\nbuilt 7\n/a.nix:1:1:f;/a.n");
    const struct outcome outcome = shell("profview convert %s --to folded", file);
    assert_string_equal(outcome.out, "f;primop add 3\n");
    assert_contains(outcome.err, "skipped 3 lines: line 1: not a Nix stack");
    assert_refused(shell("profview top --strict %s", file), "line 1");
}

TEST(saved_and_compressed_files_read_alike) {
    assert_string_equal(shell_ok("sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r\\n/' " EXAMPLE
                                 " | zstd | profview convert --to folded | LC_ALL=C sort"),
                        folded(EXAMPLE, ""));
}

TEST(a_semicolon_in_a_name_loses_no_weight) {
    assert_string_equal(folded(profile_of("/a.nix:1:1:f;/a.nix:1:1:\"x;y\" 2\n"), ""),
                        "f;\"x;y\" 2\n");
}

TEST(other_folded_stacks_are_left_alone) {
    assert_contains(format_of("/a.nix:1:1 2\n"), "nix");
    assert_contains(format_of("/app/a.js:1:1;/app/b.js:2:2 3\n"), "folded");
    assert_contains(format_of(folded(EXAMPLE, "")), "folded");
    assert_contains(format_of("/a.nix:1:1:f 2 3\n/a.nix:1:1:g 4 5\n"), "folded");
}

TEST(a_first_line_may_be_ten_thousand_deep) {
    const struct outcome outcome = shell(
        "awk 'BEGIN { for (n = 0; n < 3; n++) { for (i = 1; i < 10000; i++) printf "
        "\"/nix/store/%%032d-source/lib/lists.nix:%%d:5:go;\", 0, i; print \"primop add 2\" } }' | "
        "profview top --format json | jq -c '[.rows[] | [.name, .flat, .cum]]'");
    assert_string_equal(outcome.out, "[[\"primop add\",6,6],[\"go\",0,6]]\n");
    assert_string_equal(outcome.err, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_adds_up),
        cmocka_unit_test(frames_are_split),
        cmocka_unit_test(call_sites_are_one_row_until_lines_are_asked_for),
        cmocka_unit_test(cost_goes_to_the_innermost_derivation),
        cmocka_unit_test(a_period_turns_counts_into_time),
        cmocka_unit_test(other_output_and_a_partial_line_are_skipped),
        cmocka_unit_test(saved_and_compressed_files_read_alike),
        cmocka_unit_test(a_semicolon_in_a_name_loses_no_weight),
        cmocka_unit_test(other_folded_stacks_are_left_alone),
        cmocka_unit_test(a_first_line_may_be_ten_thousand_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
