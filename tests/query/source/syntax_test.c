/* The classes expected are those of each language's own grammar. */
#include "query/source/syntax.h"
#include "tests/support/harness.h"

/* `marked` has each token as K«func», S«"a"», N«1» or C«// b». */
static void assert_classes(const char *path, const char *marked) {
    static const char letters[] = " KSNC";
    struct buffer text = {0};
    struct buffer expected = {0};
    char letter = '.';
    for (struct span rest = span_of(marked); rest.length;) {
        if (span_starts_with(span_from(rest, 1), "«")) {
            letter = rest.data[0];
            rest = span_from(rest, 1 + strlen("«"));
        } else if (span_take_prefix(&rest, "»")) {
            letter = '.';
        } else {
            buffer_add_byte(&text, rest.data[0]);
            buffer_add_byte(&expected, letter);
            rest = span_from(rest, 1);
        }
    }
    const uint8_t *classes = keep(syntax_classify(span_of(path), buffer_span(&text)));
    assert_non_null(classes);
    struct buffer found = {0};
    for (size_t i = 0; i < text.length; i++)
        buffer_add_byte(&found, (char)(classes[i] ? letters[classes[i]] : '.'));
    buffer_release(&text);
    assert_string_equal(keep(buffer_detach(&found)), keep(buffer_detach(&expected)));
}

TEST(the_family_of_c) {
    assert_classes("a.go", "C«/* a\nif */» K«if» x.range1 > N«1.5e-3» { s = S«`a\\\n// b\\`» }");
    assert_classes("a.go", "f(S«'\\''», S«\"a\\\"\"», N«0x1e»+N«2») C«// \"»\nK«return»");
    assert_classes("a.c", "K«#include» S«<a//b.h>»\n K«#» K«if» A\nK«int» new = p->class;");
    assert_classes("a.c", "S«\"open»\nK«int»");
    assert_classes("a.cc", "K«auto» s = S«R\"x(a)\"\nb)x\"»; n = N«1'000»; S«'a'»");
    assert_classes("/usr/include/c++/12/vector", "K«template»");
    assert_classes("a.rs", "K«fn» f<'a>(x: &'a K«str») { S«'é'»; S«r#\"a\"\n\"#»; N«0»..N«9» }");
    assert_classes("a.rs", "C«/* a /* b */ c */» S«b\"x\ny\"» K«let»");
}

TEST(the_languages_of_virtual_machines) {
    assert_classes("A.java", "C«/** a /* b */» s = S«\"\"\"\n \"if\" \n\"\"\"»; N«10L»");
    assert_classes("a.kt", "K«val» s = S«\"a${»f(S«\"}\"») { N«1» }S«}b\"»");
    assert_classes("a.scala", "K«def» f = 'sym + S«'c'» + S«\"\"\"a\\\"\"\"»");
    assert_classes("a.cs", "K«var» p = S«@\"c:\\\n\\\"»; K«new»");
}

TEST(scripts) {
    assert_classes("a.py", "K«def» f():\n S«'''a # b\nif'''» C«# it's»\n K«return» S«rb\"\\\"\"»");
    assert_classes("tool", "C«#!/usr/bin/env python3.11»\nK«import» os");
    assert_classes("a.js", "x = a / b / N«2»; y = S«/[/'\"]\\//g»; S«`a\n${»S«`b`»S«}`» o.delete");
    assert_classes("a.tsx", "K«return» <a>b</a>; C«// c»");
    assert_classes("a.rb", "x = S«<<~END».strip S«\n if\n END»\nK«if» a <<b && $' C«# c»");
    assert_classes("a.rb", "C«=begin\nif\n=end»\nS«\"#{»a[S«\"k\"»]S«}\"»");
    assert_classes("a.php", "it's <?php $class = S«<<<A\n'\n A»; C«# c»\n?> if <?= N«1»");
    assert_classes("a.sh", "K«if» [ $# ] || ${#a} \\' do-it S«\"$(»f S«\"a\"»S«)\"» C«# c»");
    assert_classes("a.sh", "cat S«<<'eof'» |b S«\nfi\neof»\nK«fi» $((a << b)) <<<x");
    assert_classes("a.nix", "K«let» if-a = foldl' S«''\n''${a} '''\n${»bS«}''»; K«in» C«# c»");
    assert_classes("a.lua", "C«--[[ a\nif ]]» K«end» C«-- b»");
}

TEST(an_unknown_language_has_no_colour) {
    assert_null(syntax_classify(SPAN("notes.txt"), SPAN("if 1")));
    assert_null(syntax_classify(SPAN("a.go"), SPAN("")));
}

TEST(any_bytes_get_a_class) {
    static const char *const paths[] = {".go", ".cc", ".rs",  ".kt",  ".cs",  ".py", ".js",
                                        ".rb", ".sh", ".php", ".nix", ".lua", ".zig"};
    static const char *const pieces[] = {"\"", "'",    "`", "/", "*",  "\\", "\n", "${", "}",
                                         "$(", "<<",   "A", "R", "r#", "#",  "1",  ".",  "<?",
                                         " ",  "\xc3", "(", "-", "''", "[",  "e",  "?>", "$"};
    uint64_t seed = 1;
    for (size_t round = 0; round < 20000; round++) {
        struct buffer text = {0};
        for (size_t count = 1 + random_next(&seed) % 40; count--;)
            buffer_add_text(&text, pieces[random_next(&seed) % COUNT_OF(pieces)]);
        uint8_t *classes =
            syntax_classify(span_of(paths[round % COUNT_OF(paths)]), buffer_span(&text));
        for (size_t i = 0; i < text.length; i++)
            assert_in_range(classes[i], SYNTAX_PLAIN, SYNTAX_COMMENT);
        free(classes);
        buffer_release(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_family_of_c),
        cmocka_unit_test(the_languages_of_virtual_machines),
        cmocka_unit_test(scripts),
        cmocka_unit_test(an_unknown_language_has_no_colour),
        cmocka_unit_test(any_bytes_get_a_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
