#include "base/pool.h"
#include "base/timestamp.h"
#include "tests/support/harness.h"
#include "tests/support/servers.h"
#include "workspace/load.h"

#define STACKS "main;work 7\nmain;rest 2\n"
#define TOTAL " --format json | jq .total"

static int home, elsewhere;

static int start_mocks(__attribute__((unused)) void **state) {
    home = mock_start();
    elsewhere = mock_start();
    mock_set_whole("stacks", "200 OK", SPAN(STACKS));
    return 0;
}

static struct outcome fetch(const char *path, const char *options) {
    return shell("profview top 'http://127.0.0.1:%d/%s' %s", home, path, options);
}

static const char *address(int port, const char *path) {
    return keep(string_format("http://127.0.0.1:%d/%s", port, path));
}

TEST(a_reply_reads_like_a_file) {
    assert_string_equal(fetch("stacks", TOTAL).out, "9\n");
    shell_ok("seq 200000 | sed 's/.*/main;f& 3/' | gzip -1 >$SCRATCH/large.gz");
    mock_set_whole("large", "200 OK", read_whole_file(scratch_path("large.gz")));
    assert_string_equal(fetch("large", TOTAL).out, "600000\n");
    mock_set("chunked",
             (struct mock_reply){.head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n",
                                 .body = SPAN("3\r\na;b\r\n4\r\n 12\n\r\n0\r\n\r\n")});
    assert_string_equal(fetch("chunked", TOTAL).out, "12\n");
}

TEST(an_error_reply_gives_its_status_and_body) {
    mock_set_whole("busy", "500 Internal Server Error",
                   SPAN("cpu profiling\nalready in use\x1b[2J\n"));
    const struct outcome outcome = fetch("busy", "");
    assert_refused(outcome, "500 Internal Server Error: cpu profiling already in use");
    assert_lacks(outcome.err, "\x1b");
    mock_set_whole("gone", "404 Not Found", SPAN(STACKS));
    assert_refused(fetch("gone", ""), "404 Not Found");
    mock_set_whole("empty", "200 OK", SPAN(""));
    assert_refused(fetch("empty", ""), "reply is empty");
    assert_refused(fetch("unanswered", ""), "cannot fetch");
    assert_refused(shell("profview top 'http://127.0.0.1:port/'"), "not a valid URL");
}

TEST(a_reply_cut_short_is_an_error) {
    mock_set("short", (struct mock_reply){.head = "HTTP/1.1 200 OK\r\nContent-Length: 999\r\n",
                                          .body = SPAN(STACKS)});
    assert_refused(fetch("short", ""), "cut short");
    mock_set("short",
             (struct mock_reply){.head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n",
                                 .body = SPAN("4\r\na 1\n\r\n")});
    assert_refused(fetch("short", ""), "cut short");
}

TEST(silence_times_out_but_seconds_are_allowed_for) {
    mock_set("silent", (struct mock_reply){.stays_open = true});
    assert_refused(fetch("silent", "--timeout 100ms"), "timed out");
    mock_set("stalls", (struct mock_reply){.head = "HTTP/1.1 200 OK\r\n",
                                           .body = SPAN(STACKS),
                                           .stays_open = true});
    assert_refused(fetch("stalls", "--timeout 0.2"), "timed out");
    mock_set("slow", (struct mock_reply){
                         .head = "HTTP/1.1 200 OK\r\n", .body = SPAN(STACKS), .delay_ms = 900});
    assert_string_equal(fetch("slow?debug=0&seconds=60", "--timeout 500ms" TOTAL).out, "9\n");
    assert_refused(fetch("stacks", "--timeout soon"), "--timeout takes a duration");
}

TEST(an_error_reply_that_never_ends_is_not_waited_for) {
    mock_set("drips", (struct mock_reply){.head = "HTTP/1.1 500 Broken\r\n", .drips = true});
    assert_refused(fetch("drips", "--timeout 1s"), "500 Broken: x");
}

TEST(headers_are_sent_and_checked) {
    mock_take_requests(home);
    assert_int_equal(fetch("stacks", "-H 'X-One: 1' --header 'X-Two: b c'").status, 0);
    assert_contains(mock_take_requests(home), "\r\nX-One: 1\r\nX-Two: b c\r\n");
    const struct outcome outcome = fetch("stacks", "-H $'X-Key: hunter2\\r\\nX-More: 1'");
    assert_refused(outcome, "line break");
    assert_lacks(outcome.err, "hunter2");
    assert_refused(fetch("stacks", "-H 'Bearer hunter2'"), "'Name: value'");
    assert_string_equal(mock_take_requests(home), "");
}

static struct outcome fetch_with_secrets(const char *path) {
    return shell("profview info http://ann:hunter2@127.0.0.1:%d/%s -H 'X-Key: Token swordfish'",
                 home, path);
}

TEST(credentials_stay_with_their_origin) {
    static const char basic[] = "Authorization: Basic YW5uOmh1bnRlcjI=";
    mock_set_redirect("near", "/stacks");
    mock_take_requests(home);
    assert_int_equal(fetch_with_secrets("near").status, 0);
    const char *second = strstr(mock_take_requests(home), "GET /stacks");
    assert_non_null(second);
    assert_contains(second, basic);
    assert_contains(second, "swordfish");

    mock_set_redirect("far", address(elsewhere, "near"));
    assert_int_equal(fetch_with_secrets("far").status, 0);
    const char *requests = mock_take_requests(elsewhere);
    assert_contains(requests, "GET /stacks");
    assert_lacks(requests, "Authorization");
    assert_lacks(requests, "X-Key");
}

