/* Weight over time, with a range to choose; for a series, also what grows. */
#include "base/sparkline.h"
#include "base/units.h"
#include "query/time/growth.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/chart.h"

enum { MOST_GROWTHS = 200, SPARKLINE_WIDTH = 20, LEAST_HEIGHT_FOR_GROWTH = 12 };

struct prepared_timeline {
    char *function;                  /* the selected one, to mark; may be NULL */
    const struct timeline *timeline; /* NULL, with `failure`, if the profile has no time */
    struct error failure;
    const struct growths *growths; /* NULL unless it is a series or a gauge */
    struct chart_data chart;
};

struct timeline_view {
    struct list list; /* of growths */
    const struct prepared_timeline *shown;
    const struct timeline *timeline; /* of that */
    struct chart chart;
    struct buffer marked_name;
    char *growth_name; /* under the list's cursor, once the user has moved it */

    /* Times rather than columns, so that they hold still while data arrives. */
    bool has_cursor, has_anchor;
    int64_t cursor_ns, anchor_ns;
};

static const struct list_ops growth_list;

static const struct growth *growth_at(const struct timeline_view *view, size_t line) {
    return &view->shown->growths->ranked.items[line];
}

static const struct row *growth_row(const struct timeline_view *view, size_t line) {
    return growth_at(view, line)->row;
}

/* NULL if no function is selected. */
static const struct row *selected_function(const struct session *session) {
    const struct row *row = rows_get(&session->answer->analysis->rows, session->selection.row);
    return row->role == ROW_FRAME ? row : NULL;
}

static void build_chart(struct session *session, struct timeline_view *view) {
    const struct row *selected = selected_function(session);
    const bool marks_growth = view->list.count && (view->growth_name || !selected);
    buffer_clear(&view->marked_name);
    if (marks_growth || (selected && view->shown->chart.marked))
        add_display_name(session, marks_growth ? growth_row(view, view->list.cursor) : selected,
                         &view->marked_name);
    chart_build(&view->chart, &view->shown->chart,
                marks_growth ? growth_at(view, view->list.cursor)->values : NULL);
}

static void plan_timeline(struct session *session, void *state, void *prepared, bool is_entering) {
    const struct row *selected = selected_function(session);
    if (is_entering)
        string_replace(&((struct timeline_view *)state)->growth_name, NULL);
    ((struct prepared_timeline *)prepared)->function = selected ? span_copy(selected->name) : NULL;
}

static void prepare_timeline(const struct view_input *input, void *prepared) {
    struct prepared_timeline *made = prepared;
    const struct analysis *over_time = memo_over_time(input->memo, &made->failure);
    if (!over_time)
        return;
    made->timeline =
        timeline_new(over_time, (size_t)MAX(input->width - CHART_AXIS_WIDTH - 1, 1), ALL_TIME);
    if (made->timeline->filtered->profile->snapshots.count || over_time->type.is_gauge)
        made->growths = growths_new(made->timeline, MOST_GROWTHS);
    made->chart =
        chart_data_new(made->timeline, made->function ? rows_find(&over_time->rows, ROW_FRAME,
                                                                  span_of(made->function))
                                                      : INTERN_NONE);
}

static bool show_timeline(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct timeline_view *view = state;
    const struct prepared_timeline *made = prepared;
    const struct row *selected = selected_function(session);
    const size_t growth_count = made->growths ? made->growths->ranked.count : 0;
    const bool is_as_planned =
        selected ? made->function && strcmp(selected->name.data, made->function) == 0
                 : !made->function;
    if (made->timeline && !is_as_planned && !(growth_count && view->growth_name))
        return false;
    view->shown = made;
    view->timeline = made->timeline;
    list_set_count(&view->list, growth_count);
    if (!made->timeline)
        return true;
    for (size_t i = 0; view->growth_name && i < growth_count; i++)
        if (span_is(growth_row(view, i)->name, view->growth_name))
            view->list.cursor = i;
    build_chart(session, view);
    if (view->growth_name || session->selection.row == ROW_ALL)
        list_move_to(&growth_list, session, view, view->list.cursor);
    return true;
}

