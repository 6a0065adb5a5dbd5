/* Weight over time, with a range to choose; for a series, also what grows. A comparison has a chart
 * for each side, on the same scales. */
#include "base/sparkline.h"
#include "base/units.h"
#include "query/time/growth.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/chart.h"

enum { MOST_GROWTHS = 200, SPARKLINE_WIDTH = 20, LEAST_HEIGHT_FOR_GROWTH = 12 };

struct prepared_chart {
    const struct timeline *timeline;
    const struct growths
        *growths; /* the same rows for each chart; NULL unless the last is of a series or a gauge */
    struct chart_data data;
};

struct prepared_timeline {
    char *function; /* the selected one, to mark; may be NULL */
    struct prepared_chart charts[SIDE_COUNT];
    size_t chart_count; /* 0, with `failure`, if no profile has time */
    struct error failure;
};

struct timeline_view {
    struct list list; /* of growths */
    const struct prepared_timeline *shown;
    const struct timeline *timeline; /* the longest of that, which the cursor moves in */
    struct chart charts[SIDE_COUNT];
    struct buffer marked_name;
    char *growth_name; /* under the list's cursor, once the user has moved it */

    /* Times rather than columns, so that they hold still while data arrives. */
    bool has_cursor, has_anchor;
    int64_t cursor_ns, anchor_ns;
};

static const struct list_ops growth_list;

static const struct prepared_chart *last_chart(const struct prepared_timeline *made) {
    return &made->charts[made->chart_count ? made->chart_count - 1 : 0];
}

static const struct growth *growth_at(const struct timeline_view *view, size_t line) {
    return &last_chart(view->shown)->growths->ranked.items[line];
}

static const struct row *growth_row(const struct timeline_view *view, size_t line) {
    return growth_at(view, line)->row;
}

/* NULL if no function is selected. */
static const struct row *selected_function(const struct session *session) {
    const struct row *row = rows_get(&session->answer->analysis->rows, session->selection.row);
    return row->role == ROW_FRAME ? row : NULL;
}

static void build_charts(struct session *session, struct timeline_view *view) {
    const struct row *selected = selected_function(session);
    const bool marks_growth = view->list.count && (view->growth_name || !selected);
    buffer_clear(&view->marked_name);
    if (marks_growth || (selected && view->shown->charts[0].data.marked))
        add_display_name(session, marks_growth ? growth_row(view, view->list.cursor) : selected,
                         &view->marked_name);
    for (size_t i = 0; i < view->shown->chart_count; i++) {
        const struct prepared_chart *made = &view->shown->charts[i];
        chart_build(&view->charts[i], &made->data,
                    marks_growth ? made->growths->ranked.items[view->list.cursor].values : NULL);
    }
    if (view->shown->chart_count == SIDE_COUNT)
        chart_share_scales(&view->charts[SIDE_BASE], &view->charts[SIDE_NEW]);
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
    const uint32_t marked = made->function
                                ? rows_find(&over_time->rows, ROW_FRAME, span_of(made->function))
                                : INTERN_NONE;
    made->chart_count = over_time->filtered_runs.count;
    for (size_t i = 0; i < made->chart_count; i++) {
        made->charts[i].timeline = timeline_new(
            over_time, i, (size_t)MAX(input->width - CHART_AXIS_WIDTH - 1, 1), ALL_TIME);
        made->charts[i].data = chart_data_new(made->charts[i].timeline, marked);
    }
    struct prepared_chart *last = &made->charts[made->chart_count - 1];
    if (!last->timeline->filtered->profile->snapshots.count && !over_time->type.is_gauge)
        return;
    last->growths = growths_new(last->timeline, MOST_GROWTHS);
    if (last != made->charts)
        made->charts[0].growths = growths_new_beside(made->charts[0].timeline, last->growths);
}

static bool show_timeline(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct timeline_view *view = state;
    const struct prepared_timeline *made = prepared;
    const struct row *selected = selected_function(session);
    const struct prepared_chart *last = last_chart(made);
    const size_t growth_count = last->growths ? last->growths->ranked.count : 0;
    const bool is_as_planned =
        selected ? made->function && strcmp(selected->name.data, made->function) == 0
                 : !made->function;
    if (made->chart_count && !is_as_planned && !(growth_count && view->growth_name))
        return false;
    view->shown = made;
    view->timeline = made->chart_count && made->charts[0].timeline->count > last->timeline->count
                         ? made->charts[0].timeline
                         : last->timeline;
    list_set_count(&view->list, growth_count);
    if (!made->chart_count)
        return true;
    for (size_t i = 0; view->growth_name && i < growth_count; i++)
        if (span_is(growth_row(view, i)->name, view->growth_name))
            view->list.cursor = i;
    build_charts(session, view);
    if (view->growth_name || session->selection.row == ROW_ALL)
        list_move_to(&growth_list, session, view, view->list.cursor);
    return true;
}

