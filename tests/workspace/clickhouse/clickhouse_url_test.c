/* What needs no real ClickHouse: bad URLs, and replies that a healthy one never sends. */
#include "tests/support/harness.h"
#include "tests/support/servers.h"

#define ROWS "profile_location_str\tprofile_value\nmain;DB::Exception::what\t7\nmain;b\t2\n"

static int port;

static int start_mock(__attribute__((unused)) void **state) {
    port = mock_start();
    return 0;
}

static struct outcome ask(const char *rest) {
    return shell("profview top 'clickhouse://127.0.0.1:%d%s' --format json | jq .total", port,
                 rest);
}

static struct outcome ask_and_get(struct span body) {
    mock_set_whole("", "200 OK", body);
    return ask("");
}

TEST(only_a_reply_with_its_totals_is_whole) {
    const struct span whole = SPAN(ROWS "\n\t9\n");
    assert_string_equal(ask_and_get(whole).out, "9\n");
    for (size_t length = strlen(ROWS) - 3; length < whole.length; length++)
        assert_refused(ask_and_get(span_head(whole, length)), "cut short");
}

TEST(an_error_among_the_rows_is_the_message) {
    assert_refused(ask_and_get(SPAN(ROWS "Code: 241. DB::Exception: Memory limit exceeded\n")),
                   "part-way: Code: 241. DB::Exception: Memory limit exceeded");
    assert_refused(ask_and_get(SPAN(ROWS "main;c\t1Code: 159, e.displayText() = Timeout\n")),
                   "Code: 159");
    assert_refused(ask_and_get(SPAN(ROWS "\n\t9\nCode: 1001. std::bad_alloc\n")), "std::bad_alloc");
    mock_set("", (struct mock_reply){
                     .head = "HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n",
                     .body = SPAN(ROWS "\r\n__exception__\r\nCode: 394. Query was cancelled\n")});
    assert_refused(ask(""), "Query was cancelled");
}

TEST(counters_take_one_request_with_one_group_by) {
    mock_set_whole("", "200 OK", SPAN(ROWS "\n\t9\n"));
    mock_take_requests(port);
    assert_int_equal(ask("/profile.in_process?service=shop&event=on-cpu").status, 0);
    const char *requests = mock_take_requests(port);
    assert_lacks(requests, "\nGET ");
    const char *grouping = strstr(requests, "GROUP%20BY");
    assert_non_null(grouping);
    assert_lacks(grouping + 1, "GROUP%20BY");
}

TEST(a_bad_url_is_refused_before_anything_is_sent) {
    mock_take_requests(port);
    assert_refused(ask("/in_process"), "DATABASE.TABLE");
    assert_refused(ask("/a.b`c"), "DATABASE.TABLE");
    assert_refused(ask("?labels=pod_id)"), "neither a column");
    assert_refused(ask("?labels=profile_value"), "cannot be a label");
    assert_refused(ask("?1%20OR%201=1"), "neither a column");
    assert_refused(ask("?service=a&b"), "%26");
    assert_refused(ask("?service=c#"), "%23");
    assert_refused(ask("?service=a%00"), "NUL");
    assert_refused(ask("?step=1ms"), "whole seconds");
    assert_refused(ask("?user=ann"), "CLICKHOUSE_USER");
    assert_string_equal(mock_take_requests(port), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_reply_with_its_totals_is_whole),
        cmocka_unit_test(an_error_among_the_rows_is_the_message),
        cmocka_unit_test(counters_take_one_request_with_one_group_by),
        cmocka_unit_test(a_bad_url_is_refused_before_anything_is_sent),
    };
    return cmocka_run_group_tests(tests, start_mock, NULL);
}
