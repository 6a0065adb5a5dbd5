/* Cost over time, with a range to choose. Below it are the threads' lanes, or for a series what
 * grows. A comparison has a plot for each side, on the same scales. */
#include "ui/widgets/cells.h"
#include "ui/widgets/timeline/growth_table.h"
#include "ui/widgets/timeline/ranges.h"
#include "ui/widgets/timeline/reading.h"

enum {
    LEAST_HEIGHT_FOR_GROWTH = 12,
    LEAST_HEIGHT_FOR_LANES = 9,
    LEAST_PLOT_ROWS = 7,
    PAGE_COLUMNS = 10,
};

struct timeline_view {
    const struct plots *plots; /* NULL if no profile has time */
    const struct error *failure;
    struct window window;
    struct lanes lanes;
    struct growth_table growth;
    struct reading reading;
    int gutter;

    struct stack_choice choice;
    char *group_by; /* when that was chosen */
    char *marked;   /* the function that was selected from outside */
    char *picked;   /* the one that a lane has selected since, which is not marked */
    struct buffer marked_name;

    struct area plot_area; /* of all the plots' columns and time axes, as last drawn */
    int axis_rows[SIDE_COUNT];
    enum { DRAG_NONE, DRAG_RANGE, DRAG_PAN } drag;
    size_t drag_column;
};

/* NULL if no function is selected. */
static const struct row *selected_function(const struct session *session) {
    const struct row *row = rows_get(&session->answer->analysis->rows, session->selection.row);
    return row->role == ROW_FRAME ? row : NULL;
}

