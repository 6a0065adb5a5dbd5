/* Plays keys against the viewer on a 200x50 canvas, and times each step until its frame is drawn.
 *
 *   bench_interact [OPTION]... FILE      the steps
 *   bench_interact --time FILE           those of the views of time
 *   bench_interact --first-screen FILE   only draws the first screen, to be timed as a process
 *   bench_interact --keys KEYS FILE      the same, and a screen after each key
 *
 * The steps use the pattern BENCH_CODE and the label BENCH_LABEL; the defaults suit generated
 * files. BENCH_STEP names the only step to take, for profiling it. */
#include "base/favour.h"
#include "base/pages.h"
#include "base/timestamp.h"
#include "cli/viewing.h"

#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { WIDTH = 200, HEIGHT = 50, ROUNDS = 5, TYPING_ROUNDS = 40, MOST_TIMINGS = 1024 };
/* So soon that the work which the key before began is still running. */
enum { KEY_GAP_NS = 3000000 };
enum { KEY_AIM_MS = 2 };

/* `setup` and `after` are played around each round, untimed. Each key of `timed` is one timing,
 * or all of it is if it ends in Enter. */
static const struct step {
    const char *title, *setup, *timed, *after;
    bool is_typing; /* only until the next key can be read, not until the result shows */
} steps[] = {
    {"move", "g", "jjjjjjjjjjjjjjjjjjllllhhjjjjjjjjjjllkkkkkkkk", "", false},
    {"move among the hot spots", "gW", "jjjjjjjjjjjjjjjjjjkkkkkk", "\x1b", false},
    {"move in Callers", "g4", "jjllkkkkllhhjj", "1", false},
    {"zoom in and out", "gjjjjjjjjjjjjjj", "\rjjjl\rjjl\rjj\r\x7f\x7f\x7f\x7f", "", false},
    {"focus", "g", ":focus {code}\r", "u", false},
    {"ignore", "g", ":ignore {code}\r", "u", false},
    {"hide", "g", ":hide {code}\r", "u", false},
    {"filter by label", "g", ":where {label}=.*1\r", "u", false},
    {"range of time", "g", ":since +1s\r", "u", false},
    {"sample type", "g", "s", "u", false},
    {"group by", "g", ":group-by {label}\r", "u", false},
    {"focus, in Top", "2", ":focus {code}\r", "u1", false},
    {"sample type, in Top", "2", "s", "u1", false},
    {"group by, in Top", "2", ":group-by {label}\r", "u1", false},
    {"invert", "g", "i", "u", false},
    {"fold recursion", "g", "R", "u", false},
    {"a key of a pattern being previewed", ":focus ", "pkg12345", "\x1b", true},
    {"a key of a search", "/", "pkg12345", "\x1b", true},
    {"a key while recursion is folded", "g", "Rjjjj", "u", true},
    {"a move while the panes are worked out", "g", "jjjjjjjj", "", true},
    {"open Top", "gs", "2", "1u", false},
    {"open Tree", "gs", "3", "1u", false},
    {"open Labels", "gs", "5", "1u", false},
    {"open Callers", "g", "4", "1", false},
    {"the key that opens Callers", "g", "4", "1", true},
    {"open Source", "g", "7", "1", false},
    {"search, to the first match", "g", ":search {code}\r", "r", false},
};

static const struct step time_steps[] = {
    {"open Timeline, for a new question", "1s", "6", "1u", false},
    {"Timeline: zoom", "6", "++++++++++++++++++++--------------------", "", false},
    {"Timeline: pan", "6++++", ">>>><<<<<<<<>>>>", "----", false},
    {"Timeline: move", "6", "lllljjjjhhhhkkkk", "", false},
    {"open Chart, for a new question", "1s", "0", "1u", false},
    {"Chart: zoom", "0", "++++++++++++++++++++--------------------", "", false},
    {"Chart: pan", "0++++", ">>>><<<<<<<<>>>>", "----", false},
    {"Chart: move", "0", "kkkkjjjjllllhhhhttttTTTT", "", false},
    {"Chart: next or longest call", "0", "..,!", "", false},
};

static void settle(struct app *app) {
    for (app_update(app); app_is_busy(app); app_update(app))
        favour_wait(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1, -1);
}

/* What the step before left for the panes must not be timed with this one. */
static void come_to_rest(struct app *app) {
    for (app_update(app); !app_is_settled(app); app_update(app))
        poll(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1, -1);
}

/* As in the viewer, keys that arrive together get one frame. Returns the milliseconds. */
static double play(struct app *app, struct canvas *canvas, struct span keys, bool waits) {
    const int64_t start_ns = monotonic_ns();
    for (size_t i = 0; i < keys.length; i++) {
        app_handle(app, &(struct event){.kind = EVENT_KEY, .key = (unsigned char)keys.data[i]});
        if (waits && !app->prompt.is_open)
            settle(app);
    }
    app_draw(app, canvas, WIDTH, HEIGHT);
    return (double)(monotonic_ns() - start_ns) / NANOSECONDS_PER_MILLISECOND;
}

/* A timer stands for the terminal. The time includes that of waking, while the cores may all be
 * busy. */
