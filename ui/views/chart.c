/* The flame chart: each thread's calls in order of time, and the selection's source. */
#include "base/units.h"
#include "query/time/timeline.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/chart/strips.h"
#include "ui/widgets/panes/source_pane.h"

enum { PAN_PART = 4, HEIGHT_FOR_LEGEND = 8, HEIGHT_FOR_SOURCE = 26, LEAST_SOURCE_ROWS = 8 };

struct prepared_chart {
    const struct chart *chart; /* the memo's; NULL with `failure` */
    struct error failure;
    bool needs_packages;
    package_shares packages;
    /* A hunt takes a pass over the samples, so it is done here. It is either for the longest call
     * of a function, best in a thread, or `hunt`, which is of the chart on screen. */
    char *function, *thread;
    struct call_hunt hunt;
    struct call_catch caught;
};

struct chart_view {
    const struct prepared_chart *prepared;
    const struct chart *chart; /* NULL if there are no calls to show */
    struct viewport viewport;
    struct chart_cursor cursor;
    int64_t cursor_ns; /* with the depth, this finds the cursor again in the next chart */
    uint32_t cursor_depth;
    enum action wanted_hunt;
    struct call_catch caught; /* by the last hunt */

    struct strips strips;
    struct source_pane source;
    struct area source_area; /* as last drawn */
    bool source_has_focus;

    struct {
        bool is_held, has_moved;
        int x;
        int64_t start_ns; /* of the viewport, at the press */
    } drag;
};

static struct scale_of_time scale_of(const struct session *session, const struct chart_view *view) {
    return (struct scale_of_time){view->viewport.shown, MAX(session->width, 1)};
}

static struct interval cursor_time(const struct chart_view *view) {
    return timed_call_time(view->chart, view->cursor.call);
}

static uint32_t cursor_row(const struct chart_view *view) {
    return view->chart->paths[view->cursor.call.path].row;
}

static void cursor_moved(struct session *session, struct chart_view *view) {
    view->cursor_ns = viewport_middle_of(&view->viewport, cursor_time(view));
    view->cursor_depth = view->chart->paths[view->cursor.call.path].depth;
    string_replace(&session->thread, view->chart->tracks.items[view->cursor.track].thread->name);
    selection_set_row(&session->selection, session->answer, cursor_row(view));
}

static void go_to(struct session *session, struct chart_view *view, struct chart_cursor cursor) {
    view->cursor = cursor;
    viewport_reveal(&view->viewport, cursor_time(view));
    cursor_moved(session, view);
}

static struct call_hunt plan_hunt(const struct session *session, const struct chart_view *view) {
    const enum action action = view->wanted_hunt;
    const struct row_search *search = session_search(session);
    const size_t count = rows_count(&session->answer->analysis->rows);
    bool *is_wanted = allocate_zeroed(count, sizeof *is_wanted);
    if (action != ACTION_NEXT_MATCH && action != ACTION_PREVIOUS_MATCH)
        is_wanted[cursor_row(view)] = true;
    else if (search)
        memcpy(is_wanted, search->is_match, count * sizeof *is_wanted);
    return (struct call_hunt){action == ACTION_NEXT_CALL || action == ACTION_NEXT_MATCH ? HUNT_NEXT
                              : action == ACTION_PREVIOUS_CALL || action == ACTION_PREVIOUS_MATCH
                                  ? HUNT_PREVIOUS
                                  : HUNT_LONGEST,
                              is_wanted, NO_TRACK, view->cursor.call};
}

static void plan_chart(struct session *session, void *state, void *prepared, bool is_entering) {
    struct chart_view *view = state;
    struct prepared_chart *plan = prepared;
    const struct rows *rows = &session->answer->analysis->rows;
    const uint32_t lead = session_lead(session);
    plan->needs_packages = session->display.colouring == COLOUR_BY_PACKAGE;
    if (is_entering) {
        view->wanted_hunt = ACTION_NONE;
        string_replace(&plan->function,
                       rows_get(rows, lead == ROW_ALL ? session->selection.row : lead)->name.data);
        string_replace(&plan->thread, session->thread);
    } else if (view->wanted_hunt && view->chart && !session->next_answer) {
        plan->hunt = plan_hunt(session, view);
    }
}

static struct call_catch find_longest(const struct chart *chart, const char *function,
                                      const char *thread) {
    const struct rows *rows = &chart->analysis->rows;
    const uint32_t row = rows_find(rows, ROW_FRAME, span_of(function));
    if (row == INTERN_NONE)
        return (struct call_catch){0};
    bool *is_wanted = allocate_zeroed(rows_count(rows), sizeof *is_wanted);
    is_wanted[row] = true;
    struct call_hunt hunt = {HUNT_LONGEST, is_wanted, .track = chart_find_track(chart, thread)};
    struct call_catch caught = timed_calls_hunt(chart, &hunt);
    if (!caught.call.path && hunt.track != NO_TRACK) {
        hunt.track = NO_TRACK;
        caught = timed_calls_hunt(chart, &hunt);
    }
    free(is_wanted);
    return (struct call_catch){.call = caught.call};
}

