#include "ui/app.h"

#include "base/favour.h"
#include "base/pool.h"
#include "base/timestamp.h"
#include "ui/commands/commands.h"
#include "ui/frame.h"
#include "ui/input_bar.h"
#include "ui/state/switching.h"
#include "ui/widgets/list.h"
#include "workspace/http/offers.h"
#include "workspace/status.h"

#include <sys/eventfd.h>
#include <unistd.h>

enum { LEAST_WIDTH = 20, LEAST_HEIGHT = 6, HEIGHT_FOR_DETAIL = 10 };

static const struct view *current_view(const struct app *app) {
    return app->session.display.view;
}

static void *current_state(const struct app *app) {
    return preparer_view_state(app->preparer);
}

static bool has_content(const struct app *app) {
    return view_has_content(current_view(app), app->session.answer);
}

struct app *app_new(const struct viewer_options *options, struct config *config,
                    const struct workspace_request *request,
                    const struct feed_options *feed_options) {
    struct app *app = allocate_zeroed(1, sizeof *app);
    favour_caller();
    pool_begin_wait(); /* the key thread only draws, so it needs no place */
    app->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    session_init(&app->session, options, config, app->wake_fd);

    app->session.is_live = true;
    app->preparer = preparer_new(&app->session, app->wake_fd);
    app->session.wanted = shelf_start(&app->session.shelf, request, feed_options, app->wake_fd);
    return app;
}

void app_free(struct app *app) {
    shelf_release(&app->session.shelf);
    preparer_free(app->preparer);
    VECTOR_RELEASE(app->waiting_events);
    buttons_clear(&app->buttons);
    VECTOR_RELEASE(app->buttons);
    prompt_release(&app->prompt);
    session_release(&app->session);
    close(app->wake_fd);
    free(app->search_before_prompt);
    free(app);
    pool_end_wait();
}

static void prepare(struct app *app) {
    app->has_failed |= !preparer_update(app->preparer, &app->failure);
}

/* New data waits for the last to be shown, or a fast source could keep the screen from ever
 * changing. */
static void take_news(struct app *app) {
    if (!session_is_behind(&app->session) && !preparer_has_aside(app->preparer))
        app->has_failed = app->has_failed || !switching_update(&app->session, &app->failure);
}

static void take_saves(struct session *session) {
    for (struct save_outcome outcome; saves_take(&session->saves, &outcome); free(outcome.path))
        if (outcome.is_saved)
            session_say(session, ROLE_TEXT, "Saved %s", outcome.path);
        else if (outcome.was_cancelled)
            session_say(session, ROLE_WARNING, "Cancelled; %s was not saved.", outcome.path);
        else
            session_say(session, ROLE_ERROR, "%s", outcome.error.text);
}

/* Whether the input that is wanted has nothing to show yet. */
static bool is_loading(const struct app *app) {
    const struct session *session = &app->session;
    return !session->answer || (session->wanted->is_live && !session->wanted->loaded.runs.count);
}

static bool has_waiting(const struct app *app) {
    return app->waiting_action || app->waiting_events.count;
}

bool app_is_busy(const struct app *app) {
    return !app->has_failed &&
           (is_loading(app) || switching_is_waiting(&app->session) ||
            session_is_behind(&app->session) || !preparer_is_ready(app->preparer));
}

bool app_is_settled(const struct app *app) {
    return !app_is_busy(app) && !preparer_has_aside(app->preparer) &&
           !saves_current_path(&app->session.saves) &&
           (app->has_failed || !offers_are_awaited(app->session.shelf.offers));
}

bool app_is_blank(const struct app *app) {
    return app->session.answer && !preparer_can_draw(app->preparer);
}

void app_resize(struct app *app, int width, int height) {
    preparer_resize(app->preparer, width, height);
    prepare(app);
}

bool app_shows_progress(const struct app *app) {
    const struct shelf *shelf = &app->session.shelf;
    for (size_t i = 0; i < shelf->items.count; i++)
        if (shelf->items.items[i]->feed && feed_is_working(shelf->items.items[i]->feed))
            return true;
    return false;
}

