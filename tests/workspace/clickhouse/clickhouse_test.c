/* Against a real ClickHouse, whose own sums are the expected values. */
#include "tests/support/screen.h"
#include "tests/support/servers.h"

#include <stdio.h>

#define WITH_SBIN "env PATH=\"$PATH:/usr/sbin\" "
#define TOTAL " --format json | jq .total"
#define ROWS " --format tsv | sort"
#define EXPORTED                                                                                   \
    "toUnixTimestamp(time), app_service, agent_id, process_id, profile_event_type, "               \
    "profile_location_str, profile_value"

struct server {
    int http, https, native;
};

static int port, secure_port; /* the first server's */
static int other_port, dead_port;

/* The line of bash that prints the result of `query`. */
static const char *client_of(int server_port, const char *query) {
    return keep(
        string_format("{ exec 3<>/dev/tcp/127.0.0.1/%d; printf 'POST / "
                      "HTTP/1.0\\r\\nContent-Length: %zu\\r\\n\\r\\n' >&3; cat %s >&3; "
                      "while read -r line <&3 && [[ $line != $'\\r' ]]; do :; done; cat <&3; }",
                      server_port, strlen(query), scratch_file("query.sql", span_of(query))));
}

static const char *client(const char *query) {
    return client_of(port, query);
}

static const char *sql_at(int server_port, const char *query) {
    const char *result = shell_ok("%s", client_of(server_port, query));
    assert_lacks(result, "DB::Exception");
    return result;
}

static const char *sql(const char *query) {
    return sql_at(port, query);
}

/* `count` rows over 1,000 seconds, in which every field varies independently. */
static void make_table(const char *name, int count) {
    const char *packed =
        shell_ok("for i in {1..40}; do printf \"'%%s',\" $(printf '[t] w;main;f%%d' $i | "
                 "zstd -qc | od -An -v -tx1 | tr -d ' \\n'); done");
    sql(keep(string_format(
        "CREATE TABLE profile.%s ENGINE = MergeTree ORDER BY time AS SELECT "
        "toDateTime(1700000000 + intDiv(number, %d)) AS time, "
        "['shop', 'cart', 'Total', 'it\\'s a\\\\\\') OR (\"1\\\\'][(intHash64(number) AS h) %% 4 + "
        "1] AS app_service, "
        "['on-cpu', 'off-cpu', 'mem-inuse'][intDiv(h, 4) %% 3 + 1] AS profile_event_type, "
        "unhex([%s hex('main;plain')][intDiv(h, 12) %% 41 + 1]) AS profile_location_str, "
        "toInt64(intDiv(h, 1000) %% 997) AS profile_value, 'microseconds' AS profile_value_unit, "
        "toUInt32(intDiv(h, 1000000) %% 3 + 1) AS process_id, toUInt16(1) AS agent_id, "
        "['zone `a`'] AS tag_names, [toString(process_id %% 2)] AS tag_values FROM numbers(%d)",
        name, count / 1000, packed, count)));
}

static int another_port(void) {
    static bool is_given[UINT16_MAX + 1];
    int found = free_port();
    while (is_given[found])
        found = free_port();
    is_given[found] = true;
    return found;
}

static void start_server(const char *folder, struct server own, struct server other) {
    shell_ok("to=$SCRATCH/%s; mkdir $to && cp $SCRATCH/*.pem $to && sed 's/>HTTP_PORT</>%d</; "
             "s/>HTTPS_PORT</>%d</; s/>OWN_PORT</>%d</; s/>OTHER_PORT</>%d</; "
             "s/>DEAD_PORT</>%d</' ../producers/deepflow/config.xml >$to/config.xml",
             folder, own.http, own.https, own.native, other.native, dead_port);
    server_start("env -C %s PATH=\"$PATH:/usr/sbin\" clickhouse-server --config-file=config.xml",
                 folder);
    server_wait_for_port(own.http);
    server_wait_for_port(own.native);
    sql_at(own.http, "CREATE DATABASE profile");
}

