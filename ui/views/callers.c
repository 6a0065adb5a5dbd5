/* One function, with its callers above and its callees below, the largest of each nearest. */
#include "query/results/callers.h"
#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/function_history.h"

struct callers_view {
    struct list list;
    struct function_history history;
    struct callers found;
};

static const struct list_ops callers_list;

static struct edge edge_at(const struct callers_view *view, size_t line) {
    const struct callers *found = &view->found;
    const size_t middle = found->callers.count;
    if (line == middle)
        return (struct edge){found->row, {found->total[SIDE_BASE], found->total[SIDE_NEW]}};
    return line < middle ? found->callers.items[middle - 1 - line]
                         : found->callees.items[line - middle - 1];
}

static uint32_t callers_row_at(const struct session *session, const void *state, size_t line) {
    (void)session;
    return edge_at(state, line).row;
}

static void find(struct session *session, struct callers_view *view, uint32_t row,
                 uint32_t cursor_row) {
    callers_release(&view->found);
    callers_find(session->answer->analysis, ALL_GROUPS, &row, 1, &view->found);
    list_set_count(&view->list, view->found.callers.count + 1 + view->found.callees.count);
    const bool stays = cursor_row != row && edge_at(view, view->list.cursor).row == cursor_row;
    size_t line = view->found.callers.count;
    for (size_t i = 0; cursor_row != row && i < view->list.count; i++)
        if (edge_at(view, i).row == cursor_row)
            line = i;
    view->list.must_centre = !stays;
    list_move_to(&callers_list, session, view, stays ? view->list.cursor : line);
}

static void rebuild_callers(struct session *session, void *state, bool is_entering) {
    struct callers_view *view = state;
    find(session, view, function_history_resolve(&view->history, session, is_entering),
         session->selection.row);
}

static void draw_callers_heading(struct session *session, void *state, struct area *area) {
    const struct callers *found = &((struct callers_view *)state)->found;
    struct area row = area_take_top(area, 1);
    draw_cost_heading(session, &row, "total", false);
    skip_meter(session, &row);
    area_printf(&row, session_style(session, ROLE_FAINT), "%zu caller%s above, %zu callee%s below",
                found->callers.count, found->callers.count == 1 ? "" : "s", found->callees.count,
                found->callees.count == 1 ? "" : "s");
}

static void draw_callers_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct callers_view *view = state;
    const size_t middle = view->found.callers.count;
    const struct edge edge = edge_at(view, line);
    if (line == middle && !pen->is_selected)
        area_fill(row, session_style(pen->session, ROLE_TITLE));
    draw_cost(pen, &row, edge.row, edge.total);
    draw_meter(pen, &row, edge.total, view->found.total[SIDE_BASE]);
    area_write(&row, pen_style(pen, line == middle ? ROLE_ACCENT : ROLE_FAINT),
               line < middle    ? SPAN("from ")
               : line == middle ? SPAN("  ● ")
                                : SPAN("    to "));
    draw_row_name(pen, &row, edge.row, "");
}

static bool act_callers(struct session *session, void *state, enum action action) {
    struct callers_view *view = state;
    const uint32_t left = view->found.row;
    const size_t middle = view->found.callers.count;
    /* Left and right step to the largest caller and callee. */
    const size_t line = action == ACTION_LEFT    ? middle - 1
                        : action == ACTION_RIGHT ? middle + 1
                                                 : view->list.cursor;
    if (action == ACTION_BACK && function_history_pop(&view->history)) {
        find(session, view, function_history_resolve(&view->history, session, false), left);
    } else if (action == ACTION_BACK && session->earlier_view == VIEW_TOP) {
        list_move_to(&callers_list, session, view, middle);
        session_open_view(session, VIEW_TOP);
    } else if (action == ACTION_ENTER && line == middle) {
        session_open_view(session, VIEW_SOURCE);
    } else if ((action == ACTION_ENTER || action == ACTION_LEFT || action == ACTION_RIGHT) &&
               line < view->list.count) {
        const uint32_t row = edge_at(view, line).row;
        if (rows_get(&session->answer->analysis->rows, row)->role != ROW_FRAME)
            return true;
        function_history_push(&view->history, session, row);
        find(session, view, row, row);
    } else {
        return false;
    }
    return true;
}

static void describe_callers(struct session *session, void *state, struct detail *detail) {
    const struct callers_view *view = state;
    const struct edge edge = edge_at(view, view->list.cursor);
    const bool is_middle = view->list.cursor == view->found.callers.count;
    describe_row(session, edge.row, detail);
    describe_cost(session, is_middle ? "total" : "this call", edge.row, edge.total,
                  &detail->numbers);
    if (is_middle)
        describe_cost(session, "self", edge.row, view->found.self, &detail->numbers);
    if (is_middle || session->answer->comparison)
        return;
    buffer_printf(
        &detail->numbers, "   %s of ",
        percent_format((double)edge.total[SIDE_BASE], (double)view->found.total[SIDE_BASE]).text);
    add_display_name(session, rows_get(&session->answer->analysis->rows, view->found.row),
                     &detail->numbers);
}

static void release_callers(void *state) {
    struct callers_view *view = state;
    callers_release(&view->found);
    string_vector_release(&view->history.names);
}

static const struct list_ops callers_list = {
    .draw_heading = draw_callers_heading, .draw_line = draw_callers_line, .row_at = callers_row_at};

const struct view view_callers = {
    .title = "Callers",
    .hints = {{"enter", "walk"},
              {"back", "back"},
              {"view source", "source"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"undo", "undo"},
              {"search", "search"}},
    .state_size = sizeof(struct callers_view),
    .rebuild = rebuild_callers,
    .release = release_callers,
    .act = act_callers,
    .describe = describe_callers,
    .list = &callers_list,
};