static void release_prepared_timeline(void *prepared) {
    struct prepared_timeline *made = prepared;
    chart_data_release(&made->chart);
    growths_free(made->growths);
    timeline_free(made->timeline);
    free(made->function);
}

/* Until it is moved, the cursor is on a gauge's latest column, or else the tallest. */
static size_t cursor_column(const struct timeline_view *view) {
    if (view->has_cursor)
        return timeline_column_at(view->timeline, view->cursor_ns);
    size_t column = view->timeline->count - 1;
    while (!view->timeline->analysis->type.is_gauge && column &&
           view->chart.columns[column].total < view->chart.tallest)
        column--;
    return column;
}

struct columns {
    size_t first, last;
};

static struct columns chosen_columns(const struct timeline_view *view) {
    const size_t cursor = cursor_column(view);
    const size_t anchor =
        view->has_anchor ? timeline_column_at(view->timeline, view->anchor_ns) : cursor;
    return (struct columns){MIN(cursor, anchor), MAX(cursor, anchor)};
}

static struct columns columns_of_range(const struct timeline *timeline, struct time_range range) {
    return (struct columns){timeline_column_at(timeline, range.since_ns),
                            timeline_column_at(timeline, MAX(range.until_ns, INT64_MIN + 1) - 1)};
}

static void underline(const struct timeline_view *view, struct columns columns, const char *mark,
                      struct style style) {
    const struct area plot = view->chart.plot;
    const struct area below = {plot.canvas, plot.x, plot.y + plot.height, plot.width,
                               plot.height ? 1 : 0};
    const int width = view->chart.column_width;
    area_repeat(area_part(below, (int)columns.first * width, 0,
                          (int)(columns.last + 1 - columns.first) * width - (width > 2), 1),
                mark, style);
}

static void draw_marks(struct session *session, const struct timeline_view *view) {
    const struct answer *answer = session->answer;
    struct time_range range = ALL_TIME;
    struct error ignored;
    if (session->has_mark && session->mark.since &&
        time_range_narrow(&range, view->timeline->filtered->run->indexed, session->mark.since,
                          session->mark.until, &ignored))
        underline(view, columns_of_range(view->timeline, range), "b",
                  session_style(session, ROLE_SHRANK));
    for (size_t i = 0; answer->comparison && i < answer->analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &answer->analysis->filtered_runs.items[i];
        if (filtered->run->scope.since)
            underline(view, columns_of_range(view->timeline, filtered->range),
                      filtered->run->side ? "a" : "b",
                      session_style(session, filtered->run->side ? ROLE_GREW : ROLE_SHRANK));
    }
    if (view->has_anchor)
        underline(view, chosen_columns(view), "─", session_style(session, ROLE_KEY));
    underline(view, (struct columns){cursor_column(view), cursor_column(view)}, "▲",
              session_style(session, ROLE_KEY));
}

static void draw_timeline(struct session *session, void *state, struct area area) {
    struct timeline_view *view = state;
    if (!view->timeline) {
        area_write_wrapped(area_part(area, 2, 1, area.width - 4, area.height),
                           session_style(session, ROLE_FAINT), span_of(view->shown->failure.text));
        return;
    }
    view->list.shown = (struct area){0};
    if (view->list.count && area.height >= LEAST_HEIGHT_FOR_GROWTH)
        list_draw(&growth_list, session, view,
                  area_take_bottom(&area, MIN(area.height * 2 / 5, (int)view->list.count + 1)));
    struct area legend = area_take_top(&area, 1);
    const struct run_set *run_set = &session->answer->analysis->run_set;
    if (run_set->runs.items[0].indexed != VECTOR_LAST(run_set->runs).indexed)
        area_write(&legend, session_style(session, ROLE_TITLE), SPAN(" before only "));
    chart_draw_legend(&view->chart, session, legend, buffer_span(&view->marked_name));
    const struct columns kept = columns_of_range(
        view->timeline, session->answer->comparison
                            ? ALL_TIME
                            : session->answer->analysis->filtered_runs.items[0].range);
    chart_draw(&view->chart, session, area, kept.first, kept.last);
    draw_marks(session, view);
}