/* The shards have different first and last times, and share stacks and seconds. */
static void make_shards(struct server first) {
    static const char here[] = "time < toDateTime(1700000900) AND (profile_value % 2 = 0 OR time < "
                               "toDateTime(1700000050))";
    static const char shard[] = "CREATE TABLE profile.shard ENGINE = MergeTree ORDER BY time AS "
                                "SELECT * FROM";
    sql(keep(string_format("%s profile.in_process WHERE %s", shard, here)));
    sql_at(other_port,
           keep(string_format("%s remote('127.0.0.1:%d', profile.in_process) WHERE NOT (%s)", shard,
                              first.native, here)));
    sql("CREATE TABLE profile.whole AS profile.shard ENGINE = Distributed(whole, profile, shard)");
    sql("CREATE TABLE profile.broken AS profile.shard ENGINE = Distributed(broken, profile, "
        "shard)");
}

static int start_clickhouse(__attribute__((unused)) void **state) {
    const struct server first = {another_port(), another_port(), another_port()};
    const struct server second = {another_port(), another_port(), another_port()};
    port = first.http;
    secure_port = first.https;
    other_port = second.http;
    dead_port = another_port();
    server_make_certificate();
    start_server("first", first, second);
    start_server("second", second, first);
    make_table("in_process", 300000);
    make_shards(first);
    shell_ok("%s >$SCRATCH/export.tsv",
             client("SELECT " EXPORTED " FROM profile.in_process FORMAT TabSeparatedWithNames"));
    return 0;
}

static const char *top(const char *parameters, const char *options) {
    return shell_ok("profview top 'clickhouse://127.0.0.1:%d/profile.in_process?%s' %s", port,
                    parameters, options);
}

static const char *sum_where(const char *condition) {
    return sql(keep(
        string_format("SELECT sum(profile_value) FROM profile.in_process WHERE %s", condition)));
}

TEST(ten_million_rows_give_the_same_by_url_as_by_export) {
    make_table("large", 10000000);
    const char *by_export =
        shell_ok("%s | profview top - --group-by app_service" ROWS,
                 client("SELECT " EXPORTED " FROM profile.large FORMAT TabSeparatedWithNames"));
    const char *by_url = shell_ok(
        "profview top clickhouse://127.0.0.1:%d/profile.large --group-by app_service" ROWS, port);
    assert_string_equal(by_url, by_export);
    assert_contains(by_url, "plain");
    assert_string_equal(
        shell_ok("profview top 'clickhouse://127.0.0.1:%d/profile.large?event=on-cpu'" TOTAL, port),
        sql("SELECT sum(profile_value) FROM profile.large WHERE profile_event_type = 'on-cpu' AND "
            "app_service != 'Total'"));
}

TEST(a_service_name_stays_a_value) {
    const char *expected = sum_where("app_service LIKE 'it%' AND profile_event_type = 'on-cpu'");
    assert_string_not_equal(expected, "0\n");
    assert_string_equal(top("event=on-cpu&service=it%27s a\\%27) OR (\"1\\", TOTAL), expected);
    assert_string_equal(top("service=shop%27) OR (%271%27=%271", TOTAL), "0\n");
}

TEST(the_service_total_is_not_counted_twice) {
    const char *host = sum_where("app_service = 'Total' AND profile_event_type = 'on-cpu'");
    assert_string_equal(top("", "--type Total:on-cpu" TOTAL), host);
    assert_string_equal(top("service=Total", "--type on-cpu" TOTAL), host);
    assert_string_equal(top("service=Total&service=shop", TOTAL),
                        sum_where("app_service = 'shop' AND profile_event_type = 'on-cpu'"));
}

