/* One function, with its callers above and its callees below, the largest of each nearest. */
#include "query/results/callers.h"
#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/function_history.h"

struct prepared_callers {
    char *name;
    struct callers found;
};

struct callers_view {
    struct list list;
    struct function_history history;
    const struct callers *found;
};

static const struct list_ops callers_list;

static struct edge edge_at(const struct callers_view *view, size_t line) {
    const struct callers *found = view->found;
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

static void plan_callers(struct session *session, void *state, void *prepared, bool is_entering) {
    ((struct prepared_callers *)prepared)->name =
        function_history_plan(&((struct callers_view *)state)->history, session, is_entering);
}

static void prepare_callers(const struct view_input *input, void *prepared) {
    struct prepared_callers *callers = prepared;
    const uint32_t row = callers->found.row = function_history_find(input, callers->name);
    if (row != INTERN_NONE)
        callers_find(input->answer->analysis, ALL_GROUPS, &row, 1, &callers->found);
}

/* The cursor goes to the selected function. */
static bool show_callers(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct callers_view *view = state;
    const struct callers *found = &((const struct prepared_callers *)prepared)->found;
    const uint32_t selected = session->selection.row;
    if (!function_history_show(&view->history, session, found->row))
        return false;
    view->found = found;
    list_set_count(&view->list, found->callers.count + 1 + found->callees.count);
    const bool stays = selected != found->row && edge_at(view, view->list.cursor).row == selected;
    size_t line = found->callers.count;
    for (size_t i = 0; selected != found->row && i < view->list.count; i++)
        if (edge_at(view, i).row == selected)
            line = i;
    view->list.must_centre = !stays;
    list_move_to(&callers_list, session, view, stays ? view->list.cursor : line);
    return true;
}

static void release_prepared_callers(void *prepared) {
    struct prepared_callers *callers = prepared;
    free(callers->name);
    callers_release(&callers->found);
}

static void walk(struct session *session, uint32_t cursor_row) {
    selection_set_row(&session->selection, session->answer, cursor_row);
    session_refresh_view(session);
}

static void draw_callers_heading(struct session *session, void *state, struct area *area) {
    const struct callers *found = ((struct callers_view *)state)->found;
    struct area row = area_take_top(area, 1);
    draw_cost_heading(session, &row, "total", false);
    skip_meter(session, &row);
    area_printf(&row, session_style(session, ROLE_FAINT), "%zu caller%s above, %zu callee%s below",
                found->callers.count, found->callers.count == 1 ? "" : "s", found->callees.count,
                found->callees.count == 1 ? "" : "s");
}

static void draw_callers_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct callers_view *view = state;
    const size_t middle = view->found->callers.count;
    const struct edge edge = edge_at(view, line);
    if (line == middle && !pen->is_selected)
        area_fill(row, session_style(pen->session, ROLE_TITLE));
    draw_cost(pen, &row, edge.row, edge.total);
    draw_meter(pen, &row, edge.total, view->found->total[SIDE_BASE]);
    area_write(&row, pen_style(pen, line == middle ? ROLE_ACCENT : ROLE_FAINT),
               line < middle    ? SPAN("from ")
               : line == middle ? SPAN("  ● ")
                                : SPAN("    to "));
    draw_row_name(pen, &row, edge.row, "");
}

static bool act_callers(struct session *session, void *state, enum action action) {
    struct callers_view *view = state;
    const uint32_t left = view->found->row;
    const size_t middle = view->found->callers.count;
    /* Left and right step to the largest caller and callee. */
    const size_t line = action == ACTION_LEFT    ? middle - 1
                        : action == ACTION_RIGHT ? middle + 1
                                                 : view->list.cursor;
    if (action == ACTION_BACK && function_history_pop(&view->history)) {
        walk(session, left);
    } else if (action == ACTION_BACK && session->earlier_view == &view_top) {
        list_move_to(&callers_list, session, view, middle);
        session_open_view(session, &view_top);
    } else if (action == ACTION_ENTER && line == middle) {
        session_open_view(session, &view_source);
    } else if ((action == ACTION_ENTER || action == ACTION_LEFT || action == ACTION_RIGHT) &&
               line < view->list.count) {
        const uint32_t row = edge_at(view, line).row;
        if (rows_get(&session->answer->analysis->rows, row)->role != ROW_FRAME)
            return true;
        function_history_push(&view->history, session, row);
        walk(session, row);
    } else {
        return false;
    }
    return true;
}

static void describe_callers(struct session *session, void *state, struct detail *detail) {
    const struct callers_view *view = state;
    const struct edge edge = edge_at(view, view->list.cursor);
    const bool is_middle = view->list.cursor == view->found->callers.count;
    describe_row(session, edge.row, detail);
    describe_cost(session, is_middle ? "total" : "this call", edge.row, edge.total,
                  &detail->numbers);
    if (is_middle)
        describe_cost(session, "self", edge.row, view->found->self, &detail->numbers);
    if (is_middle || session->answer->comparison)
        return;
    buffer_printf(
        &detail->numbers, "   %s of ",
        percent_format((double)edge.total[SIDE_BASE], (double)view->found->total[SIDE_BASE]).text);
    add_display_name(session, rows_get(&session->answer->analysis->rows, view->found->row),
                     &detail->numbers);
}

static void release_callers(void *state) {
    string_vector_release(&((struct callers_view *)state)->history.names);
}

static const struct list_ops callers_list = {
    .draw_heading = draw_callers_heading, .draw_line = draw_callers_line, .row_at = callers_row_at};

const struct view view_callers = {
    .name = "callers",
    .title = "Callers",
    .key = '4',
    .hints = {{"enter", "walk"},
              {"back", "back"},
              {"view source", "source"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"undo", "undo"},
              {"search", "search"}},
    .searches_functions = true,
    .state_size = sizeof(struct callers_view),
    .prepared_size = sizeof(struct prepared_callers),
    .plan = plan_callers,
    .prepare = prepare_callers,
    .show = show_callers,
    .release_prepared = release_prepared_callers,
    .release = release_callers,
    .act = act_callers,
    .describe = describe_callers,
    .list = &callers_list,
};
