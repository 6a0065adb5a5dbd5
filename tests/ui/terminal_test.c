/* The real program in a real terminal: a tmux of the suite's own. */
#include "tests/support/constructed.h"
#include "tests/support/servers.h"

#include <signal.h>
#include <stdio.h>

#define TMUX "tmux -u -S $SCRATCH/socket "
#define SCREEN TMUX "capture-pane -p"
#define MODES                                                                                      \
    TMUX "display -p '#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{keypad_cursor_flag}'; "      \
         "stty -g -F $(" TMUX "display -p '#{pane_tty}')"
#define SMALL "profview viewer/before.folded"

/* The viewer runs as this, so that tests can signal it. */
#define RECORD_PID "sh -c 'echo $$ >$SCRATCH/pid; exec \"$@\"' - "
#define PID "$(cat $SCRATCH/pid)"

static const char *shell_modes;

static void wait_until(const char *condition) {
    shell_ok("until %s; do ((SECONDS < 60)) || { " SCREEN " >&2; exit 1; }; sleep 0.02; done",
             condition);
}

static void wait_for(const char *text) {
    wait_until(keep(string_format("[[ $(" SCREEN ") == *'%s'* ]]", text)));
}

static void press(const char *keys) {
    shell_ok(TMUX "send-keys %s", keys);
}

/* Types a line into a new shell, which reads lines in the terminal's ordinary modes. */
static void run(const char *line) {
    scratch_file("line", span_of(line));
    shell_ok(TMUX "kill-session 2>/dev/null; " TMUX "new-session -d -x 80 -y 24 -c \"$PWD\" env "
                  "\"PATH=$PATH\" SCRATCH=$SCRATCH XDG_CONFIG_HOME=$SCRATCH LC_ALL=C.UTF-8 "
                  "HISTFILE= 'PS1=status=$? ' bash --norc --noediting");
    wait_for("status=0");
    shell_modes = shell_ok(MODES);
    press("'ulimit -c 0; echo earlier output; eval \"$(cat $SCRATCH/line)\"' Enter");
}

static void assert_restored(int status) {
    wait_until(
        keep(string_format("[[ $(" SCREEN ") == *'\nearlier output'*'status=%d'* ]]", status)));
    assert_string_equal(shell_ok(MODES), shell_modes);
}

static int start_tmux(__attribute__((unused)) void **state) {
    scratch_file("tmux.conf", SPAN("set -g status off\nset -g set-clipboard on\n"
                                   "set -g default-terminal tmux-256color\n"));
    server_start("tmux -u -D -S socket -f tmux.conf");
    wait_until("test -S $SCRATCH/socket");
    return 0;
}

TEST(it_draws_takes_keys_resizes_and_quits) {
    run(SMALL);
    wait_for("render 500");
    assert_contains(shell_ok(MODES), "1101\n");
    press("Down Down Right Enter");
    wait_for("self 50 5.0%");
    shell_ok(TMUX "resize-window -x 10 -y 3");
    wait_for("too small");
    shell_ok(TMUX "resize-window -x 120 -y 30");
    wait_for("b group by");
    press("q");
    assert_restored(0);
}

TEST(the_mouse_and_the_clipboard_work) {
    run("TERM=xterm-256color " SMALL);
    wait_for("render 500");
    press("-l $'\\e[<0;50;6M\\e[<0;50;6m\\e[<0;50;6M\\e[<0;50;6m'");
    wait_for("self 50 5.0%");
    press("y");
    wait_for("Copied");
    assert_string_equal(shell_ok(TMUX "show-buffer"), SMALL " --zoom 'main;parse'");
}

static void paste(const char *text, bool may_bracket) {
    shell_ok(TMUX "set-buffer %s \\; paste-buffer %s", text, may_bracket ? "-p" : "");
}

TEST(a_paste_is_text_with_or_without_brackets) {
    for (int brackets = 0; brackets < 2; brackets++) {
        run(SMALL);
        wait_for("render 500");
        paste("$'main.query\\nq\\n'", brackets);
        wait_for("/main.query q");
        press("C-u render Enter");
        wait_for("total 500");
        press("q");
        assert_restored(0);
    }
}

TEST(quick_keys_are_keys_and_unknown_sequences_are_nothing) {
    run(SMALL);
    wait_for("render 500");
    press("-l $'\\eq\\e[1;5q\\e]11;rgb:q\\a\\eP>|q\\e\\\\\\e[Ijjl'");
    wait_for("self 50 5.0%");
    press("2 ':focus parse' Enter");
    wait_for("function");
    press("q");
    assert_restored(0);
}

/* Tmux brackets a paste only while the mode is on, and the terminal echoes what it gets. */
static void assert_pastes_plainly(void) {
    paste("pasted", true);
    wait_for("pasted");
    assert_lacks(shell_ok(SCREEN), "200~");
    press("C-u");
}

TEST(pastes_are_bracketed_only_while_the_viewer_has_the_terminal) {
    run(RECORD_PID SMALL);
    wait_for("render 500");
    press("C-z");
    assert_restored(128 + SIGTSTP);
    assert_pastes_plainly();
    press("fg Enter");
    wait_for("render 500");
    paste("q", true);
    wait_for(" /q");
    shell_ok("kill " PID);
    assert_restored(128 + SIGTERM);
    assert_pastes_plainly();
}