TEST(a_gauge_is_the_last_reading_of_each_stack_and_process) {
    const char *expected =
        sql("SELECT sum(last) FROM (SELECT argMax(reading, time) AS last FROM (SELECT time, "
            "process_id, "
            "profile_location_str, sum(profile_value) AS reading FROM profile.in_process WHERE "
            "app_service = 'shop' "
            "AND profile_event_type = 'mem-inuse' GROUP BY time, process_id, profile_location_str) "
            "GROUP BY process_id, profile_location_str)");
    assert_string_equal(top("service=shop&event=mem-inuse", TOTAL), expected);
    assert_string_equal(
        top("service=shop&step=1h&labels=process_id,tags", "--type mem-inuse" TOTAL), expected);
}

TEST(ranges_of_time_mean_what_they_do_for_a_file) {
    static const char *const options[] = {
        "--since +100s --until -250500ms --type off-cpu" ROWS,
        "--since 2023-11-14T22:15:00.5Z --until 2023-11-15T06:20:07+08:00 --type mem-inuse" ROWS,
        "--since 1901-01-01 --until 2200-01-01" ROWS,
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_string_equal(top("", options[i]),
                            shell_ok("profview top $SCRATCH/export.tsv %s", options[i]));
    assert_string_equal(top("service=cart&event=on-cpu", "--since -9s" TOTAL),
                        sum_where("app_service = 'cart' AND profile_event_type = 'on-cpu' AND time "
                                  ">= toDateTime(1700000990)"));
}

TEST(times_are_kept_in_steps) {
    const char *info = shell_ok(
        "profview info 'clickhouse://127.0.0.1:%d?service=shop&event=on-cpu&step=100s'", port);
    assert_contains(info, "2023-11-14T22:13:20Z");
    assert_contains(info, " 1000s\n");
    assert_contains(info, " 410 records"); /* 41 stacks in each of 10 steps */
}

TEST(columns_and_tags_filter_and_label) {
    const char *expected =
        sum_where("app_service = 'shop' AND profile_event_type = 'on-cpu' AND process_id = 2");
    assert_string_equal(top("service=shop&process_id=2", TOTAL), expected);
    assert_string_equal(top("service=shop&tag.zone `a`=0", TOTAL), expected);
    static const char *const labels[] = {"tags", "tag.zone `a`", "tag.zone `a`&event=on-cpu"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_string_equal(top(keep(string_format("service=shop&labels=%s", labels[i])),
                                "--where 'zone `a`=0' --format json | jq '[.rows[].flat] | add'"),
                            expected);
}

TEST(tls_and_credentials) {
    static const char reader[] = "CLICKHOUSE_USER=reader CLICKHOUSE_PASSWORD";
    assert_string_equal(shell_ok("%s='open: sesame' profview top clickhouses://127.0.0.1:%d "
                                 "--ca-file $SCRATCH/cert.pem" TOTAL,
                                 reader, secure_port),
                        sum_where("app_service != 'Total' AND profile_event_type = 'on-cpu'"));
    assert_refused(shell("profview top clickhouses://127.0.0.1:%d", secure_port), "not trusted");
    const struct outcome outcome =
        shell("%s=hunter2 profview top clickhouse://127.0.0.1:%d", reader, port);
    assert_refused(outcome, "Code: ");
    assert_lacks(outcome.err, "hunter2");
}

TEST(the_servers_errors_are_passed_on) {
    assert_refused(shell("profview top clickhouse://127.0.0.1:%d/profile.absent", port),
                   "profile.absent doesn't exist");
    const struct outcome outcome =
        shell("CLICKHOUSE_USER=limited profview top "
              "'clickhouse://127.0.0.1:%d?step=1s&labels=process_id&event=on-cpu&event=off-cpu'",
              port);
    assert_refused(outcome, "part-way: Code: 396");
    assert_string_equal(outcome.out, "");
}

static struct outcome top_as(const char *user, const char *table, const char *options) {
    return shell("CLICKHOUSE_USER=%s profview top 'clickhouse://127.0.0.1:%d/profile.%s' %s", user,
                 port, table, options);
}

TEST(two_shards_give_what_one_table_does) {
    static const char *const options[] = {
        "--group-by app_service" ROWS,
        "--since +20s --until -30s --type off-cpu" ROWS,
        "--since -150s" ROWS,
        "--until -90s --type mem-inuse" ROWS,
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const struct outcome whole = top_as("default", "whole?partial=1", options[i]);
        assert_lacks(whole.err, "Code: ");
        assert_contains(whole.out, "plain");
        assert_string_equal(whole.out, top("", options[i]));
        assert_string_not_equal(whole.out, top_as("default", "shard", options[i]).out);
        assert_lacks(whole.err, "partial");
    }
}

TEST(a_shard_that_is_down_is_named) {
    const char *down = keep(string_format("the shard at 127.0.0.1:%d is down", dead_port));
    assert_refused(top_as("default", "broken", ""), down);
    assert_refused(top_as("default", "broken", "--since -1m"), down);
    assert_refused(top_as("careful", "broken", ""), down);
    assert_refused(top_as("default", "broken?partial=yes", ""), "partial takes 1 or 0");

    const struct outcome partial = top_as("default", "broken?partial=1&service=shop", TOTAL);
    assert_string_equal(partial.out, sql("SELECT sum(profile_value) FROM profile.shard WHERE "
                                         "app_service = 'shop' AND profile_event_type = 'on-cpu'"));
    assert_contains(partial.err, down);
    screen_open(120, 24, "'clickhouse://127.0.0.1:%d/profile.broken?partial=1'", port);
    assert_contains(screen_row("partial answer"), down);
    screen_close();
}

TEST(a_user_who_cannot_stop_the_skipping_is_warned) {
    const struct outcome reader =
        top_as("reader CLICKHOUSE_PASSWORD='open: sesame'", "broken", TOTAL);
    assert_int_equal(reader.status, 0);
    assert_contains(reader.err, "may be partial");
    const struct outcome careful = top_as("careful", "whole", TOTAL);
    assert_string_equal(careful.out, top("", TOTAL));
    assert_lacks(careful.err, "partial");
}

/* Debian's server is older than constraints, so a mock gives the refusal. */
TEST(a_constraint_on_the_setting_leads_to_a_query_without_it) {
    const int mock = mock_start();
    mock_set_whole("", "500 Internal Server Error",
                   SPAN("Code: 452. DB::Exception: Setting skip_unavailable_shards should not be "
                        "changed. (SETTING_CONSTRAINT_VIOLATION)"));
    assert_refused(shell("profview top 'clickhouse://127.0.0.1:%d/?service=shop'", mock),
                   "Code: 452");
    const char *first = strstr(mock_take_requests(mock), "skip_unavailable_shards=0");
    assert_non_null(first);
    assert_contains(first, "GET /?query=");
    assert_lacks(first + 1, "skip_unavailable_shards=0");
}

int main(void) {
    if (shell(WITH_SBIN "bash -c 'command -v clickhouse-server'").status)
        return suite_lacks("clickhouse-server");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_service_name_stays_a_value),
        cmocka_unit_test(the_service_total_is_not_counted_twice),
        cmocka_unit_test(a_gauge_is_the_last_reading_of_each_stack_and_process),
        cmocka_unit_test(ranges_of_time_mean_what_they_do_for_a_file),
        cmocka_unit_test(times_are_kept_in_steps),
        cmocka_unit_test(columns_and_tags_filter_and_label),
        cmocka_unit_test(tls_and_credentials),
        cmocka_unit_test(the_servers_errors_are_passed_on),
        cmocka_unit_test(a_constraint_on_the_setting_leads_to_a_query_without_it),
        cmocka_unit_test(two_shards_give_what_one_table_does),
        cmocka_unit_test(a_shard_that_is_down_is_named),
        cmocka_unit_test(a_user_who_cannot_stop_the_skipping_is_warned),
        cmocka_unit_test(ten_million_rows_give_the_same_by_url_as_by_export),
    };
    return cmocka_run_group_tests(tests, start_clickhouse, NULL);
}