static double type_key(struct app *app, struct canvas *canvas, struct span key) {
    struct pollfd keys = {.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), .events = POLLIN};
    const int64_t due_ns = monotonic_ns() + KEY_GAP_NS;
    if (timerfd_settime(keys.fd, 0, &(struct itimerspec){.it_value.tv_nsec = KEY_GAP_NS}, NULL) !=
        0)
        end_program("no timer can be set");
    favour_wait(&keys, 1, -1);
    close(keys.fd);
    play(app, canvas, key, false);
    return (double)(monotonic_ns() - due_ns) / NANOSECONDS_PER_MILLISECOND;
}

static void add_filled_in(struct buffer *out, struct span text) {
    const char *code = getenv("BENCH_CODE");
    const char *label = getenv("BENCH_LABEL");
    while (text.length) {
        if (span_take_prefix(&text, "{code}")) {
            buffer_add_text(out, code ? code : "pkg1.*e");
        } else if (span_take_prefix(&text, "{label}")) {
            buffer_add_text(out, label ? label : "tenant");
        } else {
            buffer_add_byte(out, text.data[0]);
            text = span_from(text, 1);
        }
    }
}

/* The line is put in the prompt whole, so that no preview has done part of the work. */
static double run_command(struct app *app, struct canvas *canvas, struct span line) {
    struct buffer command = {0};
    add_filled_in(&command, (struct span){line.data + 1, line.length - 2});
    prompt_open(&app->prompt, &app->session, buffer_text(&command));
    buffer_release(&command);
    return play(app, canvas, SPAN("\r"), true);
}

static int compare_times(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* The times are in order. */
static bool print_times(const struct step *step, const double *times, size_t count) {
    size_t quick = 0;
    while (quick < count && times[quick] <= KEY_AIM_MS)
        quick++;
    printf("%-38s %7.1f ms median %7.1f ms worst", step->title, times[count / 2], times[count - 1]);
    if (step->is_typing)
        printf("   %zu of %zu over %d ms", count - quick, count, KEY_AIM_MS);
    return putchar('\n') != EOF;
}

static bool time_step(struct app *app, struct canvas *canvas, const struct step *step) {
    const struct span timed = span_of(step->timed);
    double times[MOST_TIMINGS];
    size_t count = 0;
    for (int round = 0; round < (step->is_typing ? TYPING_ROUNDS : ROUNDS); round++) {
        play(app, canvas, span_of(step->setup), true);
        come_to_rest(app);
        if (timed.data[0] == ':')
            times[count++] = run_command(app, canvas, timed);
        for (size_t i = 0; timed.data[0] != ':' && i < timed.length; i++)
            times[count++] = step->is_typing
                                 ? type_key(app, canvas, (struct span){timed.data + i, 1})
                                 : play(app, canvas, (struct span){timed.data + i, 1}, true);
        if (app->session.message && app->session.message_role == ROLE_ERROR)
            return printf("%-38s not timed: %s\n", step->title, app->session.message) > 0;
        play(app, canvas, span_of(step->after), true);
    }
    qsort(times, count, sizeof *times, compare_times);
    return print_times(step, times, count);
}

static bool run(struct viewing *viewing, struct span keys, const struct step *chosen, size_t count,
                struct error *error) {
    struct app *app =
        app_new(&viewing->options, &viewing->config, viewing->request, &viewing->feed);
    struct canvas canvas = {0};
    app_draw(app, &canvas, WIDTH, HEIGHT);
    while ((!app_is_settled(app) || app->session.is_live) && !app->has_failed) {
        poll(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1, -1);
        app_update(app);
    }
    app_draw(app, &canvas, WIDTH, HEIGHT);
    bool ok = !app->has_failed;
    *error = app->failure;
    for (size_t i = 0; ok && i < keys.length; i++)
        play(app, &canvas, (struct span){keys.data + i, 1}, true);
    const char *only = getenv("BENCH_STEP");
    for (size_t i = 0; ok && i < count; i++)
        if (!only || strcmp(only, chosen[i].title) == 0)
            ok = time_step(app, &canvas, &chosen[i]);
    canvas_release(&canvas);
    app_free(app);
    return ok;
}

int main(int argc, char **argv) {
    pages_start();
    setlocale(LC_CTYPE, "");
    const bool only_first_screen = argc > 1 && strcmp(argv[1], "--first-screen") == 0;
    const bool is_of_time = argc > 1 && strcmp(argv[1], "--time") == 0;
    const bool has_keys = argc > 2 && strcmp(argv[1], "--keys") == 0;
    const int skipped = has_keys ? 2 : only_first_screen || is_of_time;
    const size_t count = only_first_screen || has_keys ? 0
                         : is_of_time                  ? COUNT_OF(time_steps)
                                                       : COUNT_OF(steps);
    struct arguments arguments;
    struct viewing viewing = {0};
    struct error error = {""};
    const bool ok = arguments_parse(&arguments, argc - skipped, argv + skipped, &error) &&
                    viewing_prepare(&viewing, &arguments, &error) &&
                    run(&viewing, span_of(has_keys ? argv[2] : ""), is_of_time ? time_steps : steps,
                        count, &error);
    if (!ok)
        fprintf(stderr, "bench_interact: %s\n", error.text);
    viewing_release(&viewing);
    arguments_release(&arguments);
    return !ok;
}
