/* Input that keeps coming: pipes, growing files and folders, and polled servers. */
#include "tests/support/screen.h"
#include "tests/support/servers.h"
#include "tests/support/timed_profiles.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Starts the viewer on a pipe, and returns the end to write to. */
static int open_pipe(void) {
    shell_ok("rm -f $SCRATCH/pipe && mkfifo $SCRATCH/pipe");
    const int fd = open(scratch_path("pipe"), O_RDWR | O_CLOEXEC);
    screen_start("$SCRATCH/pipe");
    return fd;
}

/* Returns once the viewer has read it, so that no two pieces arrive as one. */
static void send_piece(int fd, struct span piece) {
    assert_int_equal(write(fd, piece.data, piece.length), piece.length);
    for (int unread = 1; unread; sched_yield())
        assert_int_equal(ioctl(fd, FIONREAD, &unread), 0);
}

static void wait_for_end(void) {
    screen_wait_for("? help");
    screen_wait_for_no("● live");
}

static const char *table_of_screen(void) {
    screen_resize(120, 100);
    return strstr(screen_keys("2g"), "1 Flame");
}

static void assert_pieces_add_up(const char *path, bool is_live, uint64_t seed) {
    screen_open(80, 24, "%s", path);
    const char *expected = table_of_screen();
    const int fd = open_pipe();
    const struct span whole = read_whole_file(path);
    bool has_waited = !is_live;
    for (struct span rest = whole; rest.length;) {
        const struct span piece = span_head(rest, 1 + random_next(&seed) % 40);
        send_piece(fd, piece);
        rest = span_from(rest, piece.length);
        if (!has_waited && rest.length < whole.length / 2)
            has_waited = screen_wait_for("● live") != NULL;
    }
    close(fd);
    wait_for_end();
    assert_string_equal(table_of_screen(), expected);
}

TEST(a_file_sent_in_pieces_ends_with_the_same_numbers) {
    shell_ok(
        "cd $SCRATCH; for i in $(seq 300); do printf 'main;解析%%d;é%%d %%d.%%d\\r\\n' $((i%%7)) "
        "$((i%%5)) $i $((i/200)); done >utf8; iconv -f utf8 -t utf16 utf8 >utf16");
    assert_pieces_add_up(scratch_path("utf8"), true, 1);
    assert_pieces_add_up(scratch_path("utf16"), true, 2);
    assert_pieces_add_up("perf/graph.txt", true, 3);
    assert_pieces_add_up(timed_spike(), false, 4);
}

TEST(a_silent_pipe_needs_no_timer) {
    const int fd = open_pipe();
    screen_wait_until_idle();
    assert_contains(screen_text(), "waiting for data");
    send_piece(fd, SPAN("main;wo"));
    screen_wait_for("read 7B");
    send_piece(fd, SPAN("rk 12\nmain;work 3"));
    screen_wait_for("all 12");
    assert_false(app_shows_progress(screen_app()));
    send_piece(fd, SPAN("0\n"));
    screen_wait_for("all 42");
    close(fd);
}

TEST(selection_zoom_and_filters_hold_still) {
    const int fd = open_pipe();
    screen_resize(80, 14);
    send_piece(fd, SPAN("main;a;x;p 5\nmain;a;y 3\nmain;b 2\nnoise 1\n"));
    screen_wait_for("all 11");
    screen_keys(":ignore noise<Enter>jj<Enter>j<Enter>j");
    send_piece(fd, SPAN("main;b 100\nmain;a;x;q 20\nmain;a;y 70\nnoise 9\n"));
    assert_contains(screen_wait_for("all 200"), "q 20");
    assert_string_equal(screen_selected(), "p");
    assert_lacks(screen_text(), "y 73");
    assert_contains(screen_keys("<Esc>"), "y 73");
    assert_lacks(screen_text(), "b 102");
    screen_keys("2");
    send_piece(fd, SPAN("main;a;x;p 300\n"));
    screen_wait_for("305");
    assert_string_equal(screen_selected(), "p");
    close(fd);
}

TEST(a_frozen_screen_catches_up_later) {
    const int fd = open_pipe();
    send_piece(fd, SPAN("main 5\n"));
    screen_wait_for("all 5");
    assert_contains(screen_keys("p"), "frozen");
    send_piece(fd, SPAN("main 6\n"));
    close(fd);
    assert_int_equal(poll(&(struct pollfd){.fd = screen_app()->wake_fd, .events = POLLIN}, 1, -1),
                     1);
    assert_contains(screen_keys("jf"), "all 5");
    screen_keys("p");
    assert_contains(screen_wait_for_no("● live"), "all 11");
    assert_contains(screen_keys("p"), "nothing more is arriving");
}

TEST(a_growing_file_is_followed) {
    shell_ok(": >$SCRATCH/growing");
    screen_start("$SCRATCH/growing --follow");
    screen_wait_until_idle();
    shell_ok("head -1 nix/example.profile >>$SCRATCH/growing");
    screen_wait_for("all 3");
    shell_ok("tail -n +2 nix/example.profile | head -2 >>$SCRATCH/growing");
    screen_wait_for("all 6");
}