static void prepare_chart(const struct view_input *input, void *prepared) {
    struct prepared_chart *work = prepared;
    work->chart = memo_chart(input->memo, &work->failure);
    if (work->needs_packages)
        work->packages = package_shares_find(input->answer);
    if (work->chart && work->function)
        work->caught = find_longest(work->chart, work->function, work->thread);
    else if (work->chart && work->hunt.is_wanted)
        work->caught = timed_calls_hunt(work->chart, &work->hunt);
}

static void release_prepared_chart(void *prepared) {
    struct prepared_chart *work = prepared;
    package_shares_release(&work->packages);
    free(work->function);
    free(work->thread);
    free((void *)work->hunt.is_wanted);
}

static bool show_chart(struct session *session, void *state, void *prepared, bool is_entering) {
    struct chart_view *view = state;
    const struct prepared_chart *work = prepared;
    const struct chart *chart = work->chart;
    view->prepared = work;
    view->chart = chart && chart->tracks.count ? chart : NULL;
    view->caught = work->caught;
    view->source.prefers_code_alone = true;
    if (work->hunt.is_wanted || !view->chart)
        view->wanted_hunt = ACTION_NONE;
    if (!view->chart)
        return true;
    viewport_fit(&view->viewport, chart->time);
    if (!work->hunt.is_wanted) {
        view->strips.shown.count = 0;
        source_pane_outdate(&view->source, is_entering);
        const uint32_t track = chart_find_track(chart, session->thread);
        const struct chart_cursor earlier =
            chart_cursor_near(chart, track == NO_TRACK ? 0 : track, view->cursor_ns,
                              session->selection.row, view->cursor_depth);
        /* Coming back from another view, the cursor is where it was left. */
        if (is_entering && view->cursor_depth && earlier.track == view->cursor.track &&
            chart->paths[earlier.call.path].row == session->selection.row)
            view->caught = (struct call_catch){0};
        view->cursor = earlier;
    }
    if (view->caught.call.path)
        go_to(session, view,
              (struct chart_cursor){timed_call_track(chart, view->caught.call), view->caught.call});
    else
        cursor_moved(session, view);
    if (work->hunt.is_wanted && !work->caught.count)
        session_say(session, ROLE_TEXT, "No call matches.");
    return !view->wanted_hunt;
}

static struct chart_scene scene_of(const struct session *session, const struct chart_view *view) {
    return (struct chart_scene){session, view->chart, &view->prepared->packages, &view->viewport,
                                view->cursor};
}

/* Which part of the recording is on show, as a scroll bar would say it. */
static void draw_overview(const struct session *session, const struct viewport *viewport,
                          struct area row) {
    const struct scale_of_time scale = {viewport->whole, row.width};
    const int first = MIN((int)column_of_time(scale, viewport->shown.start_ns), row.width - 1);
    const int end = (int)(column_of_time(scale, viewport->shown.end_ns) + 0.5);
    area_repeat(row, "─", session_style(session, ROLE_FAINT));
    area_repeat(area_part(row, first, 0, MAX(end - first, 1), 1), "━",
                session_style(session, ROLE_ACCENT));
}

static void draw_heading(const struct session *session, const struct chart_view *view,
                         struct area *area) {
    struct buffer caveats = {0};
    chart_add_caveats(view->chart, &caveats);
    if (caveats.length)
        area_printf((struct area[]){area_take_top(area, 1)}, session_style(session, ROLE_WARNING),
                    " %s", buffer_text(&caveats));
    buffer_release(&caveats);
    struct area row = area_take_top(area, 1);
    if (viewport_is_zoomed(&view->viewport)) {
        area_take_right(&row, 1);
        draw_overview(session, &view->viewport, area_take_right(&row, row.width / 4));
    }
    if (session->answer->comparison)
        area_printf(&row, session_style(session, ROLE_FAINT), " the new side, by origin");
    else
        flame_draw_legend(session, &view->prepared->packages, row);
}