/* What an action means where the view has no use for it. */
static void act_by_default(struct app *app, enum action action) {
    struct session *session = &app->session;
    struct error ignored;
    if (action == ACTION_BACK && session->search_pattern) {
        session_set_search(session, "", &ignored);
    } else if (action == ACTION_BACK && session->has_mark) {
        query_release(&session->mark);
        session->has_mark = false;
        session_say(session, ROLE_TEXT, "The mark is cleared.");
    } else if (action == ACTION_BACK && session_step_history(session, false)) {
        session_say(session, ROLE_TEXT, "Undone; %s redoes it.", session_key(session, "redo").text);
    } else if (action == ACTION_MARK && session->selection.label_filter) {
        struct query scope = {0};
        query_add_filter(&scope,
                         session->selection.label_is_absent ? FILTER_WHERE_NOT : FILTER_WHERE,
                         session->selection.label_filter);
        session_mark(session, scope);
    } else if (action == ACTION_MARK) {
        session_say(session, ROLE_TEXT,
                    "To compare, mark two values in Labels, or two ranges in Timeline.");
    } else if (action == ACTION_COMPARE_REST || action == ACTION_STACK) {
        session_say(session, ROLE_TEXT, "This is for the Timeline (%s) of a profile that has time.",
                    session_key(session, "view timeline").text);
    } else if (action >= ACTION_ZOOM_IN && action <= ACTION_PREVIOUS_THREAD) {
        session_say(session, ROLE_TEXT, "This is for the Chart (%s) of a profile that has time.",
                    session_key(session, "view chart").text);
    } else if (action == ACTION_NEXT_PANE) {
        session_say(session, ROLE_TEXT, "Flame, Callers and Chart have panes.");
    } else if (action == ACTION_EDIT && session->display.view != &view_source) {
        session_open_view(session, &view_source);
        app->waiting_action = action;
    }
}

static void act(struct app *app, enum action action) {
    struct session *session = &app->session;
    const struct view *view = current_view(app);
    if (!session->answer) {
        session->wishes.quit |=
            action == ACTION_BACK; /* there is nothing to go back to, so it cancels */
        return;
    }
    if (action == ACTION_BACK && saves_current_path(&session->saves)) {
        saves_cancel(&session->saves);
        return;
    }
    if (is_loading(app)) {
        if (action == ACTION_BACK)
            switching_want(session,
                           session->wanted->original ? session->wanted->original : session->shown,
                           false);
        return;
    }
    if ((action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) &&
        !session->search_pattern) {
        session_say(session, ROLE_TEXT, "There is no search; %s starts one.",
                    session_key(session, "search").text);
        return;
    }
    const bool is_done =
        has_content(app) &&
        ((view->act && view->act(session, current_state(app), action)) ||
         (view->list && list_act(view->list, session, current_state(app), action)));
    if (!is_done)
        act_by_default(app, action);
}

static void run_line(struct app *app, const char *line) {
    const enum action action = commands_run(&app->session, line);
    if (action)
        act(app, action);
}

static void handle_prompt_outcome(struct app *app, enum prompt_outcome outcome) {
    struct session *session = &app->session;
    struct error ignored;
    const char *line = buffer_text(&app->prompt.line);
    const bool is_search = span_starts_with(span_of(line), "search ");
    if (outcome != PROMPT_UNCHANGED)
        string_replace(&session->message, NULL);
    if (outcome == PROMPT_CHANGED)
        commands_preview(session, line);
    /* The search in force is a preview too, which a line that fails must not leave behind. */
    if (outcome == PROMPT_CANCELLED || outcome == PROMPT_ACCEPTED)
        session_set_search(session, app->search_before_prompt ? app->search_before_prompt : "",
                           &ignored);
    if (outcome == PROMPT_CANCELLED)
        session_preview(session, NULL);
    if (outcome != PROMPT_ACCEPTED)
        return;
    if (strcmp(line, "search ") == 0)
        session_set_search(session, "", &ignored);
    else
        run_line(app, line);
    if (is_search && session->search_pattern)
        app->waiting_action = ACTION_NEXT_MATCH;
}

static void handle_paste(struct app *app, uint32_t character) {
    if (!app->session.answer)
        return;
    if (!app->prompt.is_open)
        string_replace(&app->search_before_prompt, app->session.search_pattern);
    handle_prompt_outcome(app, prompt_paste(&app->prompt, &app->session, character));
}

static void handle_pointer(struct app *app, const struct event *event) {
    struct session *session = &app->session;
    const struct view *view = current_view(app);
    const char *command =
        event->kind == EVENT_PRESS ? buttons_find(&app->buttons, event->x, event->y) : NULL;
    if (event->kind == EVENT_DRAG && !view->takes_drags)
        return;
    if (event->kind == EVENT_RIGHT_PRESS) {
        act(app, ACTION_BACK);
    } else if (command) {
        run_line(app, command);
    } else if (is_loading(app)) {
        return;
    } else if (has_content(app) && view->list) {
        const enum action action = list_point(view->list, session, current_state(app), event);
        if (action)
            act(app, action);
    } else if (has_content(app) && view->point) {
        view->point(session, current_state(app), event);
    }
}