TEST(following_goes_on_through_truncation_rotation_and_removal) {
    shell_ok("printf 'main;early 10\\nmain;also 20\\n' >$SCRATCH/log");
    screen_start("$SCRATCH/log --follow");
    screen_wait_for("all 30");
    shell_ok("echo 'main;cut 4' >$SCRATCH/log");
    screen_wait_for("all 34");
    shell_ok("cd $SCRATCH; mv log log.1; printf 'main;late 5' >>log.1; echo 'main;new 6' >log");
    screen_wait_for("all 45");
    shell_ok("cd $SCRATCH; rm log; echo 'main;last 7' >log");
    screen_wait_for("all 52");
}

TEST(a_followed_folder_says_when_it_has_nothing_to_read) {
    shell_ok("mkdir $SCRATCH/inbox; head -c 90 shop.cpu.pprof >$SCRATCH/inbox/cut");
    screen_start("$SCRATCH/inbox --follow");
    screen_wait_for("no file in the folder is a profile yet");
    shell_ok("echo 'main;work 8' >$SCRATCH/inbox/whole");
    screen_wait_for("all 8");
}

TEST(following_what_cannot_grow_says_so) {
    screen_start("shop.cpu.pprof --follow");
    screen_wait_for("--every");
    assert_contains(screen_refusal("a b --follow"), "exactly one input");
    assert_contains(screen_refusal("a --every soon"), "a length of time");
    assert_contains(screen_refusal(". --every 1s"), "use --follow");
    assert_refused(shell("profview shop.cpu.pprof --follow"), "is for the viewer");
}

TEST(a_folder_is_followed) {
    shell_ok("mkdir $SCRATCH/gaining");
    screen_start("$SCRATCH/gaining --follow");
    screen_wait_until_idle();
    timed_snapshot("gaining/1", 0, "inuse_space", 100);
    screen_wait_for("all 100B");
    timed_snapshot("moved", 1, "inuse_space", 300);
    shell_ok("cd $SCRATCH && head -c 20 moved >gaining/2");
    screen_wait_for("skipped");
    shell_ok("cd $SCRATCH && mv moved gaining/2");
    assert_lacks(screen_wait_for("all 300B"), "skipped");
    assert_contains(screen_keys("6"), "+200B");
    timed_snapshot("gaining/2", 1, "inuse_space", 500);
    screen_wait_for("+400B");
    shell_ok("rm $SCRATCH/gaining/2");
    screen_wait_for("inuse_space 100B");
}

TEST(a_folder_is_still_followed_when_its_units_change_or_a_value_is_negative) {
    static const char *const odd[] = {"main;b 0.5", "main;b -2"};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        shell_ok(
            "cd $SCRATCH; rm -rf odd; mkdir odd; echo 'main;a 5' >odd/1; echo 'main;a 7' >odd/2");
        screen_open(100, 24, "$SCRATCH/odd --follow");
        shell_ok("echo '%s' >$SCRATCH/odd/3", odd[i]);
        screen_wait_for("3 snapshots");
        assert_int_equal(screen_app()->session.answer->analysis->whole[SIDE_BASE], i ? 14 : 125);
        shell_ok("cd $SCRATCH; rm odd/2 odd/3");
        screen_wait_for("all 5 ");
    }
}

TEST(a_polled_file_counts_once_each_time_it_is_written) {
    shell_ok("cd $SCRATCH && echo 'main 1' >polled && touch -d @1700000000 polled");
    screen_open(80, 24, "$SCRATCH/polled --every 5ms --history 2");
    for (int i = 1; i <= 3; i++) {
        shell_ok(
            "cd $SCRATCH && echo 'main %d' >next && touch -d @170000000%d next && mv next polled",
            1 << (2 * i), i);
        screen_wait_for(keep(string_format("all %d ", 5 << (2 * i - 2))));
    }
}

TEST(polling_a_database_replaces_what_it_gave) {
    const int port = mock_start();
    mock_set_whole("", "200 OK", SPAN("profile_location_str\tprofile_value\nmain;a\t7\n\n\t7\n"));
    screen_open(80, 24, "'clickhouse://127.0.0.1:%d/profile.in_process' --every 5ms", port);
    mock_set_whole("", "200 OK",
                   SPAN("profile_location_str\tprofile_value\nmain;later\t9\n\n\t9\n"));
    screen_wait_for("later");
    assert_int_equal(screen_app()->session.answer->analysis->whole[SIDE_BASE], 9);
}

TEST(the_copied_command_line_holds_no_secrets) {
    const int port = mock_start();
    mock_set_whole("p", "200 OK", SPAN("main 5\n"));
    screen_open(200, 24, "http://me:hush@127.0.0.1:%d/p --header 'X-Key: hush' --every 1h", port);
    assert_lacks(screen_keys("y"), "hush");
    assert_contains(screen_app()->session.wishes.clipboard, "/p --every 1h");
}