static void release_prepared_timeline(void *prepared) {
    struct prepared_timeline *made = prepared;
    for (size_t i = 0; i < made->chart_count; i++) {
        chart_data_release(&made->charts[i].data);
        growths_free(made->charts[i].growths);
        timeline_free(made->charts[i].timeline);
    }
    free(made->function);
}

/* Until it is moved, the cursor is on a gauge's latest column, or else the tallest. */
static size_t cursor_column(const struct timeline_view *view) {
    if (view->has_cursor)
        return timeline_column_at(view->timeline, view->cursor_ns);
    if (view->timeline->analysis->type.is_gauge)
        return MIN(view->shown->charts[0].timeline->count,
                   last_chart(view->shown)->timeline->count) -
               1;
    size_t column = 0;
    int64_t tallest = 0;
    for (size_t chart = 0; chart < view->shown->chart_count; chart++)
        for (size_t i = 0; i < view->shown->charts[chart].timeline->count; i++)
            if (view->charts[chart].columns[i].total >= tallest) {
                tallest = view->charts[chart].columns[i].total;
                column = i;
            }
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

static void underline(const struct chart *chart, struct columns columns, const char *mark,
                      struct style style) {
    const struct area plot = chart->plot;
    const struct area below = {plot.canvas, plot.x, plot.y + plot.height, plot.width,
                               plot.height ? 1 : 0};
    const int width = chart->column_width;
    area_repeat(area_part(below, (int)columns.first * width, 0,
                          (int)(columns.last + 1 - columns.first) * width - (width > 2), 1),
                mark, style);
}

/* The run on show that a chart stands for. */
static const struct filtered_run *charted_run(const struct session *session,
                                              const struct timeline *timeline) {
    const struct analysis *analysis = session->answer->analysis;
    const struct run *base = timeline_run_of(&analysis->run_set, SIDE_BASE);
    const struct run *run =
        base && !timeline->run ? base : timeline_run_of(&analysis->run_set, SIDE_NEW);
    return &analysis->filtered_runs.items[run - analysis->run_set.runs.items];
}

/* Whether one chart holds both sides, as two ranges of time. */
static bool holds_both_sides(const struct session *session, const struct timeline_view *view) {
    const struct run_set *run_set = &session->answer->analysis->run_set;
    return view->shown->chart_count == 1 && timeline_run_of(run_set, SIDE_BASE) &&
           timeline_run_of(run_set, SIDE_NEW);
}

static void draw_marks(struct session *session, const struct timeline_view *view,
                       const struct chart *chart) {
    const struct analysis *analysis = session->answer->analysis;
    const struct timeline *timeline = chart->data->timeline;
    struct time_range range = ALL_TIME;
    struct error ignored;
    if (session->has_mark && session->mark.since &&
        time_range_narrow(&range, timeline->filtered->run->indexed, session->mark.since,
                          session->mark.until, &ignored))
        underline(chart, columns_of_range(timeline, range), "b",
                  session_style(session, ROLE_SHRANK));
    for (size_t i = 0; holds_both_sides(session, view) && i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        if (filtered->run->scope.since || filtered->run->scope.until)
            underline(chart, columns_of_range(timeline, filtered->range),
                      filtered->run->side ? "a" : "b",
                      session_style(session, filtered->run->side ? ROLE_GREW : ROLE_SHRANK));
    }
    if (view->has_anchor)
        underline(chart, chosen_columns(view), "─", session_style(session, ROLE_KEY));
    underline(chart, (struct columns){cursor_column(view), cursor_column(view)}, "▲",
              session_style(session, ROLE_KEY));
}

static void draw_side_name(struct session *session, const struct timeline_view *view,
                           enum side side, struct area *row) {
    const size_t runs = run_set_count(&session->answer->analysis->run_set, side);
    area_printf(row, session_style(session, ROLE_TITLE), " %-6s%s", side ? "after" : "before",
                view->shown->chart_count == 1 ? " only" : "");
    if (runs > 1)
        area_printf(row, session_style(session, ROLE_FAINT), " (1 of %zu runs)", runs);
    area_write(row, session_style(session, ROLE_TEXT), SPAN(" "));
}

static void draw_chart(struct session *session, struct timeline_view *view, struct chart *chart,
                       struct area area) {
    const struct timeline *timeline = chart->data->timeline;
    const struct filtered_run *filtered = charted_run(session, timeline);
    const bool has_both = holds_both_sides(session, view);
    struct area legend = area_take_top(&area, 1);
    if (session->answer->comparison && !has_both)
        draw_side_name(session, view, filtered->run->side, &legend);
    chart_draw_legend(chart, session, &legend, buffer_span(&view->marked_name));
    if (timeline->counted_before)
        area_printf(&legend, session_style(session, ROLE_FAINT), " first snapshot (%s) not drawn",
                    analysis_format(timeline->analysis, (double)timeline->counted_before).text);
    const struct time_range range = has_both ? ALL_TIME : filtered->range;
    const struct columns kept = columns_of_range(timeline, range);
    /* A range may start between two snapshots, or end before the first that is drawn. */
    const bool starts_late =
        filtered->profile->snapshots.count &&
        !time_range_last_snapshot(
            (struct time_range){MAX(range.since_ns, timeline->edges_ns.items[kept.first]),
                                MIN(range.until_ns, timeline->edges_ns.items[kept.first + 1])},
            filtered->profile);
    chart_draw(chart, session, area, kept.first + starts_late, kept.last);
    draw_marks(session, view, chart);
}

static void draw_timeline(struct session *session, void *state, struct area area) {
    struct timeline_view *view = state;
    if (!view->timeline) {
        area_write_wrapped(area_part(area, 2, 1, area.width - 4, area.height),
                           session_style(session, ROLE_FAINT), span_of(view->shown->failure.text));
        return;
    }
    const int count = (int)view->shown->chart_count;
    view->list.shown = (struct area){0};
    if (view->list.count && area.height >= LEAST_HEIGHT_FOR_GROWTH + 4 * (count - 1))
        list_draw(&growth_list, session, view,
                  area_take_bottom(
                      &area, MIN(area.height * 2 / (2 + 3 * count), (int)view->list.count + 1)));
    const int height = area.height / count;
    for (int i = 0; i < count; i++)
        draw_chart(session, view, &view->charts[i], area_take_top(&area, height));
}

static void draw_growth_heading(struct session *session, void *state, struct area *area) {
    const struct timeline_view *view = state;
    struct area row = area_take_top(area, 1);
    const size_t columns = last_chart(view->shown)->timeline->count;
    const bool has_sides = view->shown->chart_count == SIDE_COUNT;
    if (has_sides)
        area_write_column(&row, 14, session_style(session, ROLE_FAINT), "growth before");
    area_write_column(&row, 9, session_style(session, ROLE_TITLE),
                      has_sides ? "▾after" : "▾growth");
    area_printf(&row, session_style(session, ROLE_FAINT), "%7s%9s  %-*s  function or label",
                "steady", "latest", (int)MIN(columns, SPARKLINE_WIDTH), columns > 4 ? "trend" : "");
}

static void draw_rise(const struct pen *pen, const struct analysis *analysis,
                      const struct growth *growth, int width, struct area *row) {
    char *text = string_format("%s%s", growth->rise > 0 ? "+" : "",
                               analysis_format(analysis, growth->rise).text);
    area_write_column(
        row, width,
        pen_style(pen, growth->rise > 0 && growth->steadiness >= 0.5 ? ROLE_GREW : ROLE_FAINT),
        text);
    free(text);
}

static void draw_growth_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct timeline_view *view = state;
    const struct analysis *analysis = view->timeline->analysis;
    const size_t columns = last_chart(view->shown)->timeline->count;
    const struct growth *growth = growth_at(view, line);
    struct buffer text = {0};
    if (view->shown->chart_count == SIDE_COUNT)
        draw_rise(pen, analysis, &view->shown->charts[SIDE_BASE].growths->ranked.items[line], 14,
                  &row);
    draw_rise(pen, analysis, growth, 9, &row);
    area_printf(&row, pen_style(pen, ROLE_FAINT), "%6.0f%%", growth->steadiness * 100);
    area_write_column(&row, 9, pen_style(pen, ROLE_TEXT),
                      analysis_format(analysis, (double)growth->values[columns - 1]).text);
    sparkline_add(&text, growth->values, columns, SPARKLINE_WIDTH);
    area_printf(&row, pen_style(pen, growth->steadiness >= 0.5 ? ROLE_METER : ROLE_FAINT), "  %s  ",
                buffer_text(&text));
    buffer_clear(&text);
    add_display_name(pen->session, growth_row(view, line), &text);
    area_write(&row,
               pen_style(pen, pen->is_match                               ? ROLE_MATCH
                              : growth_row(view, line)->role == ROW_GROUP ? ROLE_ACCENT
                                                                          : ROLE_TEXT),
               buffer_span(&text));
    if (growth->through) {
        buffer_clear(&text);
        add_display_name(pen->session, growth->through, &text);
        area_write(&row, pen_style(pen, ROLE_FAINT), SPAN("  through "));
        area_write(&row, pen_style(pen, ROLE_FAINT), buffer_span(&text));
    }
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
    build_charts(session, view);
}