static void handle(struct app *app, const struct event *event) {
    struct session *session = &app->session;
    if (!app->prompt.is_open && event->kind != EVENT_RELEASE && event->kind != EVENT_DRAG) {
        string_replace(&session->message, NULL);
        session->choices = CHOICES_NONE;
    }
    if (event->kind == EVENT_PASTE)
        handle_paste(app, event->key);
    else if (event->kind == EVENT_KEY && app->prompt.is_open)
        handle_prompt_outcome(app, prompt_key(&app->prompt, session, event->key));
    else if (event->kind == EVENT_KEY && config_command(session->config, event->key))
        run_line(app, config_command(session->config, event->key));
    else if (event->kind != EVENT_KEY && !app->prompt.is_open && session->answer)
        handle_pointer(app, event);

    if (session->wishes.prompt) {
        string_replace(&app->search_before_prompt, session->search_pattern);
        prompt_open(&app->prompt, session, session->wishes.prompt);
        string_replace(&session->wishes.prompt, NULL);
    }
}

/* Goes on with what waits, as far as the view is ready for it. */
static void catch_up(struct app *app) {
    size_t done = 0;
    for (prepare(app); preparer_is_ready(app->preparer); prepare(app)) {
        const enum action action = app->waiting_action;
        app->waiting_action = ACTION_NONE;
        if (action && !app->session.message) /* else what led to it has failed */
            act(app, action);
        else if (done < app->waiting_events.count && !app->session.wishes.quit)
            handle(app, &app->waiting_events.items[done++]);
        else
            break;
    }
    app->waiting_events.count = app->session.wishes.quit ? 0 : app->waiting_events.count - done;
    if (done)
        memmove(app->waiting_events.items, app->waiting_events.items + done,
                app->waiting_events.count * sizeof(struct event));
    take_news(app);
}

void app_update(struct app *app) {
    eventfd_t count = 0;
    eventfd_read(app->wake_fd, &count);
    if (!app->session.wishes.quit) /* else there is no screen to tell of a failure */
        take_saves(&app->session);
    catch_up(app);
}

static bool needs_view(const struct app *app, const struct event *event) {
    if (event->kind != EVENT_KEY)
        return event->kind != EVENT_PASTE;
    if (app->prompt.is_open)
        return event->key == KEY_CODE_ENTER;
    const char *line = config_command(app->session.config, event->key);
    return line && commands_need_view(line);
}

void app_handle(struct app *app, const struct event *event) {
    if (event->kind == EVENT_KEY && event->key == CONTROL('c')) {
        app->waiting_action = ACTION_NONE;
        app->waiting_events.count = 0;
    }
    if (has_waiting(app) || (!preparer_is_ready(app->preparer) && needs_view(app, event)))
        VECTOR_PUSH(app->waiting_events, *event);
    else
        handle(app, event);
    catch_up(app);
}

static void draw_centred(struct area area, int y, struct style style, const char *text) {
    const int margin = MAX((area.width - columns_of(span_of(text))) / 2, 1);
    area_write_wrapped(area_part(area, margin, y, area.width - margin - 1, area.height), style,
                       span_of(text));
}

static void draw_loading(struct app *app, struct area area) {
    struct session *session = &app->session;
    if (!session->wanted->feed)
        return;
    const struct load_monitor *monitor = feed_monitor(session->wanted->feed);
    const uint64_t expected = monitor->bytes_expected;
    const int middle = MAX(area.height / 2 - 2, 0);
    const struct area track =
        area_part(area, area.width / 4, middle + 1, area.width / 2, expected ? 1 : 0);
    const char *trouble = session->wanted->trouble ? session->wanted->trouble
                          : session->answer        ? NULL
                                                   : session->message;
    char *advice = session->answer
                       ? string_format("%s goes back meanwhile", session_key(session, "back").text)
                       : string_format("%s cancels", session_key(session, "quit").text);
    draw_centred(area, middle, session_style(session, ROLE_TITLE), status_of_load(monitor).text);
    area_repeat(track, "░", session_style(session, ROLE_FAINT));
    area_draw_bar(track, load_monitor_progress(monitor), session_style(session, ROLE_ACCENT));
    draw_centred(area, middle + 2, session_style(session, ROLE_FAINT), advice);
    if (trouble)
        draw_centred(area, middle + 4, session_style(session, ROLE_WARNING), trouble);
    free(advice);
}