TEST(credentials_are_never_shown) {
    assert_lacks(fetch_with_secrets("stacks").out, "hunter2");
    mock_set_whole("echo", "401 Unauthorized",
                   SPAN("bad: hunter2, swordfish, Basic YW5uOmh1bnRlcjI="));
    const struct outcome outcome = fetch_with_secrets("echo");
    assert_refused(outcome, "401 Unauthorized: bad: ");
    assert_lacks(outcome.err, "hunter2");
    assert_lacks(outcome.err, "swordfish");
    assert_lacks(outcome.err, "YW5u");
    const struct outcome missing =
        shell("profview top '%s?seconds=0&api_key=hunter2&n=1'", address(home, "absent"));
    assert_refused(missing, "absent?seconds=0&api_key=***&n=1: ");
}

TEST(redirects_are_bounded_and_stay_in_http) {
    mock_set_redirect("loop", "/loop");
    assert_refused(fetch("loop", ""), "more than 10 redirects");
    mock_set_redirect("local",
                      keep(string_format("file://%s", scratch_file("a.folded", SPAN(STACKS)))));
    assert_refused(fetch("local", ""), "only http and https");
}

TEST(https_is_verified) {
    const int port = free_port();
    server_make_certificate();
    scratch_file("secure", SPAN("HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\na 5\n"));
    scratch_file("down", span_of(keep(string_format(
                             "HTTP/1.0 302 Found\r\nContent-Length: 0\r\nLocation: %s\r\n\r\n",
                             address(home, "stacks")))));
    server_start("openssl s_server -HTTP -accept 127.0.0.1:%d -cert cert.pem -key key.pem", port);
    server_wait_for_port(port);
    assert_string_equal(
        shell_ok("profview top https://127.0.0.1:%d/secure --ca-file $SCRATCH/cert.pem" TOTAL,
                 port),
        "5\n");
    assert_refused(shell("profview top https://127.0.0.1:%d/secure", port), "not trusted");
    assert_refused(
        shell("profview top https://localhost:%d/secure --ca-file $SCRATCH/cert.pem", port),
        "not trusted");
    assert_refused(
        shell("profview top https://127.0.0.1:%d/down --ca-file $SCRATCH/cert.pem", port),
        "from https to plain http");
    assert_refused(shell("profview top https://127.0.0.1:%d/secure --ca-file $SCRATCH/none", port),
                   "No such file");
}

struct silent_load {
    struct load_monitor monitor;
    const char *url;
    const struct profile *profile;
    struct error error;
    atomic_bool has_ended;
};

static void load_silent(void *context) {
    struct silent_load *load = context;
    load->profile = builder_finish(
        load_input(load->url, &(struct load_options){0}, &load->monitor, &load->error));
    load->has_ended = true;
}

TEST(a_load_shows_progress_and_can_be_cancelled) {
    const struct load_options options = {0};
    struct load_monitor monitor = {0};
    struct error error;
    profile_free(builder_finish(load_input(address(home, "stacks"), &options, &monitor, &error)));
    assert_int_equal(monitor.bytes_read, strlen(STACKS));
    assert_int_equal(monitor.bytes_expected, strlen(STACKS));

    mock_set("silent", (struct mock_reply){.stays_open = true});
    struct silent_load load = {.url = address(home, "silent?seconds=100")};
    struct task task = {.run = load_silent, .context = &load, .kind = TASK_BACKGROUND};
    task_start(&task);
    while (load.monitor.answer_due_ns <= monotonic_ns() && !load.has_ended)
        pool_wait_for(-1, 1);
    task_stop(&task);
    assert_null(load.profile);
    assert_contains(load.error.text, "cancelled");
    assert_int_equal(load.monitor.answer_due_ns, 0);
}

TEST(a_local_file_does_not_load_libcurl) {
    assert_lacks(shell_ok("echo 'a 1' | LD_DEBUG=files profview top - 2>&1"), "libcurl");
    assert_contains(shell_ok("LD_DEBUG=files profview top %s 2>&1", address(home, "stacks")),
                    "libcurl");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_reads_like_a_file),
        cmocka_unit_test(an_error_reply_gives_its_status_and_body),
        cmocka_unit_test(a_reply_cut_short_is_an_error),
        cmocka_unit_test(silence_times_out_but_seconds_are_allowed_for),
        cmocka_unit_test(an_error_reply_that_never_ends_is_not_waited_for),
        cmocka_unit_test(headers_are_sent_and_checked),
        cmocka_unit_test(credentials_stay_with_their_origin),
        cmocka_unit_test(credentials_are_never_shown),
        cmocka_unit_test(redirects_are_bounded_and_stay_in_http),
        cmocka_unit_test(https_is_verified),
        cmocka_unit_test(a_load_shows_progress_and_can_be_cancelled),
        cmocka_unit_test(a_local_file_does_not_load_libcurl),
    };
    return cmocka_run_group_tests(tests, start_mocks, NULL);
}