static void draw_growth_heading(struct session *session, void *state, struct area *area) {
    const struct timeline_view *view = state;
    struct area row = area_take_top(area, 1);
    area_write_column(&row, 9, session_style(session, ROLE_TITLE), "▾growth");
    area_printf(&row, session_style(session, ROLE_FAINT), "%7s%9s  %-*s  function (self) or label",
                "steady", "latest", (int)MIN(view->timeline->count, SPARKLINE_WIDTH),
                view->timeline->count > 4 ? "trend" : "");
}

static void draw_growth_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct timeline_view *view = state;
    const struct analysis *analysis = view->timeline->analysis;
    const struct growth *growth = growth_at(view, line);
    struct buffer text = {0};
    buffer_printf(&text, "+%s", analysis_format(analysis, growth->rise).text);
    area_write_column(&row, 9, pen_style(pen, growth->steadiness >= 0.5 ? ROLE_GREW : ROLE_FAINT),
                      buffer_text(&text));
    area_printf(&row, pen_style(pen, ROLE_FAINT), "%6.0f%%", growth->steadiness * 100);
    area_write_column(
        &row, 9, pen_style(pen, ROLE_TEXT),
        analysis_format(analysis, (double)growth->values[view->timeline->count - 1]).text);
    buffer_clear(&text);
    sparkline_add(&text, growth->values, view->timeline->count, SPARKLINE_WIDTH);
    area_printf(&row, pen_style(pen, growth->steadiness >= 0.5 ? ROLE_METER : ROLE_FAINT), "  %s  ",
                buffer_text(&text));
    buffer_clear(&text);
    add_display_name(pen->session, growth_row(view, line), &text);
    area_write(&row,
               pen_style(pen, pen->is_match                               ? ROLE_MATCH
                              : growth_row(view, line)->role == ROW_GROUP ? ROLE_ACCENT
                                                                          : ROLE_TEXT),
               buffer_span(&text));
    buffer_release(&text);
}

static void growth_text_at(const struct session *session, const void *state, size_t line,
                           struct buffer *text) {
    (void)session;
    buffer_add(text, growth_row(state, line)->name);
}

static void growth_moved(struct session *session, void *state) {
    struct timeline_view *view = state;
    const struct row *row = growth_row(view, view->list.cursor);
    const uint32_t shown = rows_find(&session->answer->analysis->rows, row->role, row->name);
    selection_set_row(&session->selection, session->answer, shown == INTERN_NONE ? ROW_ALL : shown);
    if (row->role == ROW_GROUP)
        selection_set_group(&session->selection, row);
    string_replace(&view->growth_name, row->name.data);
    build_chart(session, view);
}

static void move_cursor(struct timeline_view *view, size_t column) {
    view->cursor_ns = view->timeline->edges_ns.items[MIN(column, view->timeline->count - 1)];
    view->has_cursor = true;
}

static void set_times(struct query *query, struct timeline_view *view) {
    const struct columns columns = chosen_columns(view);
    const struct indexed_profile *indexed = view->timeline->filtered->run->indexed;
    string_replace(
        &query->since,
        timeline_bound_text(indexed, view->timeline->edges_ns.items[columns.first]).text);
    string_replace(
        &query->until,
        timeline_bound_text(indexed, view->timeline->edges_ns.items[columns.last + 1]).text);
    view->has_anchor = false;
}

static void keep_chosen_range(struct session *session, struct timeline_view *view) {
    struct question question = question_copy(session_question(session));
    question.is_split = false;
    set_times(&question.query, view);
    session_ask(session, question);
}

static bool act_timeline(struct session *session, void *state, enum action action) {
    struct timeline_view *view = state;
    if (!view->timeline)
        return false;
    const size_t cursor = cursor_column(view);
    const size_t step = action == ACTION_LEFT || action == ACTION_RIGHT ? 1 : 10;
    struct query scope = {0};
    switch (action) {
    case ACTION_LEFT:
    case ACTION_PAGE_UP:
        move_cursor(view, cursor - MIN(cursor, step));
        return true;
    case ACTION_RIGHT:
    case ACTION_PAGE_DOWN:
        move_cursor(view, cursor + step);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        move_cursor(view, action == ACTION_FIRST ? 0 : SIZE_MAX);
        return true;
    case ACTION_TOGGLE:
        move_cursor(view, cursor);
        view->anchor_ns = view->cursor_ns;
        view->has_anchor = !view->has_anchor;
        return true;
    case ACTION_ENTER:
        keep_chosen_range(session, view);
        return true;
    case ACTION_MARK:
        set_times(&scope, view);
        session_mark(session, scope);
        return true;
    case ACTION_BACK: {
        const bool had_anchor = view->has_anchor;
        view->has_anchor = false;
        return had_anchor;
    }
    default:
        return list_act(&growth_list, session, view, action);
    }
}