static void draw_emptiness(struct session *session, struct area area) {
    const struct analysis *analysis = session->answer->analysis;
    struct buffer text = {0};
    analysis_explain_emptiness(analysis, &text);
    if (span_starts_with(buffer_span(&text), "the ") || span_starts_with(buffer_span(&text), "no "))
        text.data[0] = (char)(text.data[0] - 'a' + 'A');
    draw_centred(area, area.height / 3, session_style(session, ROLE_TITLE), buffer_text(&text));
    buffer_clear(&text);
    if (query_is_filtered(&analysis->query) && !session->preview)
        buffer_printf(&text, "%s undoes the last change; %s resets",
                      session_key(session, "undo").text, session_key(session, "reset").text);
    else if (analysis->filtered_runs.items[0].profile->samples.count && !session->preview)
        buffer_printf(&text, "%s shows the next sample type", session_key(session, "type").text);
    draw_centred(area, area.height / 3 + 2, session_style(session, ROLE_FAINT), buffer_text(&text));
    buffer_release(&text);
}

static void draw_view(struct app *app, struct area area) {
    struct session *session = &app->session;
    const struct view *view = current_view(app);
    if (!has_content(app)) {
        draw_emptiness(session, area);
        return;
    }
    if (app_is_blank(app))
        return;
    if (view->describe && area.height >= HEIGHT_FOR_DETAIL - 4) {
        struct detail detail = {0};
        view->describe(session, current_state(app), &detail);
        frame_draw_detail(session, &detail, &area);
        buffer_release(&detail.name);
        buffer_release(&detail.place);
        buffer_release(&detail.numbers);
    }
    if (view->list)
        list_draw(view->list, session, current_state(app), area);
    else
        view->draw(session, current_state(app), area);
}

static struct short_text header_status(const struct app *app) {
    const struct session *session = &app->session;
    if (saves_current_path(&session->saves))
        return (struct short_text){"saving…"};
    if (is_loading(app))
        return (struct short_text){""};
    if (session->is_frozen)
        return (struct short_text){"frozen"};
    const struct feed *feed = session->shown->feed;
    if (feed && feed_monitor(feed)->answer_due_ns > monotonic_ns())
        return status_of_load(feed_monitor(feed));
    if (analysis_is_of_glimpse(session->answer->analysis))
        return (struct short_text){"● partial"};
    return session->is_live && !app_is_blank(app) ? (struct short_text){"● live"}
           : app_is_busy(app)                     ? (struct short_text){"working…"}
                                                  : (struct short_text){""};
}

static void draw_question(struct app *app, struct area *area) {
    struct session *session = &app->session;
    if (session->shown->trouble)
        area_printf((struct area[]){area_take_top(area, 1)}, session_style(session, ROLE_ERROR),
                    " ! %s", session->shown->trouble);
    if (area->canvas->height >= HEIGHT_FOR_DETAIL)
        frame_draw_concern(session, area);
    header_draw_tabs(session, area_take_top(area, 1), &app->buttons);
    frame_draw_question(session, area);
}

void app_draw(struct app *app, struct canvas *canvas, int width, int height) {
    struct session *session = &app->session;
    canvas_reset(canvas, width, height, session_style(session, ROLE_TEXT));
    struct area area = area_of(canvas);
    app_resize(app, width, height);
    buttons_clear(&app->buttons);
    if (width < LEAST_WIDTH || height < LEAST_HEIGHT) {
        area_write_wrapped(area, session_style(session, ROLE_FAINT), SPAN("too small"));
        return;
    }
    header_draw(session, header_status(app).text, area_take_top(&area, 1), &app->buttons);
    if (height >= HEIGHT_FOR_DETAIL)
        input_bar_draw(session, &area, &app->buttons);
    if (!session->answer) {
        draw_loading(app, area);
        return;
    }
    if (!is_loading(app))
        draw_question(app, &area);
    if (app->prompt.is_open)
        prompt_draw(&app->prompt, session, area_take_bottom(&area, 1));
    if (session->message)
        frame_draw_message(session, &area);
    else if (session->choices && !app->prompt.is_open)
        header_draw_choices(session, &area, &app->buttons);
    else if (!app->prompt.is_open && !is_loading(app))
        frame_draw_hints(session, area_take_bottom(&area, 1));
    if (is_loading(app))
        draw_loading(app, area);
    else
        draw_view(app, area);
    if (app->prompt.is_open)
        prompt_draw_completions(&app->prompt, session, area);
}