static void move_cursor(struct timeline_view *view, size_t column) {
    view->cursor_ns = view->timeline->edges_ns.items[MIN(column, view->timeline->count - 1)];
    view->has_cursor = true;
}

static void set_times(struct query *query, struct timeline_view *view) {
    const struct columns columns = chosen_columns(view);
    const struct indexed_profile *indexed = view->timeline->filtered->run->indexed;
    const int64_t *edges_ns = view->timeline->edges_ns.items;
    if (view->shown->charts[0].timeline->filtered->profile ==
        last_chart(view->shown)->timeline->filtered->profile) {
        string_replace(&query->since, timeline_bound_text(indexed, edges_ns[columns.first]).text);
        string_replace(&query->until,
                       timeline_bound_text(indexed, edges_ns[columns.last + 1]).text);
    } else {
        string_replace(&query->since,
                       timeline_shared_bound_text(view->timeline, columns.first).text);
        string_replace(&query->until,
                       columns.last + 1 < view->timeline->count
                           ? timeline_shared_bound_text(view->timeline, columns.last + 1).text
                           : NULL);
    }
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
    const struct area plot = view->charts[view->shown->chart_count - 1].plot;
    const bool is_on_chart =
        event->y >= view->charts[0].plot.y && event->y < plot.y + plot.height + 2;
    const size_t column =
        (size_t)(MAX(event->x - plot.x, 0) / MAX(view->charts[0].column_width, 1));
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

struct chosen_sums {
    double total, marked;
    bool has_ended; /* the run, before the chosen columns */
};

static struct chosen_sums sum_chosen(const struct chart *chart, struct columns columns) {
    const struct timeline *timeline = chart->data->timeline;
    const size_t last = MIN(columns.last, timeline->count - 1);
    struct chosen_sums sums = {.has_ended = columns.first > last};
    for (size_t i = timeline->analysis->type.is_gauge ? last : columns.first; i <= last; i++) {
        sums.total += (double)chart->columns[i].total;
        sums.marked += (double)chart->columns[i].parts[CHART_MARKED];
    }
    return sums;
}

static void describe_sides(const struct timeline_view *view, struct columns columns,
                           struct buffer *out) {
    const struct analysis *analysis = view->timeline->analysis;
    struct short_text totals[SIDE_COUNT] = {{"ended"}, {"ended"}};
    struct short_text marked[SIDE_COUNT] = {{"ended"}, {"ended"}};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct chosen_sums sums = sum_chosen(&view->charts[side], columns);
        if (sums.has_ended)
            continue;
        totals[side] = analysis_format(analysis, sums.total);
        marked[side] = analysis_format(analysis, sums.marked);
    }
    buffer_printf(out, "%s %s → %s", analysis->type.name, totals[SIDE_BASE].text,
                  totals[SIDE_NEW].text);
    if (view->marked_name.length)
        buffer_printf(out, "   %s %s → %s", buffer_text(&view->marked_name), marked[SIDE_BASE].text,
                      marked[SIDE_NEW].text);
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
    buffer_add_text(&detail->name, timeline_label(timeline, range.since_ns).text);
    if (!snapshot || snapshot->time_ns != range.since_ns)
        buffer_printf(&detail->name, " to %s",
                      timeline_label(timeline, snapshot ? snapshot->time_ns : range.until_ns).text);
    if (snapshot)
        buffer_add(&detail->place,
                   span_basename(profile_string(timeline->filtered->profile, snapshot->name)));
    if (view->shown->chart_count == SIDE_COUNT) {
        describe_sides(view, columns, &detail->numbers);
        return;
    }
    const struct chosen_sums sums = sum_chosen(&view->charts[0], columns);
    buffer_printf(&detail->numbers, "%s %s", timeline->analysis->type.name,
                  analysis_format(timeline->analysis, sums.total).text);
    if (view->marked_name.length)
        buffer_printf(&detail->numbers, "   %s %s, %s of that", buffer_text(&view->marked_name),
                      analysis_format(timeline->analysis, sums.marked).text,
                      percent_format(sums.marked, sums.total).text);
}

static void release_timeline(void *state) {
    struct timeline_view *view = state;
    for (size_t i = 0; i < SIDE_COUNT; i++)
        chart_release(&view->charts[i]);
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
