#include "tests/support/harness.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "base/units.h"

#include <locale.h>
#include <math.h>

TEST(decimals_are_read_exactly) {
    static const struct {
        const char *text;
        enum decimal_status status;
        const char *value;
    } cases[] = {
        {"12", DECIMAL_EXACT, "12"},
        {"+007.500", DECIMAL_EXACT, "7.5"},
        {"-.25", DECIMAL_EXACT, "-0.25"},
        {"3.", DECIMAL_EXACT, "3"},
        {"-0.0", DECIMAL_EXACT, "0"},
        {"1.5E+03", DECIMAL_EXACT, "1500"},
        {"25e-9", DECIMAL_EXACT, "0.000000025"},
        {"9223372036854775807", DECIMAL_EXACT, "9223372036854775807"},
        {"0.30000000000000004", DECIMAL_ROUNDED, "0.3"},
        {"0.9999999995", DECIMAL_ROUNDED, "1"},
        {"1e-400", DECIMAL_ROUNDED, "0"},
        {"9223372036854775808", DECIMAL_TOO_LARGE, NULL},
        {"1e400", DECIMAL_TOO_LARGE, NULL},
        {"1000000000000000000000000000000000000000000", DECIMAL_TOO_LARGE, NULL},
    };
    struct decimal value;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(decimal_parse(span_of(cases[i].text), &value), cases[i].status);
        if (cases[i].value)
            assert_string_equal(decimal_format(value).text, cases[i].value);
    }
    static const char *const invalid[] = {"",     "-",   ".",   "1e", "1,5",
                                          "0x10", "NaN", "inf", "1 ", "+-1"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_int_equal(decimal_parse(span_of(invalid[i]), &value), DECIMAL_INVALID);
}

TEST(decimals_survive_printing) {
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        const int64_t size = (int64_t)(random_next(&seed) >> (1 + i % 63));
        const struct decimal value = {i % 2 ? size : -size, (unsigned)(random_next(&seed) % 10)};
        struct decimal read;
        assert_int_equal(decimal_parse(span_of(decimal_format(value).text), &read), DECIMAL_EXACT);
        assert_int_equal(read.digits * power_of_ten(value.places - read.places), value.digits);
    }
}

TEST(quantities_are_rounded_for_reading) {
    static const struct {
        double value;
        const char *unit, *text;
    } cases[] = {
        {0, "ns", "0"},
        {830e6, "nanoseconds", "830ms"},
        {1.21e9, "ns", "1.21s"},
        {999.9, "ms", "1.00s"},
        {-1500, "us", "-1.50ms"},
        {7200, "seconds", "2h"},
        {1536, "bytes", "1.50kB"},
        {2048, "kB", "2MB"},
        {12345, "count", "12,345"},
        {-1002, "", "-1,002"},
        {13e6, "widgets", "13M"},
        {0.25, "", "0.25"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(quantity_format(cases[i].value, cases[i].unit).text, cases[i].text);
    assert_string_equal(percent_format(1, 8).text, "12.5%");
    assert_string_equal(percent_format(-1, 8).text, "-12.5%");
    assert_string_equal(percent_format(1, 1e6).text, "<0.1%");
    assert_string_equal(percent_format(8, 8).text, "100%");
    assert_string_equal(percent_format(1, 0).text, "0%");
}

TEST(quantities_are_read_within_their_family) {
    int64_t amount = 0;
    assert_true(quantity_parse_as(SPAN("1.5 MB"), UNIT_MEMORY, &amount));
    assert_int_equal(amount, 1572864);
    assert_true(quantity_parse_as(SPAN("500µs"), UNIT_TIME, &amount));
    assert_int_equal(amount, 500000);
    assert_true(quantity_parse_as(SPAN("2 Minutes"), UNIT_TIME, &amount));
    assert_int_equal(amount, 120 * NANOSECONDS_PER_SECOND);
    assert_false(quantity_parse_as(SPAN("5kb"), UNIT_TIME, &amount));
    assert_false(quantity_parse_as(SPAN("5"), UNIT_TIME, &amount));
    assert_false(quantity_parse_as(SPAN("9999999 days"), UNIT_TIME, &amount));
}

TEST(timestamps_follow_iso_8601) {
    const int64_t expected = INT64_C(1709210096) * NANOSECONDS_PER_SECOND; /* from date +%s */
    static const char *const same[] = {"2024-02-29T12:34:56Z", "2024-02-29 12:34:56",
                                       "2024-02-29T18:04:56+05:30", "2024-02-29T04:34:56.000-0800"};
    static const char *const invalid[] = {"2023-02-29",       "2024-00-01", "2024-01-00",
                                          "2024-01-01T24:00", "01/02/2024", "2024-01-01T10:00 CET"};
    int64_t time_ns = 0;
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(timestamp_parse(span_of(same[i]), &time_ns));
        assert_int_equal(time_ns, expected);
    }
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(timestamp_parse(span_of(invalid[i]), &time_ns));
    assert_string_equal(timestamp_format(expected + 250000000).text, "2024-02-29T12:34:56.25Z");
    assert_string_equal(timestamp_format(-1).text, "1969-12-31T23:59:59.999999999Z");
}

TEST(unsafe_text_is_spelled_out) {
    struct buffer out = {0};
    const struct span text = SPAN("a\x1b[2J\n\0\xff\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2\x80\xa8é");
    text_add_safe(&out, text);
    assert_string_equal(buffer_text(&out),
                        "a\\x1b[2J\\n\\x00\\xff\\xc0\\xaf\\xed\\xa0\\x80\\u009b\\u2028é");
    assert_int_equal(text_width(text), out.length - 1);
    assert_int_equal(text_width(SPAN("日本e\xcc\x81")), 5);
    buffer_release(&out);
}

TEST(shell_words_come_back_from_the_shell) {
    struct buffer line = {0};
    struct buffer expected = {0};
    uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        char bytes[24];
        const struct span word = random_bytes(&seed, bytes);
        buffer_add_byte(&line, ' ');
        text_add_shell_word(&line, word);
        buffer_add(&expected, word);
        buffer_add_byte(&expected, '|');
    }
    assert_string_equal(shell_ok("LC_ALL=C; printf '%%s|'%s", buffer_text(&line)),
                        buffer_text(&expected));
    buffer_release(&line);
    buffer_release(&expected);
}