TEST(keys_work_while_data_comes_from_a_pipe) {
    shell_ok("mkfifo $SCRATCH/more");
    run("{ echo 'main;first 5'; cat $SCRATCH/more; } | profview -");
    wait_for("first 5");
    press("2");
    wait_for("function");
    shell_ok("echo 'main;second 7' >$SCRATCH/more");
    wait_for("second");
    press("q");
    assert_restored(0);
}

TEST(a_load_can_be_cancelled) {
    shell_ok("mkfifo $SCRATCH/silent");
    run("profview $SCRATCH/silent");
    wait_for("waiting for data");
    press("C-c");
    assert_restored(0);
}

TEST(it_suspends_and_resumes) {
    run(SMALL);
    wait_for("render 500");
    press("C-z");
    assert_restored(128 + SIGTSTP);
    press("fg Enter");
    wait_for("render 500");
    press("Down Down");
    wait_for("total 500");
    assert_contains(shell_ok(MODES), "1101\n");
}

TEST(an_editor_borrows_the_terminal) {
    shell_ok(
        "cd $SCRATCH; printf '#!/bin/sh\\necho editing $1; read line\\n' >editor; chmod +x editor");
    run("VISUAL=$SCRATCH/editor profview shop.cpu.pprof --source ../producers/shop "
        "--select main.matchTitles");
    wait_for("? help");
    press("e");
    wait_for("editing +57");
    assert_string_equal(shell_ok(MODES), shell_modes);
    assert_pastes_plainly();
    press("Enter");
    wait_for("wanted.MatchString");
}

TEST(signals_restore_the_terminal) {
    static const int signals[] = {SIGTERM, SIGINT, SIGSEGV, SIGABRT, SIGPROF, SIGPWR};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        run("ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0 " RECORD_PID SMALL);
        wait_for("render 500");
        shell_ok("kill -%d " PID, signals[i]);
        assert_restored(128 + signals[i]);
    }
}

TEST(running_out_of_memory_restores_it_too) {
    shell_ok("mkfifo $SCRATCH/go");
    run("{ echo 'main 1'; cat $SCRATCH/go; seq -f 'main;f%.0f 1' 1e9; } | "
        "profview - --max-memory 64MB");
    wait_for("main 1");
    shell_ok(": >$SCRATCH/go");
    assert_restored(2);
    wait_for("memory");
}

TEST(a_lost_terminal_ends_it_even_without_a_signal) {
    run("trap '' HUP; " RECORD_PID SMALL);
    wait_for("render 500");
    shell_ok(TMUX "kill-session");
    wait_until("! grep -qs '^State:.[^Z]' /proc/" PID "/status");
}

/* A timer would never let all threads sleep through a whole second. */
static void assert_comes_to_rest(void) {
    wait_until("count() { cat /proc/" PID "/task/*/status | grep ctxt_switches; }; "
               "before=$(count); sleep 1; [[ $(count) == \"$before\" ]]");
}

TEST(an_idle_live_viewer_sleeps) {
#ifdef __SANITIZE_THREAD__
    skip_because("the sanitizer has a thread of its own that never rests");
#endif
    shell_ok("mkfifo $SCRATCH/idle");
    run(RECORD_PID "profview $SCRATCH/idle 3<>$SCRATCH/idle");
    wait_for("waiting for data");
    assert_comes_to_rest();
    shell_ok("echo 'main 5' >$SCRATCH/idle");
    wait_for("main 5");
    assert_comes_to_rest();
}

TEST(plain_terminals_get_plain_output) {
    run("NO_COLOR=1 LC_ALL=C " SMALL);
    wait_for("render 500");
    assert_string_equal(shell(SCREEN " -e | LC_ALL=C grep -cP '[\\x80-\\xff]|\\[[34][0-8]'").out,
                        "0\n");
    run("TERM=dumb " SMALL);
    assert_restored(2);
    wait_for("cannot draw");
}

TEST(quitting_waits_for_a_save_unless_it_is_interrupted) {
    run(SMALL);
    wait_for("render 500");
    press("\":save $SCRATCH/kept.folded\" Enter q");
    assert_restored(0);
    shell_ok("diff <(sort $SCRATCH/kept.folded) <(sort viewer/before.folded)");

    run(keep(string_format("profview %s", comb_file(40000))));
    wait_for("walk");
    press("\":save $SCRATCH/long.json.zst\" Enter q");
    wait_for("still being saved");
    press("C-c");
    assert_restored(128 + SIGINT);
    assert_lacks(shell_ok("ls -A $SCRATCH"), "long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_draws_takes_keys_resizes_and_quits),
        cmocka_unit_test(the_mouse_and_the_clipboard_work),
        cmocka_unit_test(a_paste_is_text_with_or_without_brackets),
        cmocka_unit_test(quick_keys_are_keys_and_unknown_sequences_are_nothing),
        cmocka_unit_test(pastes_are_bracketed_only_while_the_viewer_has_the_terminal),
        cmocka_unit_test(keys_work_while_data_comes_from_a_pipe),
        cmocka_unit_test(a_load_can_be_cancelled),
        cmocka_unit_test(quitting_waits_for_a_save_unless_it_is_interrupted),
        cmocka_unit_test(it_suspends_and_resumes),
        cmocka_unit_test(an_editor_borrows_the_terminal),
        cmocka_unit_test(signals_restore_the_terminal),
        cmocka_unit_test(running_out_of_memory_restores_it_too),
        cmocka_unit_test(a_lost_terminal_ends_it_even_without_a_signal),
        cmocka_unit_test(an_idle_live_viewer_sleeps),
        cmocka_unit_test(plain_terminals_get_plain_output),
    };
    return cmocka_run_group_tests(tests, start_tmux, NULL);
}
