#include "formats/common/json/document.h"
#include "tests/support/harness.h"

static const struct json_value *parse(struct json_document *document, const char *text) {
    struct error error;
    const struct json_value *root = json_document_parse(document, span_of(text), &error);
    if (!root)
        fail_msg("%s", error.text);
    return root;
}

static const char *refusal(struct span text) {
    struct json_document document = {0};
    struct error *error = keep(allocate(1, sizeof *error));
    assert_null(json_document_parse(&document, text, error));
    json_document_release(&document);
    return error->text;
}

TEST(documents_are_walked_by_name_and_index) {
    struct json_document document = {0};
    const struct json_value *root =
        parse(&document, "{\"a\": [[], {\"b\": null}, 0.10],\n\"c\": 1, \"c\": true}");
    const struct json_value *array = json_member(root, "a");
    assert_int_equal(array->count, 3);
    assert_null(json_first(json_item(array, 0)));
    assert_true(json_is(json_member(json_item(array, 1), "b"), JSON_NULL));
    assert_string_equal(json_item(array, 2)->text.data, "0.10");
    assert_null(json_item(array, 3));
    assert_null(json_member(json_member(root, "absent"), "b"));
    assert_true(json_is(json_member(root, "c"), JSON_TRUE));
    assert_int_equal(json_member(root, "c")->line, 2);
    json_document_release(&document);
}

TEST(strings_are_any_bytes) {
    struct json_document document = {0};
    assert_true(span_equals(parse(&document, "\"a\\u0000\xff\\ud83d\\ude00\"")->text,
                            SPAN("a\0\xff\xf0\x9f\x98\x80")));
    json_document_release(&document);
}

TEST(errors_give_line_and_byte) {
    assert_contains(refusal(SPAN("[1,\n2,\n?]")), "line 3, byte 8: bad JSON");
    assert_contains(refusal(SPAN("[1,\n2")), "line 2, byte 5: the JSON ends inside a value");
    assert_contains(refusal(SPAN("{} \"a")), "ends inside a value");
    assert_contains(refusal(SPAN("{} 1")), "expected the end of the input, not a number");
    assert_contains(refusal(SPAN(" ")), "expected a value");
}

TEST(tokens_survive_the_edges_of_slices) {
    enum { ROWS = 30000 };
    struct buffer text = {0};
    for (int row = 0; row < ROWS; row++)
        buffer_printf(&text, "{\"skip\":[{}],\"n\":%d,\"s\":\"%*s\\t\"}\n", row,
                      row == 7 ? 300000 : row % 13, "");
    struct error error;
    struct input *input = input_new(memory_stream_new(buffer_span(&text)));
    struct json_reader *json = json_reader_new(input, &error);
    for (int row = 0; row < ROWS; row++) {
        struct span key, string;
        int64_t number = -1;
        assert_true(json_enter(json, JSON_OBJECT));
        assert_true(json_next_member(json, &key) && span_is(key, "skip") && json_skip(json));
        assert_true(json_next_member(json, &key) && json_read_integer(json, &number));
        assert_int_equal(number, row);
        assert_true(json_next_member(json, &key));
        assert_true(json_expect(json, JSON_STRING, &string));
        assert_int_equal(string.length, (row == 7 ? 300000 : row % 13) + 1);
        assert_true(span_ends_with(string, "\t"));
        assert_false(json_next_member(json, &key));
        assert_int_equal(json_line(json), row + 1);
    }
    assert_int_equal(json_peek(json), JSON_END);
    json_reader_free(json);
    input_free(input);
    buffer_release(&text);
}

TEST(nesting_has_a_stated_limit) {
    const size_t length = JSON_MAX_NESTING + 1;
    char *text = memset(keep(allocate(length, 1)), '[', length);
    struct error error;
    struct json_reader *json = json_reader_of_span((struct span){text, length}, &error);
    assert_false(json_skip(json));
    assert_contains(error.text, "byte 4000001: JSON is nested deeper than the limit of 4000000");
    json_reader_free(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(documents_are_walked_by_name_and_index),
        cmocka_unit_test(strings_are_any_bytes),
        cmocka_unit_test(errors_give_line_and_byte),
        cmocka_unit_test(tokens_survive_the_edges_of_slices),
        cmocka_unit_test(nesting_has_a_stated_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
