#include "ui/viewer.h"

#include "base/favour.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "ui/commands/stray_text.h"
#include "ui/screen/terminal.h"

#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>

/* A quick load, or a quick answer, is waited for, so that nothing flickers past. */
enum { FIRST_WAIT_MS = 150, ANSWER_WAIT_MS = 12, PROGRESS_MS = 100, BLANK_WAIT_MS = 100 };

static void wait_while_busy(struct app *app, bool is_first) {
    const int64_t end_ns =
        monotonic_ns() + (is_first ? FIRST_WAIT_MS : ANSWER_WAIT_MS) * NANOSECONDS_PER_MILLISECOND;
    for (app_update(app);
         (is_first ? !app_is_settled(app) : app_is_busy(app)) && monotonic_ns() < end_ns;
         app_update(app))
        favour_wait(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1,
                    (int)((end_ns - monotonic_ns()) / NANOSECONDS_PER_MILLISECOND) + 1);
}

static void grant_wishes(struct session *session) {
    struct wishes *wishes = &session->wishes;
    struct error error;
    if (wishes->clipboard)
        terminal_copy(span_of(wishes->clipboard));
    if (wishes->program.count) {

        if (!terminal_run(wishes->program.items, &error))
            session_say(session, ROLE_ERROR, "%s", error.text);
    }
    if (wishes->suspend)
        terminal_suspend();
    if (wishes->repaint)
        terminal_repaint();
    string_replace(&wishes->clipboard, NULL);
    string_vector_release(&wishes->program);
    wishes->suspend = wishes->repaint = false;
}

/* Returns when to do so again, unless something happens first. The last screen stays for a while in
 * place of a blank one. */
static int paint(struct app *app, struct canvas *canvas, int64_t *blank_since_ns) {
    int width = 0;
    int height = 0;
    terminal_size(&width, &height);
    app_resize(app, width, height);
    const int64_t now_ns = monotonic_ns();
    *blank_since_ns = !app_is_blank(app) ? 0 : *blank_since_ns ? *blank_since_ns : now_ns;
    const int64_t blank_ms = (now_ns - *blank_since_ns) / NANOSECONDS_PER_MILLISECOND;
    if (*blank_since_ns && blank_ms < BLANK_WAIT_MS)
        return BLANK_WAIT_MS - (int)blank_ms;
    app_draw(app, canvas, width, height);
    terminal_show(canvas);
    return app_shows_progress(app) ? PROGRESS_MS : -1;
}

/* Whatever else has arrived belongs to the same paste. */
static void turn_into_paste(event_vector *events) {
    for (struct event event; terminal_read(&event);)
        VECTOR_PUSH(*events, event);
    for (struct event *event = events->items; event < events->items + events->count; event++) {
        const bool is_text = event->key < KEY_CODE_UP && text_is_safe(event->key);
        *event = (struct event){.kind = EVENT_PASTE, .key = is_text ? event->key : ' '};
    }
    while (events->count && VECTOR_LAST(*events).key == ' ')
        events->count--;
    VECTOR_PUSH(*events, (struct event){.kind = EVENT_PASTE, .key = PASTE_ENDS});
}

/* One event, or the word that it begins. No more is read, as it may be meant for the shell. */
static bool read_events(const struct app *app, event_vector *events) {
    const struct config *config = app->session.config;
    const bool takes_keys = !app->prompt.is_open && !app->waiting_events.count;
    events->count = 0;
    for (struct event event; terminal_read(&event);) {
        VECTOR_PUSH(*events, event);
        if (!takes_keys || !stray_text_may_include(config, &event))
            break;
    }
    if (takes_keys && stray_text_is_likely(config, events->items, events->count))
        turn_into_paste(events);
    return events->count > 0;
}

static void handle_input(struct app *app) {
    const struct wishes *wishes = &app->session.wishes;
    event_vector events = {0};
    while (!wishes->quit && read_events(app, &events))
        for (size_t i = 0; i < events.count && !wishes->quit; i++) {
            const bool was_busy = app_is_busy(app);
            app_handle(app, &events.items[i]);
            grant_wishes(&app->session);
            /* A key acts on what the one before it led to, unless that takes long. Work that
             * was running already has had its wait. */
            if (!was_busy && !app->prompt.is_open && app->session.answer && !wishes->quit)
                wait_while_busy(app, false);
        }
    VECTOR_RELEASE(events);
}

static void run_loop(struct app *app) {
    const char *type = getenv("TERM");
    struct canvas canvas = {.is_ascii = !terminal_is_utf8(),
                            .lacks_eighths = type && span_starts_with(span_of(type), "linux")};
    const struct wishes *wishes = &app->session.wishes;
    int64_t blank_since_ns = 0;
    while (!wishes->quit && !app->has_failed) {
        if (!terminal_wait(app->wake_fd, paint(app, &canvas, &blank_since_ns)))
            break;
        handle_input(app);
        app_update(app);
        grant_wishes(&app->session);
    }
    canvas_release(&canvas);
}

/* The terminal is the shell's again, so Ctrl-C ends the program and leaves no file behind. */
static bool finish_saves(struct app *app, struct error *error) {
    struct saves *saves = &app->session.saves;
    bool ok = true;
    for (bool has_told = false; saves_current_path(saves);) {
        struct save_outcome outcome;
        if (saves_take(saves, &outcome)) {
            if (!outcome.is_saved && !outcome.was_cancelled)
                ok = error_set(error, "%s", outcome.error.text);
            free(outcome.path);
        } else if (poll(&(struct pollfd){.fd = app->wake_fd, .events = POLLIN}, 1,
                        has_told ? -1 : FIRST_WAIT_MS) > 0) {
            eventfd_read(app->wake_fd, &(eventfd_t){0});
        } else if (!has_told) {
            fputs("profview: a file is still being saved; Ctrl-C abandons it\n", stderr);
            has_told = true;
        }
    }
    return ok;
}

bool viewer_run(const struct viewer_options *options, struct config *config,
                const struct workspace_request *request, const struct feed_options *feed_options,
                struct error *error) {
    struct app *app = app_new(options, config, request, feed_options);
    const struct shelf_item *first = app->session.wanted;
    wait_while_busy(app, true);
    bool ok = app->has_failed || terminal_open(error);
    if (ok && !app->has_failed) {
        if (!terminal_has_colour())
            config_load_theme(config, "monochrome", error);
        run_loop(app);
        terminal_close();
        ok = finish_saves(app, error);
    }
    if (app->has_failed)
        *error = app->failure;
    else if (ok && first->is_as_started && first->trouble && !first->is_live)
        ok = error_set(error, "%s", first->trouble);
    ok &= !app->has_failed;
    app_free(app);
    return ok;
}