TEST(json_is_valid_whatever_it_holds) {
    const char *path = scratch_path("out.json");
    struct json_writer json = {.out = fopen(path, "we")};
    json_open_object(&json, NULL);
    json_write_span(&json, "a\"", SPAN("\\\n\0\x1b\xffé"));
    json_open_array(&json, "list");
    json_write_double(&json, NULL, NAN);
    json_write_decimal(&json, NULL, (struct decimal){-5, 2});
    json_write_text(&json, NULL, NULL);
    json_write_bool(&json, NULL, true);
    json_close_array(&json);
    json_close_object(&json);
    fclose(json.out);
    assert_string_equal(
        shell_ok("jq -ac . %s", path),
        "{\"a\\\"\":\"\\\\\\n\\u0000\\u001b\\ufffd\\u00e9\",\"list\":[null,-0.05,null,true]}\n");
}

TEST(spans_take_only_what_fits) {
    struct span rest = SPAN("18446744073709551616");
    uint64_t value = 0;
    assert_false(span_take_unsigned(&rest, 10, &value));
    assert_int_equal(rest.length, 20);
    rest = SPAN("fFg \tword;tail");
    assert_true(span_take_unsigned(&rest, 16, &value));
    assert_int_equal(value, 255);
    assert_true(span_is(span_take_word(&rest), "g"));
    assert_true(span_is(span_take_until(&rest, ';'), " \tword"));
    assert_true(span_is(span_take_until(&rest, ';'), "tail"));
    assert_int_equal(rest.length, 0);
    assert_true(span_compare(SPAN("a"), SPAN("ab")) < 0);
    assert_true(text_compare_naturally("run2", "run10") < 0);
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_read_exactly),
        cmocka_unit_test(decimals_survive_printing),
        cmocka_unit_test(quantities_are_rounded_for_reading),
        cmocka_unit_test(quantities_are_read_within_their_family),
        cmocka_unit_test(timestamps_follow_iso_8601),
        cmocka_unit_test(unsafe_text_is_spelled_out),
        cmocka_unit_test(shell_words_come_back_from_the_shell),
        cmocka_unit_test(json_is_valid_whatever_it_holds),
        cmocka_unit_test(spans_take_only_what_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