/* A click moves the cursor; a drag chooses a range. */
static void point_timeline(struct session *session, void *state, const struct event *event) {
    struct timeline_view *view = state;
    if (!view->timeline)
        return;
    const struct area plot = view->chart.plot;
    const bool is_on_chart = event->y >= plot.y && event->y < plot.y + plot.height + 2;
    const size_t column = (size_t)(MAX(event->x - plot.x, 0) / MAX(view->chart.column_width, 1));
    if (event->kind == EVENT_PRESS && is_on_chart) {
        move_cursor(view, column);
        view->anchor_ns = view->cursor_ns;
        view->has_anchor = true;
    } else if (event->kind == EVENT_RELEASE && view->has_anchor) {
        move_cursor(view, column);
        view->has_anchor = view->anchor_ns != view->cursor_ns;
        if (view->has_anchor)
            keep_chosen_range(session, view);
    } else if (view->list.shown.height) {
        list_point(&growth_list, session, view, event);
    }
}

static void describe_timeline(struct session *session, void *state, struct detail *detail) {
    (void)session;
    const struct timeline_view *view = state;
    if (!view->timeline)
        return;
    const struct timeline *timeline = view->timeline;
    const struct columns columns = chosen_columns(view);
    const struct time_range range = {timeline->edges_ns.items[columns.first],
                                     timeline->edges_ns.items[columns.last + 1]};
    const struct snapshot *snapshot = time_range_last_snapshot(range, timeline->filtered->profile);
    double total = 0;
    double marked = 0;
    for (size_t i = timeline->analysis->type.is_gauge ? columns.last : columns.first;
         i <= columns.last; i++) {
        total += (double)view->chart.columns[i].total;
        marked += (double)view->chart.columns[i].parts[CHART_MARKED];
    }
    buffer_add_text(&detail->name, timeline_label(timeline, range.since_ns).text);
    if (!snapshot || snapshot->time_ns != range.since_ns)
        buffer_printf(&detail->name, " to %s",
                      timeline_label(timeline, snapshot ? snapshot->time_ns : range.until_ns).text);
    if (snapshot)
        buffer_add(&detail->place,
                   span_basename(profile_string(timeline->filtered->profile, snapshot->name)));
    buffer_printf(&detail->numbers, "%s %s", timeline->analysis->type.name,
                  analysis_format(timeline->analysis, total).text);
    if (view->marked_name.length)
        buffer_printf(&detail->numbers, "   %s %s, %s of that", buffer_text(&view->marked_name),
                      analysis_format(timeline->analysis, marked).text,
                      percent_format(marked, total).text);
}

static void release_timeline(void *state) {
    struct timeline_view *view = state;
    chart_release(&view->chart);
    buffer_release(&view->marked_name);
    free(view->growth_name);
}

static const struct list_ops growth_list = {.draw_heading = draw_growth_heading,
                                            .draw_line = draw_growth_line,
                                            .text_at = growth_text_at,
                                            .moved = growth_moved};

const struct view view_timeline = {
    .name = "timeline",
    .title = "Timeline",
    .key = '6',
    .hints = {{"toggle", "start range"},
              {"enter", "keep range"},
              {"mark", "compare"},
              {"group", "split by"},
              {"undo", "undo"},
              {"focus", "focus"},
              {"next-snapshot", "snapshot"}},
    .works_when_empty = true,
    .prepares_for_width = true,
    .state_size = sizeof(struct timeline_view),
    .prepared_size = sizeof(struct prepared_timeline),
    .plan = plan_timeline,
    .prepare = prepare_timeline,
    .show = show_timeline,
    .release_prepared = release_prepared_timeline,
    .release = release_timeline,
    .act = act_timeline,
    .describe = describe_timeline,
    .draw = draw_timeline,
    .point = point_timeline,
};