static void draw_chart(struct session *session, void *state, struct area area) {
    struct chart_view *view = state;
    if (!view->chart) {
        area_write_wrapped(area_part(area, 2, 1, area.width - 4, area.height),
                           session_style(session, ROLE_FAINT),
                           span_of(view->prepared->chart ? "none of these samples has a time"
                                                         : view->prepared->failure.text));
        return;
    }
    if (area.height >= HEIGHT_FOR_LEGEND)
        draw_heading(session, view, &area);
    const int wanted = strips_wanted_rows(view->chart, area.height);
    view->source_area = area.height >= MIN(wanted + LEAST_SOURCE_ROWS, HEIGHT_FOR_SOURCE)
                            ? pane_take_rows_at_least(session, &area, wanted, LEAST_SOURCE_ROWS)
                            : area_take_bottom(&area, 0);
    view->source_has_focus &= !area_is_empty(view->source_area);
    const struct chart_scene scene = scene_of(session, view);
    strips_draw(&view->strips, &scene, area);
    if (!area_is_empty(view->source_area))
        source_pane_draw(&view->source, session, view->source_area, view->source_has_focus);
}

/* A sampler says nothing of what is shorter than a sample. */
static int64_t least_length_ns(const struct session *session, const struct chart_view *view) {
    const struct piece *piece = &view->chart->pieces.items[view->cursor.call.first];
    return MAX(view->chart->lengths.is_exact ? 0 : interval_length(piece->time), session->width);
}

static void zoom(struct session *session, struct chart_view *view, bool inwards, int64_t about_ns) {
    const int64_t length_ns = interval_length(view->viewport.shown);
    const int64_t least_ns = MIN(least_length_ns(session, view), length_ns);
    if (!viewport_scale(&view->viewport, inwards ? MAX(length_ns / 2, least_ns) : length_ns * 2,
                        about_ns))
        session_say(session, ROLE_TEXT, "%s",
                    inwards ? "The recording has no finer times." : "This is all of it.");
}

static void enter(struct session *session, struct chart_view *view) {
    if (!viewport_zoom_to(&view->viewport, cursor_time(view), least_length_ns(session, view)))
        session_open_view(session, &view_source);
}

static void keep_time(struct session *session, const struct chart_view *view) {
    const struct indexed_profile *indexed =
        VECTOR_LAST(view->chart->analysis->filtered_runs).run->indexed;
    const struct interval time = cursor_time(view);
    struct question question = question_copy(session_question(session));
    string_replace(&question.query.since,
                   timeline_bound_text(indexed, indexed->start_ns + time.start_ns).text);
    string_replace(
        &question.query.until,
        timeline_bound_text(indexed, indexed->start_ns + MAX(time.end_ns, time.start_ns + 1)).text);
    session_ask(session, question);
}

static void step_thread(struct session *session, struct chart_view *view, bool is_next) {
    const size_t count = view->chart->tracks.count;
    const uint32_t track = (uint32_t)((view->cursor.track + (is_next ? 1 : count - 1)) % count);
    const int64_t time_ns = view->cursor_ns;
    const uint32_t depth = view->cursor_depth;
    /* Time and depth hold still, since the question is what this thread did meanwhile. */
    view->cursor = chart_cursor_near(view->chart, track, time_ns, cursor_row(view), depth);
    cursor_moved(session, view);
    view->cursor_ns = time_ns;
    view->cursor_depth = depth;
}

static bool act_on_time(struct session *session, struct chart_view *view, enum action action) {
    const int64_t part_ns = MAX(interval_length(view->viewport.shown) / PAN_PART, 1);
    if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        zoom(session, view, action == ACTION_ZOOM_IN,
             viewport_middle_of(&view->viewport, cursor_time(view)));
    else if (action == ACTION_PAN_LEFT || action == ACTION_PAN_RIGHT)
        viewport_pan(&view->viewport, action == ACTION_PAN_LEFT ? -part_ns : part_ns);
    else if (action == ACTION_ENTER)
        enter(session, view);
    else if (action == ACTION_TOGGLE)
        keep_time(session, view);
    else
        return action == ACTION_BACK && viewport_go_back(&view->viewport);
    return true;
}

static bool is_hunt(enum action action) {
    return action == ACTION_NEXT_CALL || action == ACTION_PREVIOUS_CALL ||
           action == ACTION_LONGEST_CALL || action == ACTION_HOTTEST ||
           action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH;
}

static bool act_chart(struct session *session, void *state, enum action action) {
    struct chart_view *view = state;
    struct chart_cursor cursor = view->cursor;
    if (!view->chart)
        return false;
    if (view->source_has_focus && source_pane_act(&view->source, session, action))
        return true;
    if (action == ACTION_NEXT_PANE || (action == ACTION_BACK && view->source_has_focus)) {
        view->source_has_focus = !view->source_has_focus && !area_is_empty(view->source_area);
    } else if (action == ACTION_ENTER && view->source_has_focus) {
        session_open_view(session, &view_source);
    } else if (is_hunt(action)) {
        view->wanted_hunt = action;
        session_refresh_view(session);
    } else if (action == ACTION_NEXT_THREAD || action == ACTION_PREVIOUS_THREAD) {
        step_thread(session, view, action == ACTION_NEXT_THREAD);
    } else if (chart_cursor_move(&cursor, view->chart, scale_of(session, view), action)) {
        go_to(session, view, cursor);
    } else {
        return act_on_time(session, view, action);
    }
    return true;
}

