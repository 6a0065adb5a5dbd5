/* A real Go server on loopback, in reports and in the viewer. */
#include "base/memory.h"
#include "tests/support/constructed.h"
#include "tests/support/screen.h"
#include "tests/support/servers.h"
#include "workspace/service.h"

static int start_server(void) {
    static int port;
    require_program("go");
    if (port)
        return port;
    shell_ok("cd ../producers/server && CGO_ENABLED=0 go build -buildvcs=false -o $SCRATCH/server");
    port = free_port();
    server_start("./server 127.0.0.1:%d", port);
    server_wait_for_port(port);
    return port;
}

static void leak(int port) {
    shell_ok("exec 3<>/dev/tcp/127.0.0.1/%d; printf 'GET /leak HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3",
             port);
}

TEST(addresses_become_urls) {
    static const char *const cases[][4] = {
        {"shop:6060", NULL, NULL, "http://shop:6060/debug/pprof/profile"},
        {":6060", "goroutines", NULL, "http://localhost:6060/debug/pprof/goroutine"},
        {"[::1]:80/", "heap", "5", "http://[::1]:80/debug/pprof/heap?seconds=5"},
        {"shop:1/debug/pprof/heap?gc=1&seconds=9", NULL, "5",
         "http://shop:1/debug/pprof/heap?gc=1&seconds=5"},
        {"https://shop/x/debug/pprof", "a.b/c?d", NULL, "https://shop/x/debug/pprof/a.b/c%3Fd"},
        {"https://shop", "mutex", NULL, "https://shop/debug/pprof/mutex"},
        {"https://shop", NULL, NULL, "https://shop"},
        {"cpu:99999", NULL, NULL, "cpu:99999"},
        {"runs/a:12", NULL, NULL, "runs/a:12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            keep(service_resolve(cases[i][0], &(struct service_choice){cases[i][1], cases[i][2]},
                                 &(struct service_choice){0})),
            cases[i][3]);
    assert_refused(shell("profview top --profile heap shop.cpu.pprof"),
                   "--profile is for a service");
    assert_refused(shell("profview top --seconds 1 shop.cpu.pprof"), "--seconds is for a service");
}

TEST(reports_fetch_the_chosen_profile) {
    const int port = start_server();
    assert_contains(shell_ok("profview -top -seconds=1 127.0.0.1:%d", port), "main.spin");
    assert_contains(shell_ok("profview top --profile goroutine 127.0.0.1:%d", port), "goroutine ");
    assert_refused(shell("profview top --profile nothing 127.0.0.1:%d", port), "404");
}

TEST(the_heap_is_shown_while_the_cpu_is_recorded) {
    screen_open(100, 30, "127.0.0.1:%d --seconds 2", start_server());
    assert_contains(screen_text(), "inuse_space");
    assert_contains(screen_wait_for("threadcreate"), "▸heap");
    assert_contains(screen_keys("}}"), "▸goroutine");
    assert_contains(screen_row("debug/pprof"), "goroutine");
    assert_contains(screen_point(EVENT_PRESS, "mutex"), "pprof/mutex");
    assert_contains(screen_keys(":input cpu<Enter>2"), "main.spin");
    assert_contains(screen_keys("}"), "inuse_space");
}

TEST(one_key_compares_with_the_fetch_before) {
    const int port = start_server();
    screen_open(100, 30, "127.0.0.1:%d --profile heap", port);
    leak(port);
    const char *screen = screen_keys("E");
    assert_contains(screen, "▸heap change");
    assert_contains(screen, "because of main.leak");
    assert_lacks(screen_keys("E"), "because of main.leak");
    assert_contains(screen_keys(":input heap<Enter>2"), "main.leak");
}

TEST(a_service_without_a_heap_shows_its_goroutines) {
    const int port = mock_start();
    shell_ok("mkdir -p $SCRATCH/reply-debug/pprof");
    mock_set_whole("debug/pprof/goroutine", "200 OK", SPAN("main;wait 3\n"));
    screen_open(100, 24, "127.0.0.1:%d", port);
    assert_contains(screen_text(), "▸goroutine");
    assert_contains(screen_keys("}"), "pprof/mutex: cannot fetch");
    assert_contains(screen_text(), "▸goroutine");
    assert_contains(screen_refusal("127.0.0.1:%d", free_port()), "127.0.0.1");
}

TEST(headers_go_only_to_the_server_that_was_named) {
    const int named = mock_start();
    const int other = mock_start();
    mock_set_whole("stacks", "200 OK", SPAN("main;wait 3\n"));
    screen_open(100, 24, "http://127.0.0.1:%d/stacks -H 'X-Token: secret'", named);
    mock_take_requests(named);
    screen_keys(keep(string_format(":open http://127.0.0.1:%d/stacks<Enter>", other)));
    const char *request = mock_take_requests(other);
    assert_contains(request, "GET /stacks");
    assert_lacks(request, "secret");
    screen_keys(keep(string_format(":compare http://127.0.0.1:%d/stacks<Enter>", named)));
    assert_contains(mock_take_requests(named), "X-Token: secret");
}

TEST(waiting_allows_for_the_recording_of_ytprof) {
    const int port = mock_start();
    mock_set("profile", (struct mock_reply){"HTTP/1.0 200 OK\r\n\r\n", SPAN("main;wait 3\n"),
                                            .delay_ms = 700});
    assert_contains(
        shell_ok("profview top --timeout 300ms 'http://127.0.0.1:%d/profile?d=30s'", port), "wait");
    assert_refused(shell("profview top --timeout 300ms http://127.0.0.1:%d/profile", port),
                   "timed out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_become_urls),
        cmocka_unit_test(reports_fetch_the_chosen_profile),
        cmocka_unit_test(the_heap_is_shown_while_the_cpu_is_recorded),
        cmocka_unit_test(one_key_compares_with_the_fetch_before),
        cmocka_unit_test(a_service_without_a_heap_shows_its_goroutines),
        cmocka_unit_test(headers_go_only_to_the_server_that_was_named),
        cmocka_unit_test(waiting_allows_for_the_recording_of_ytprof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