static bool is_same(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* NULL for none. A row of the growth table is marked from its own values. */
static const char *function_to_mark(const struct session *session,
                                    const struct timeline_view *view) {
    const struct row *selected = selected_function(session);
    if (view->growth.name || !selected)
        return NULL;
    return is_same(selected->name.data, view->picked) ? view->marked : selected->name.data;
}

static void plan_timeline(struct session *session, void *state, void *prepared, bool is_entering) {
    struct timeline_view *view = state;
    struct plots *plots = prepared;
    const struct answer *answer = session->next_answer ? session->next_answer : session->answer;
    if (is_entering) {
        string_replace(&view->growth.name, NULL);
        string_replace(&view->picked, NULL);
    }
    if (!is_same(view->group_by, answer->question.query.group_by))
        view->choice.by = STACK_BY_GROUP;
    string_replace(&view->group_by, answer->question.query.group_by);
    plots->choice.by = view->choice.by;
    string_replace(&plots->choice.key, view->choice.key);
    string_replace(&plots->marked_function, function_to_mark(session, view));
}

static void prepare_timeline(const struct view_input *input, void *prepared) {
    plots_prepare(prepared, input);
}

static void release_prepared_timeline(void *prepared) {
    plots_release(prepared);
}

/* The selection follows a lane: to the function that it runs most, and to its thread's label. */
static void select_from_lane(struct session *session, struct timeline_view *view) {
    const struct activity *activity = view->plots->of_runs[0].activity;
    const struct reading *reading = &view->reading;
    const struct row *row = rows_get(&activity->analysis->rows, reading->works.top[0].row);
    const uint32_t shown = rows_find(&session->answer->analysis->rows, ROW_FRAME, row->name);
    if (reading->lane.kind != LANE_ALL && reading->works.count && shown != INTERN_NONE) {
        selection_set_row(&session->selection, session->answer, shown);
        string_replace(&view->picked, row->name.data);
    }
    const struct thread *thread = reading->lane.kind == LANE_THREAD
                                      ? &activity->threads.all.items[reading->lane.track]
                                      : NULL;
    struct buffer filter = {0};
    if (thread && *thread->label_key) {
        buffer_printf(&filter, "%s=", thread->label_key);
        regex_add_literal(&filter, span_of(thread->label_value));
        selection_set_label(&session->selection, span_of(thread->label_key), buffer_text(&filter),
                            false);
    } else if (view->lanes.list.count) {
        selection_set_label(&session->selection, (struct span){0}, NULL, false);
    }
    buffer_release(&filter);
}

static void follow_cursor(struct session *session, struct timeline_view *view) {
    const struct lane lane = lanes_selected(&view->lanes);
    if (reading_is_of(&view->reading, lane, window_chosen(&view->window)))
        return;
    view->reading = reading_take(&view->window, lane);
    select_from_lane(session, view);
}

static bool show_timeline(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct timeline_view *view = state;
    const struct plots *plots = prepared;
    if (plots->count && !is_same(plots->marked_function, function_to_mark(session, view)))
        return false;
    view->plots = NULL;
    view->failure = &plots->failure;
    if (!plots->count)
        return true;
    view->plots = plots;
    view->reading = (struct reading){0};
    string_replace(&view->marked, plots->marked_function);
    growth_table_list(&view->growth, session, plots);
    lanes_list(&view->lanes, session,
               plots->of_runs[0].activity->tracks[LANE_THREAD].count ? &plots->of_runs[0] : NULL);
    view->gutter = view->lanes.all.count
                       ? MAX(MIN(view->lanes.name_width + 8, session->width / 5), VALUE_AXIS_WIDTH)
                       : VALUE_AXIS_WIDTH;
    window_fit(&view->window, plots, session->width - view->gutter - 1);
    follow_cursor(session, view);
    return true;
}

static struct scene set_scene(const struct session *session, struct timeline_view *view) {
    const struct growth_table *growth = &view->growth;
    const bool marks_growth = growth->list.count && (growth->name || !view->plots->has_marked);
    buffer_clear(&view->marked_name);
    if (marks_growth)
        add_display_name(session, growth_table_row(growth, growth->list.cursor),
                         &view->marked_name);
    else if (view->plots->has_marked)
        add_display_name(session, &(struct row){.name = span_of(view->marked)}, &view->marked_name);
    return (struct scene){{session, view->plots, buffer_text(&view->marked_name)},
                          &view->window,
                          view->gutter,
                          marks_growth ? growth->list.cursor : SIZE_MAX};
}

/* The plot keeps a fair part of the rows, and all that the lanes do not need. */
static int rows_for_lanes(const struct timeline_view *view, int height) {
    const int left = height - MAX(height * 2 / 5 + 2, LEAST_PLOT_ROWS);
    return height < LEAST_HEIGHT_FOR_LANES ? 0 : (int)MIN(view->lanes.list.count, (size_t)left);
}

static void draw_timeline(struct session *session, void *state, struct area area) {
    struct timeline_view *view = state;
    if (!view->plots) {
        area_write_wrapped(area_part(area, 2, 1, area.width - 4, area.height),
                           session_style(session, ROLE_FAINT), span_of(view->failure->text));
        return;
    }
    const struct scene scene = set_scene(session, view);
    const int count = (int)view->plots->count;
    const int growths = (int)view->growth.list.count;
    view->growth.list.shown = (struct area){0};
    if (growths && area.height >= LEAST_HEIGHT_FOR_GROWTH + 4 * (count - 1))
        list_draw(&growth_list, session, &view->growth,
                  area_take_bottom(&area, MIN(area.height * 2 / (2 + 3 * count), growths + 1)));
    lanes_draw(&view->lanes, session, &scene,
               area_take_bottom(&area, rows_for_lanes(view, area.height)));
    view->plot_area = area;
    const int height = area.height / count;
    for (int run = 0; run < count; run++) {
        const struct area plot = plot_draw(&scene, (size_t)run, area_take_top(&area, height));
        view->axis_rows[run] = view->axis_rows[SIDE_NEW] = plot.y + plot.height;
    }
}

static void describe_timeline(struct session *session, void *state, struct detail *detail) {
    struct timeline_view *view = state;
    if (!view->plots)
        return;
    const struct scene scene = set_scene(session, view);
    reading_describe(&view->reading, &scene, &view->lanes, detail);
}

static void zoom(struct session *session, struct window *window, bool inwards) {
    if (!window_zoom(window, inwards, window_cursor(window)))
        session_say(session, ROLE_TEXT, "%s",
                    inwards ? "The recording has no finer times." : "This is the whole recording.");
    else if (window->has_range)
        window_centre_range(window);
}

static bool go_back(struct session *session, struct timeline_view *view) {
    if (view->window.has_range)
        view->window.has_range = false;
    else if (view->window.zoom_size)
        window_unzoom(&view->window);
    else if (view->lanes.has_cursor && !session->search_pattern)
        lanes_leave(&view->lanes, session);
    else
        return false;
    return true;
}

static void enter(struct session *session, struct timeline_view *view) {
    const bool opens_chart = view->lanes.has_cursor && view_has_tab(&view_chart, session);
    if (!opens_chart || view->window.has_range)
        range_keep(session, &view->window);
    if (opens_chart)
        session_open_view(session, &view_chart);
}

static bool sort_lanes(struct session *session, struct timeline_view *view) {
    struct lanes *lanes = &view->lanes;
    const struct time_range chosen = window_chosen(&view->window);
    if (!lanes->list.count)
        return false;
    lanes->is_by_range = !lanes->is_by_range || lanes->range.since_ns != chosen.since_ns ||
                         lanes->range.until_ns != chosen.until_ns;
    lanes->range = chosen;
    lanes_leave(lanes, session);
    lanes->list.cursor = 0;
    lanes_list(lanes, session, lanes->data);
    session_say(session, ROLE_TEXT, "The busiest threads of %s come first.",
                !lanes->is_by_range      ? "the whole recording"
                : view->window.has_range ? "this range"
                                         : "this column");
    return true;
}

static bool move_in_time(struct session *session, struct window *window, enum action action) {
    const int64_t part = (int64_t)MAX(window->cut.count / 4, 1);
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        window_move_cursor(window, action == ACTION_LEFT ? -1 : 1);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        window_move_cursor(window, action == ACTION_PAGE_UP ? -PAGE_COLUMNS : PAGE_COLUMNS);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        window_go_to_end(window, action == ACTION_LAST);
    else if (action == ACTION_PAN_LEFT || action == ACTION_PAN_RIGHT)
        window_pan(window, action == ACTION_PAN_LEFT ? -part : part);
    else if (action == ACTION_ZOOM_IN || action == ACTION_ZOOM_OUT)
        zoom(session, window, action == ACTION_ZOOM_IN);
    else
        return false;
    return true;
}

static bool act_on_plot(struct session *session, struct timeline_view *view, enum action action) {
    struct window *window = &view->window;
    switch (action) {
    case ACTION_TOGGLE:
        if (window->has_range)
            window->has_range = false;
        else
            window_start_range(window);
        return true;
    case ACTION_HOTTEST:
        if (range_mark_unusual(session, window))
            lanes_select_unusual(&view->lanes, session, window->range);
        return true;
    case ACTION_ENTER:
        enter(session, view);
        return true;
    case ACTION_MARK:
        range_mark(session, window);
        return true;
    case ACTION_COMPARE_REST:
        range_compare_with_rest(session, window);
        return true;
    case ACTION_STACK:
        view->choice.by = plots_next_choice(view->plots).by;
        string_replace(&view->choice.key, plots_next_choice(view->plots).key);
        session_refresh_view(session);
        return true;
    case ACTION_SORT:
        return sort_lanes(session, view);
    case ACTION_BACK:
        return go_back(session, view);
    default:
        return move_in_time(session, window, action) ||
               list_act(&growth_list, session, &view->growth, action);
    }
}

/* A function that was marked from outside gives way to a row of the growth table. */
static void settle(struct session *session, struct timeline_view *view) {
    if (view->growth.name && view->plots->has_marked)
        session_refresh_view(session);
    follow_cursor(session, view);
}

static bool act_timeline(struct session *session, void *state, enum action action) {
    struct timeline_view *view = state;
    if (!view->plots)
        return false;
    const bool is_done =
        lanes_act(&view->lanes, session, action) || act_on_plot(session, view, action);
    settle(session, view);
    return is_done;
}

/* A drag along a time axis pans; anywhere else over the columns it chooses a range. */
static void drag(struct session *session, struct timeline_view *view, const struct event *event) {
    struct window *window = &view->window;
    const size_t column = window_column_at(window, event->x - view->gutter);
    if (view->drag == DRAG_PAN) {
        window_pan(window, (int64_t)view->drag_column - (int64_t)column);
        view->drag_column = column;
    } else {
        window_put_cursor(window, column);
    }
    if (event->kind != EVENT_RELEASE)
        return;
    if (view->drag == DRAG_RANGE && column != view->drag_column)
        range_keep(session, window);
    window->has_range &= view->drag != DRAG_RANGE;
    view->drag = DRAG_NONE;
}

static void press(struct timeline_view *view, const struct event *event) {
    const bool is_on_axis = (unsigned)(event->y - view->axis_rows[SIDE_BASE]) < 2 ||
                            (unsigned)(event->y - view->axis_rows[SIDE_NEW]) < 2;
    view->drag_column = window_column_at(&view->window, event->x - view->gutter);
    view->drag = is_on_axis && view->window.zoom_size ? DRAG_PAN : DRAG_RANGE;
    if (view->drag == DRAG_PAN)
        return;
    window_put_cursor(&view->window, view->drag_column);
    window_start_range(&view->window);
}

static void point_timeline(struct session *session, void *state, const struct event *event) {
    struct timeline_view *view = state;
    if (!view->plots)
        return;
    const bool is_on_plot = area_holds(view->plot_area, event->x, event->y);
    const bool is_on_lanes = area_holds(view->lanes.list.shown, event->x, event->y);
    if (event->kind == EVENT_DRAG || event->kind == EVENT_RELEASE) {
        if (view->drag)
            drag(session, view, event);
    } else if (is_on_plot && event->kind != EVENT_PRESS) {
        window_zoom(&view->window, event->kind == EVENT_WHEEL_UP,
                    window_column_at(&view->window, event->x - view->gutter));
    } else if (is_on_plot) {
        lanes_leave(&view->lanes, session);
        press(view, event);
    } else if (is_on_lanes) {
        lanes_point(&view->lanes, session, event, event->x < view->gutter);
        if (event->kind == EVENT_PRESS && event->x >= view->gutter)
            press(view, event);
    } else if (view->growth.list.shown.height) {
        list_point(&growth_list, session, &view->growth, event);
    }
    settle(session, view);
}

static void release_timeline(void *state) {
    struct timeline_view *view = state;
    window_release(&view->window);
    lanes_release(&view->lanes);
    buffer_release(&view->marked_name);
    free(view->growth.name);
    free(view->choice.key);
    free(view->group_by);
    free(view->marked);
    free(view->picked);
}

static bool wants_works(const struct session *session, const void *state) {
    (void)session;
    const struct timeline_view *view = state;
    return view->plots && view->reading.is_pending;
}

static void plan_works(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)session, (void)is_entering;
    *(struct reading *)prepared = ((const struct timeline_view *)state)->reading;
}