static void click(struct session *session, struct chart_view *view, const struct event *event) {
    const struct chart_scene scene = scene_of(session, view);
    struct chart_cursor found;
    if (!strips_call_at(&view->strips, &scene, event->x, event->y, &found))
        return;
    if (timed_call_equals(found.call, view->cursor.call))
        enter(session, view);
    else
        go_to(session, view, found);
}

/* A press may begin a drag, so a click counts on its release. */
static void point_chart(struct session *session, void *state, const struct event *event) {
    struct chart_view *view = state;
    const struct scale_of_time scale = scale_of(session, view);
    if (!view->chart)
        return;
    if (event->kind == EVENT_DRAG || event->kind == EVENT_RELEASE) {
        if (!view->drag.is_held)
            return;
        const double moved = (double)(view->drag.x - event->x) / scale.columns;
        viewport_pan(&view->viewport, view->drag.start_ns - scale.window.start_ns +
                                          (int64_t)(moved * (double)interval_length(scale.window)));
        view->drag.has_moved |= event->x != view->drag.x;
        view->drag.is_held = event->kind == EVENT_DRAG;
        if (!view->drag.is_held && !view->drag.has_moved)
            click(session, view, event);
    } else if (area_holds(view->source_area, event->x, event->y)) {
        view->source_has_focus = true;
        source_pane_point(&view->source, event);
    } else if (event->kind == EVENT_PRESS) {
        view->source_has_focus = view->drag.has_moved = false;
        view->drag.is_held = true;
        view->drag.x = event->x;
        view->drag.start_ns = scale.window.start_ns;
    } else {
        zoom(session, view, event->kind == EVENT_WHEEL_UP, column_time(scale, event->x));
    }
}

static void describe_chart(struct session *session, void *state, struct detail *detail) {
    const struct chart_view *view = state;
    if (!view->chart)
        return;
    const struct analysis *analysis = session->answer->analysis;
    const struct timed_call call = view->cursor.call;
    const struct short_text length =
        quantity_format((double)interval_length(cursor_time(view)), "ns");
    const struct short_text value =
        analysis_format(analysis, (double)timed_call_value(view->chart, call));
    describe_row(session, cursor_row(view), detail);
    interval_add_text(cursor_time(view), &detail->numbers);
    buffer_printf(&detail->numbers, "   %s", length.text);
    if (!view->chart->lengths.is_exact)
        buffer_printf(&detail->numbers, ", %u sample%s", call.end - call.first,
                      call.end - call.first == 1 ? "" : "s");
    if (strcmp(value.text, length.text) != 0)
        buffer_printf(&detail->numbers, "   %s %s", analysis->type.name, value.text);
    if (view->caught.count && timed_call_equals(view->caught.call, call))
        buffer_printf(&detail->numbers, "   call %zu of %zu", view->caught.rank,
                      view->caught.count);
}

static void release_chart(void *state) {
    struct chart_view *view = state;
    viewport_release(&view->viewport);
    VECTOR_RELEASE(view->strips.shown);
    source_pane_release(&view->source);
}

static bool wants_source(const struct session *session, const void *state) {
    const struct chart_view *view = state;
    return view->chart && source_pane_lacks(&view->source, session, cursor_row(view));
}

static void plan_source(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)is_entering;
    struct chart_view *view = state;
    source_pane_plan(&view->source, prepared, cursor_row(view));
}

const struct view view_chart = {
    .name = "chart",
    .title = "Chart",
    .key = '0',
    .hints = {{"enter", "zoom"},
              {"zoom-in", "closer"},
              {"pan-right", "later"},
              {"next-call", "next"},
              {"longest-call", "longest"},
              {"next-thread", "thread"},
              {"toggle", "keep its time"},
              {"search", "search"},
              {"focus", "focus"}},
    .needs_order = true,
    .searches_functions = true,
    .takes_drags = true,
    .state_size = sizeof(struct chart_view),
    .prepared_size = sizeof(struct prepared_chart),
    .plan = plan_chart,
    .prepare = prepare_chart,
    .show = show_chart,
    .release_prepared = release_prepared_chart,
    .release = release_chart,
    .wants_aside = wants_source,
    .aside = SOURCE_PANE_ASIDE(plan_source),
    .act = act_chart,
    .describe = describe_chart,
    .draw = draw_chart,
    .point = point_chart,
};
