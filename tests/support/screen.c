#include "tests/support/screen.h"

#include "base/text.h"
#include "base/timestamp.h"
#include "cli/viewing.h"

#include <locale.h>
#include <poll.h>
#include <stdio.h>

/* Only a test that is about to fail waits this long. */
enum { PATIENCE_S = 60, TICK_MS = 20 };

static struct {
    string_vector words;
    struct arguments arguments;
    struct viewing viewing;
    struct app *app;
    struct canvas canvas;
    int width, height;
} screen;

void screen_close(void) {
    if (screen.app)
        app_free(screen.app);
    viewing_release(&screen.viewing);
    arguments_release(&screen.arguments);
    string_vector_release(&screen.words);
    canvas_release(&screen.canvas);
    memset(&screen, 0, sizeof screen);
}

__attribute__((format(printf, 1, 0))) static bool start(const char *format, va_list arguments,
                                                        struct error *error) {
    static bool is_set_up;
    char line[4096];
    vsnprintf(line, sizeof line, format, arguments);
    screen_close();
    if (!is_set_up) {
        setlocale(LC_CTYPE, "C.UTF-8");
        setenv("XDG_CONFIG_HOME", scratch_path(""), 1);
        atexit(screen_close);
        is_set_up = true;
    }
    shell_ok("printf '%%s\\0' profview %s >$SCRATCH/.words", line);
    for (struct span rest = read_whole_file(scratch_path(".words")); rest.length;)
        VECTOR_PUSH(screen.words, span_copy(span_take_until(&rest, '\0')));
    struct viewing *viewing = &screen.viewing;
    if (!arguments_parse(&screen.arguments, (int)screen.words.count, screen.words.items, error) ||
        !viewing_prepare(viewing, &screen.arguments, error))
        return false;
    screen.app = app_new(&viewing->options, &viewing->config, viewing->request, &viewing->feed);
    screen.width = 80;
    screen.height = 24;
    return true;
}

static const char *draw(void) {
    struct buffer text = {0};
    app_draw(screen.app, &screen.canvas, screen.width, screen.height);
    canvas_add_text(&screen.canvas, &text);
    return keep(buffer_detach(&text));
}

static int64_t deadline(void) {
    return monotonic_ns() + PATIENCE_S * NANOSECONDS_PER_SECOND;
}

static void sleep_until_woken(int64_t deadline_ns, const char *awaited) {
    poll(&(struct pollfd){.fd = screen.app->wake_fd, .events = POLLIN}, 1,
         app_shows_progress(screen.app) ? TICK_MS : PATIENCE_S * 1000);
    if (monotonic_ns() >= deadline_ns)
        fail_msg("waited in vain for %s:\n%s", awaited, draw());
    app_update(screen.app);
}

/* Whether a file is first shown in part depends on the machine's speed, which no test may. */
static bool shows_glimpse(void) {
    const struct answer *answer = screen.app->session.answer;
    return answer && !screen.app->has_failed && analysis_is_of_glimpse(answer->analysis) &&
           screen.app->session.is_live;
}

static void settle(void) {
    const int64_t deadline_ns = deadline();
    for (app_update(screen.app); !app_is_settled(screen.app) || shows_glimpse();)
        sleep_until_woken(deadline_ns, "an answer");
}

void screen_open(int width, int height, const char *format, ...) {
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    const bool ok = start(format, arguments, &error);
    va_end(arguments);
    if (ok)
        settle();
    if (!ok || screen.app->has_failed)
        fail_msg("%s", ok ? screen.app->failure.text : error.text);
    screen_resize(width, height);
}

void screen_start(const char *format, ...) {
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    const bool ok = start(format, arguments, &error);
    va_end(arguments);
    if (!ok)
        fail_msg("%s", error.text);
}

const char *screen_refusal(const char *format, ...) {
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    const bool ok = start(format, arguments, &error);
    va_end(arguments);
    if (ok) {
        settle();
        assert_true(screen.app->has_failed);
    }
    return keep(string_copy(ok ? screen.app->failure.text : error.text));
}