static void prepare_works(const struct view_input *input, void *prepared) {
    struct reading *reading = prepared;
    reading->is_pending = !activity_find_works(memo_activity(input->memo, 0), reading->lane,
                                               reading->range, SIZE_MAX, &reading->works);
}

static bool show_works(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct timeline_view *view = state;
    const struct reading *reading = prepared;
    if (!reading->is_pending && reading_is_of(&view->reading, reading->lane, reading->range)) {
        view->reading = *reading;
        select_from_lane(session, view);
    }
    return true;
}

/* What is run most in a range of too many samples for the key thread. */
static const struct view works_aside = {.prepared_size = sizeof(struct reading),
                                        .plan = plan_works,
                                        .prepare = prepare_works,
                                        .show = show_works};

const struct view view_timeline = {
    .name = "timeline",
    .title = "Timeline",
    .key = '6',
    .hints = {{"toggle", "range"},
              {"enter", "keep"},
              {"hottest", "unusual"},
              {"compare-rest", "vs rest"},
              {"stack", "stack"},
              {"zoom-in", "zoom"},
              {"down", "rows"},
              {"mark", "compare"},
              {"undo", "undo"},
              {"focus", "focus"},
              {"next-snapshot", "snapshot"}},
    .works_when_empty = true,
    .prepares_for_width = true,
    .takes_drags = true,
    .state_size = sizeof(struct timeline_view),
    .prepared_size = sizeof(struct plots),
    .plan = plan_timeline,
    .prepare = prepare_timeline,
    .show = show_timeline,
    .release_prepared = release_prepared_timeline,
    .release = release_timeline,
    .aside = &works_aside,
    .wants_aside = wants_works,
    .act = act_timeline,
    .describe = describe_timeline,
    .draw = draw_timeline,
    .point = point_timeline,
};