static void start_go_server(int port) {
    require_program("go");
    shell_ok("cd ../producers/server && { test -x $SCRATCH/server || "
             "GOCACHE=${GOCACHE:-$SCRATCH/cache} go build -buildvcs=false -o $SCRATCH/server; }");
    server_start("./server 127.0.0.1:%d", port);
    server_wait_for_port(port);
}

static void call_server(int port, const char *path) {
    shell_ok(
        "exec 3<>/dev/tcp/127.0.0.1/%d; printf 'GET %s HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3 || :",
        port, path);
}

TEST(a_go_server_is_polled_through_a_restart) {
    const int port = free_port();
    start_go_server(port);
    call_server(port, "/leak");
    screen_open(120, 24, "http://127.0.0.1:%d/debug/pprof/heap --every 50ms --focus main.leak",
                port);
    screen_wait_for("all 8.00MB");
    call_server(port, "/leak");
    screen_wait_for("all 16.0MB");
    call_server(port, "/quit");
    assert_contains(screen_wait_for("will try again"), "all 16.0MB");
    screen_keys(keep(string_format("w%s<Enter>", scratch_path("fetched.pprof"))));
    assert_contains(shell_ok("profview top $SCRATCH/fetched.pprof"), "16.0MB");
    start_go_server(port);
    for (int i = 0; i < 3; i++)
        call_server(port, "/leak");
    assert_lacks(screen_wait_for("all 24.0MB"), "will try again");
    call_server(port, "/quit");
}

TEST(each_recording_shows_a_countdown) {
    const int port = free_port();
    start_go_server(port);
    screen_start("'http://127.0.0.1:%d/debug/pprof/profile?seconds=1' --every 1500ms", port);
    screen_wait_for("recording, 1s left");
    screen_wait_for("● live");
    assert_contains(screen_wait_for("recording, 1s left"), "main.spin");
    screen_wait_for("2 snapshots");
    call_server(port, "/quit");
}

TEST(a_followed_folder_is_differenced_in_order_of_time) {
    shell_ok("mkdir $SCRATCH/counting");
    timed_snapshot("counting/1", 0, "alloc_space", 100);
    screen_open(100, 24, "$SCRATCH/counting --follow");
    timed_snapshot("counting/3", 2, "alloc_space", 300);
    assert_contains(screen_wait_for("to snapshot 2"), "all 300B");
    timed_snapshot("counting/2", 1, "alloc_space", 250);
    assert_contains(screen_wait_for("to snapshot 3"), "all 300B");
    timed_snapshot("counting/4", 3, "alloc_space", 40);
    assert_contains(screen_wait_for("1 restart"), "all 340B");
}

TEST(polled_counts_outlast_the_history) {
    static const struct {
        int count;
        const char *shown;
    } turns[] = {
        {100, "all 100B"}, {250, "all 250B"}, {300, "all 300B"}, {40, "all 340B"}, {70, "all 70B"}};
    const int port = mock_start();
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        mock_set_whole(
            "allocs", "200 OK",
            read_whole_file(timed_snapshot("reply", (int)i, "alloc_space", turns[i].count)));
        if (!i)
            screen_open(100, 24, "http://127.0.0.1:%d/allocs --every 5ms --history 2", port);
        screen_wait_for(turns[i].shown);
    }
}

TEST(the_allocations_of_a_go_server_are_counted_once) {
    const int port = free_port();
    start_go_server(port);
    call_server(port, "/leak");
    screen_open(120, 24,
                "http://127.0.0.1:%d/debug/pprof/allocs --every 50ms --history 3 --focus main.leak",
                port);
    assert_contains(screen_wait_for("to snapshot 3"), "all 8.00MB");
    call_server(port, "/leak");
    assert_lacks(screen_wait_for("all 16.0MB"), "restart");
    call_server(port, "/quit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_sent_in_pieces_ends_with_the_same_numbers),
        cmocka_unit_test(a_silent_pipe_needs_no_timer),
        cmocka_unit_test(selection_zoom_and_filters_hold_still),
        cmocka_unit_test(a_frozen_screen_catches_up_later),
        cmocka_unit_test(a_growing_file_is_followed),
        cmocka_unit_test(following_goes_on_through_truncation_rotation_and_removal),
        cmocka_unit_test(a_followed_folder_says_when_it_has_nothing_to_read),
        cmocka_unit_test(following_what_cannot_grow_says_so),
        cmocka_unit_test(a_folder_is_followed),
        cmocka_unit_test(a_folder_is_still_followed_when_its_units_change_or_a_value_is_negative),
        cmocka_unit_test(a_polled_file_counts_once_each_time_it_is_written),
        cmocka_unit_test(polling_a_database_replaces_what_it_gave),
        cmocka_unit_test(the_copied_command_line_holds_no_secrets),
        cmocka_unit_test(a_go_server_is_polled_through_a_restart),
        cmocka_unit_test(each_recording_shows_a_countdown),
        cmocka_unit_test(a_followed_folder_is_differenced_in_order_of_time),
        cmocka_unit_test(polled_counts_outlast_the_history),
        cmocka_unit_test(the_allocations_of_a_go_server_are_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