struct app *screen_app(void) {
    return screen.app;
}

void screen_resize(int width, int height) {
    screen.width = width;
    screen.height = height;
    app_resize(screen.app, width, height);
    screen_text();
}

void screen_use_ascii(void) {
    screen.canvas.is_ascii = true;
}

const char *screen_text(void) {
    if (screen.app->session.answer)
        settle();
    return draw();
}

const char *screen_event(struct event event) {
    app_handle(screen.app, &event);
    return screen_text();
}

void screen_rush(struct event event) {
    app_handle(screen.app, &event);
    app_update(screen.app);
    app_draw(screen.app, &screen.canvas, screen.width, screen.height);
}

static uint32_t take_key(struct span *keys) {
    struct span rest = *keys;
    const uint32_t named =
        span_take_prefix(&rest, "<") ? key_parse(span_take_until(&rest, '>')) : 0;
    if (!named)
        return text_take_character(keys);
    *keys = rest;
    return named;
}

const char *screen_keys(const char *keys) {
    const char *text = screen_text();
    for (struct span rest = span_of(keys); rest.length;)
        text = screen_event((struct event){.kind = EVENT_KEY, .key = take_key(&rest)});
    return text;
}

const char *screen_rush_keys(const char *keys) {
    for (struct span rest = span_of(keys); rest.length;)
        screen_rush((struct event){.kind = EVENT_KEY, .key = take_key(&rest)});
    return draw();
}

static const char *wait_for(const char *text, bool is_wanted) {
    const int64_t deadline_ns = deadline();
    const char *shown = draw();
    for (; (strstr(shown, text) != NULL) != is_wanted; shown = draw())
        sleep_until_woken(deadline_ns, text);
    return shown;
}

const char *screen_wait_for(const char *text) {
    return wait_for(text, true);
}

const char *screen_wait_for_no(const char *text) {
    wait_for(text, false);
    return screen_text();
}

void screen_wait_until_idle(void) {
    for (const int64_t deadline_ns = deadline(); app_shows_progress(screen.app);)
        sleep_until_woken(deadline_ns, "the timer to stop");
}

/* Returns the row, and sets the coordinates. */
static struct span find(const char *text, struct event *place) {
    const char *shown = screen_text();
    assert_contains(shown, text);
    struct span rest = span_of(shown);
    struct span row = span_take_until(&rest, '\n');
    for (; rest.length && span_find_text(row, text) == SPAN_NOT_FOUND; place->y++)
        row = span_take_until(&rest, '\n');
    place->x = columns_of(span_head(row, span_find_text(row, text)));
    return row;
}

const char *screen_point(enum event_kind kind, const char *text) {
    struct event event = {.kind = kind};
    find(text, &event);
    return screen_event(event);
}

const char *screen_row(const char *text) {
    struct buffer words = {0};
    for (struct span row = span_trim(find(text, &(struct event){0})); row.length;) {
        buffer_separate(&words, " ");
        buffer_add(&words, span_take_word(&row));
    }
    return keep(buffer_detach(&words));
}

struct style screen_style(const char *text) {
    struct event place = {0};
    find(text, &place);
    return screen.canvas.cells[place.y * screen.width + place.x].style;
}

const char *screen_selected(void) {
    const struct session *session = &screen.app->session;
    return keep(
        span_copy(rows_get(&session->answer->analysis->rows, session->selection.row)->name));
}

void check_screen(const char *name, const char *file, int line) {
    const char *shown = scratch_file("shown.screen", span_of(screen_text()));
    const struct outcome outcome =
        getenv("PROFVIEW_ACCEPT_SCREENS")
            ? shell("cp %s '" SOURCE_DIR "/tests/screens/%s.screen'", shown, name)
            : shell("diff -u '" SOURCE_DIR "/tests/screens/%s.screen' %s", name, shown);
    if (!outcome.status)
        return;
    fprintf(stderr, "%s%sIf this is right, run again with PROFVIEW_ACCEPT_SCREENS=1.\n",
            outcome.out, outcome.err);
    _fail(file, line);
}
