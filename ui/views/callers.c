/* The whole picture of one function: the merged tree of its callers above, that of its callees
 * below, a table of the direct ones beside them, and the selection's source. */
#include "query/results/callers.h"
#include "base/pool.h"
#include "base/units.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/flame/sandwich.h"
#include "ui/widgets/function_history.h"
#include "ui/widgets/panes/source_pane.h"

enum { TABLE_NAME_WIDTH = 38, LEAST_GRAPH_WIDTH = 50, HEIGHT_FOR_SOURCE = 26 };

enum pane { PANE_GRAPHS, PANE_TABLE, PANE_SOURCE, PANE_COUNT };

struct prepared_callers {
    char *name;
    bool needs_packages;
    const struct view_input *input; /* only while it is prepared */
    struct callers found;
    struct calltree *trees[HALF_COUNT];
    package_shares packages;
};

struct callers_view {
    struct list list;
    struct function_history history;
    const struct callers *found;
    const package_shares *packages;
    struct sandwich sandwich;
    struct source_pane source;
    struct area panes[PANE_COUNT]; /* as last drawn; empty if not shown */
    enum pane focus;
};

static struct edge edge_at(const struct callers_view *view, size_t line) {
    const struct callers *found = view->found;
    const size_t middle = found->callers.count;
    if (line == middle)
        return (struct edge){found->row,
                             .total = {found->total[SIDE_BASE], found->total[SIDE_NEW]}};
    return line < middle ? found->callers.items[middle - 1 - line]
                         : found->callees.items[line - middle - 1];
}

static uint32_t callers_row_at(const struct session *session, const void *state, size_t line) {
    (void)session;
    return edge_at(state, line).row;
}

/* The graphs' cursor follows the table's. */
static void table_moved(struct session *session, void *state) {
    struct callers_view *view = state;
    const size_t middle = view->found->callers.count;
    const uint32_t row = edge_at(view, view->list.cursor).row;
    sandwich_go_to(&view->sandwich, view->list.cursor < middle ? HALF_CALLERS : HALF_CALLEES,
                   view->list.cursor == middle ? ROW_ALL : row);
    selection_set_row(&session->selection, session->answer, row);
}

/* The table's cursor goes to the branch that the graphs' is in. */
static void graphs_moved(struct session *session, struct callers_view *view) {
    const struct sandwich *sandwich = &view->sandwich;
    const size_t middle = view->found->callers.count;
    const struct call branch = sandwich_call(sandwich, 1);
    view->list.cursor = middle;
    for (size_t i = 0; branch.depth && i < view->list.count; i++)
        if (i != middle && (i < middle) == (sandwich->half == HALF_CALLERS) &&
            edge_at(view, i).row == branch.row)
            view->list.cursor = i;
    selection_set_row(&session->selection, session->answer,
                      sandwich->cursor.is_rest ? ROW_ALL : sandwich_call(sandwich, UINT32_MAX).row);
}

static void plan_callers(struct session *session, void *state, void *prepared, bool is_entering) {
    struct prepared_callers *callers = prepared;
    callers->name =
        function_history_plan(&((struct callers_view *)state)->history, session, is_entering);
    callers->needs_packages = session->display.colouring == COLOUR_BY_PACKAGE;
}

static void prepare_part(void *context, size_t index) {
    struct prepared_callers *callers = context;
    const struct view_input *input = callers->input;
    const uint32_t row = function_history_find(input, callers->name);
    if (!index) {
        callers_find(input->answer->analysis, ALL_GROUPS, &row, 1, &callers->found);
        return;
    }
    callers->trees[index - 1] =
        calltree_new_around(input->answer->analysis, row, index - 1 == HALF_CALLERS);
    flame_graph_warm(callers->trees[index - 1], input->width, input->height);
}

static void prepare_callers(const struct view_input *input, void *prepared) {
    struct prepared_callers *callers = prepared;
    callers->found.row = function_history_find(input, callers->name);
    callers->input = input;
    if (callers->found.row != INTERN_NONE)
        pool_for_each(1 + HALF_COUNT, prepare_part, callers);
    if (callers->needs_packages)
        callers->packages = package_shares_find(input->answer);
}

/* The cursor goes to the selected function. */
static bool show_callers(struct session *session, void *state, void *prepared, bool is_entering) {
    struct callers_view *view = state;
    const struct prepared_callers *callers = prepared;
    if (!function_history_show(&view->history, session, callers->found.row))
        return false;
    view->found = &callers->found;
    view->packages = &callers->packages;
    list_set_count(&view->list, view->found->callers.count + 1 + view->found->callees.count);
    sandwich_set_trees(&view->sandwich, callers->trees, session->selection.row);
    graphs_moved(session, view);
    view->source.prefers_code_alone = true;
    source_pane_outdate(&view->source, is_entering);
    return true;
}

static void release_prepared_callers(void *prepared) {
    struct prepared_callers *callers = prepared;
    free(callers->name);
    callers_release(&callers->found);
    package_shares_release(&callers->packages);
    for (enum half half = HALF_CALLERS; half < HALF_COUNT; half++)
        calltree_free(callers->trees[half]);
}

static void draw_callers_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct callers_view *view = state;
    const size_t middle = view->found->callers.count;
    struct edge edge = edge_at(view, line);
    struct buffer marks = {0};
    edge.is_estimate |=
        line == middle && analysis_estimates_total(pen->session->answer->analysis, edge.row);
    edge_add_marks(&edge, &marks);
    if (line == middle && !pen->is_selected)
        area_fill(row, session_style(pen->session, ROLE_TITLE));
    draw_cost(pen, &row, edge.row, edge.total);
    area_write(&row, pen_style(pen, line == middle ? ROLE_ACCENT : ROLE_FAINT),
               line < middle    ? SPAN(" from ")
               : line == middle ? SPAN("    ● ")
                                : SPAN("   to "));
    draw_marked_name(pen, row, edge.row, buffer_text(&marks));
    buffer_release(&marks);
}

static const struct list_ops table = {
    .draw_line = draw_callers_line, .row_at = callers_row_at, .moved = table_moved};

/* Its middle line stands level with the function's bar, until the cursor scrolls it. */
static void draw_table(struct session *session, struct callers_view *view, struct area area,
                       int middle) {
    const size_t callers = view->found->callers.count;
    const size_t above = (size_t)middle;
    struct area heading = area_take_top(&area, 1);
    draw_cost_heading(session, &heading, "total", false);
    area_take_left(&heading, 1);
    pane_draw_title(session, heading, view->focus == PANE_TABLE, "Direct calls", "");
    area_take_top(&area, (int)(above - MIN(above, callers)));
    if (view->list.cursor == callers)
        view->list.top = callers - MIN(callers, above);
    list_draw(&table, session, view, area);
}

static void draw_graphs(struct session *session, struct callers_view *view, struct area area,
                        int middle) {
    const struct callers *found = view->found;
    char *counts = string_format("%zu caller%s above, %zu callee%s below", found->callers.count,
                                 found->callers.count == 1 ? "" : "s", found->callees.count,
                                 found->callees.count == 1 ? "" : "s");
    struct buffer name = {0};
    add_fitted_name(session, rows_get(&session->answer->analysis->rows, found->row),
                    MAX(area.width - (int)strlen(counts) - 8, area.width / 4), true, &name);
    pane_draw_title(session, area_take_top(&area, 1), false, buffer_text(&name), counts);
    sandwich_draw(&view->sandwich, session, view->packages, area, middle);
    buffer_release(&name);
    free(counts);
}

static void draw_callers(struct session *session, void *state, struct area area) {
    struct callers_view *view = state;
    const int table_width = MAX(cost_width(session) + TABLE_NAME_WIDTH, MIN(area.width / 3, 72));
    const bool fits_both =
        area.width >= table_width + LEAST_GRAPH_WIDTH && !session->display.hides_panes;
    const bool has_table = fits_both || view->focus == PANE_TABLE;
    const int graph_width = fits_both ? area.width - table_width - 1 : has_table ? 0 : area.width;
    sandwich_lay_out(&view->sandwich, session, graph_width);
    const int above = MAX(graph_width ? sandwich_rows(&view->sandwich, HALF_CALLERS) : 0,
                          has_table ? (int)MIN(view->found->callers.count, INT16_MAX) : 0);
    const int below = MAX(graph_width ? sandwich_rows(&view->sandwich, HALF_CALLEES) : 0,
                          has_table ? (int)MIN(view->found->callees.count, INT16_MAX) : 0);
    const int wanted = above + below + 2;
    view->panes[PANE_SOURCE] = area.height >= MIN(wanted + 1 + LEAST_PANE_ROWS, HEIGHT_FOR_SOURCE)
                                   ? pane_take_rows(session, &area, wanted)
                                   : area_take_bottom(&area, 0);
    const int rows = MAX(area.height - 2, 0);
    const int middle = MIN(above, MAX(rows / 2, rows - below));
    view->panes[PANE_GRAPHS] = area_take_left(&area, graph_width);
    area_take_left(&area, fits_both);
    view->panes[PANE_TABLE] = area;
    if (view->focus == PANE_SOURCE && area_is_empty(view->panes[PANE_SOURCE]))
        view->focus = PANE_GRAPHS;
    if (graph_width)
        draw_graphs(session, view, view->panes[PANE_GRAPHS], middle);
    if (has_table)
        draw_table(session, view, area, middle);
    if (!area_is_empty(view->panes[PANE_SOURCE]))
        source_pane_draw(&view->source, session, view->panes[PANE_SOURCE],
                         view->focus == PANE_SOURCE);
}

static void walk(struct session *session, uint32_t cursor_row) {
    selection_set_row(&session->selection, session->answer, cursor_row);
    session_refresh_view(session);
}

/* To the function itself, that is its source. */
static void walk_to(struct session *session, struct callers_view *view, uint32_t row) {
    if (row == INTERN_NONE || row == view->found->row) {
        session_open_view(session, &view_source);
    } else if (rows_get(&session->answer->analysis->rows, row)->role == ROW_FRAME) {
        function_history_push(&view->history, session, row);
        walk(session, row);
    }
}

static bool act_in_pane(struct session *session, struct callers_view *view, enum action action) {
    if (view->focus == PANE_TABLE)
        return list_act(&table, session, view, action);
    if (view->focus == PANE_SOURCE)
        return source_pane_act(&view->source, session, action);
    sandwich_lay_out(&view->sandwich, session, 0);
    if (!sandwich_act(&view->sandwich, session, action))
        return false;
    graphs_moved(session, view);
    return true;
}

static bool act_callers(struct session *session, void *state, enum action action) {
    struct callers_view *view = state;
    const struct callers *found = view->found;
    /* Left and right step to the largest caller and callee. */
    const edge_vector *edges = action == ACTION_LEFT ? &found->callers : &found->callees;
    if (act_in_pane(session, view, action))
        return true;
    if (action == ACTION_NEXT_PANE) {
        view->focus = (view->focus + 1) %
                      (area_is_empty(view->panes[PANE_SOURCE]) ? PANE_SOURCE : PANE_COUNT);
    } else if (action == ACTION_BACK && function_history_pop(&view->history)) {
        walk(session, found->row);
    } else if (action == ACTION_BACK && view->focus != PANE_GRAPHS) {
        view->focus = PANE_GRAPHS;
    } else if (action == ACTION_BACK && session->earlier_view == &view_top) {
        list_move_to(&table, session, view, found->callers.count);
        session_open_view(session, &view_top);
    } else if (action == ACTION_ENTER) {
        walk_to(session, view,
                view->focus == PANE_SOURCE ? source_pane_target(&view->source, session)
                                           : session->selection.row);
    } else if ((action == ACTION_LEFT || action == ACTION_RIGHT) && edges->count) {
        walk_to(session, view, edges->items[0].row);
    } else {
        return false;
    }
    return true;
}

static void point_callers(struct session *session, void *state, const struct event *event) {
    struct callers_view *view = state;
    const enum pane earlier = view->focus;
    enum pane pane = PANE_GRAPHS;
    while (pane < PANE_COUNT && !area_holds(view->panes[pane], event->x, event->y))
        pane++;
    if (pane == PANE_COUNT || event->kind == EVENT_RELEASE)
        return;
    view->focus = pane;
    bool is_enter = false;
    if (pane == PANE_GRAPHS) {
        sandwich_lay_out(&view->sandwich, session, 0);
        is_enter = sandwich_point(&view->sandwich, session, event);
        graphs_moved(session, view);
    } else if (pane == PANE_TABLE) {
        is_enter = list_point(&table, session, view, event) == ACTION_ENTER;
        table_moved(session, view);
    } else {
        is_enter = source_pane_point(&view->source, event);
    }
    if (is_enter && pane == earlier)
        act_callers(session, view, ACTION_ENTER);
}

static void describe_callers(struct session *session, void *state, struct detail *detail) {
    struct callers_view *view = state;
    struct sandwich *sandwich = &view->sandwich;
    const struct call call = sandwich_call(sandwich, UINT32_MAX);
    const struct edge edge =
        view->focus == PANE_TABLE
            ? edge_at(view, view->list.cursor)
            : (struct edge){call.row, .total = {call.total[SIDE_BASE], call.total[SIDE_NEW]}};
    const bool is_middle = view->focus == PANE_TABLE ? edge.row == view->found->row : !call.depth;
    sandwich_lay_out(sandwich, session, 0);
    if (sandwich->cursor.is_rest) {
        flame_graph_describe(&sandwich->graphs[sandwich->half], session, sandwich->cursor, detail);
        return;
    }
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
    struct callers_view *view = state;
    string_vector_release(&view->history.names);
    sandwich_release(&view->sandwich);
    source_pane_release(&view->source);
}

static uint32_t source_row(const struct session *session, const struct callers_view *view) {
    const uint32_t row = session->selection.row;
    return rows_get(&session->answer->analysis->rows, row)->role == ROW_FRAME ? row
                                                                              : view->found->row;
}

static bool wants_source(const struct session *session, const void *state) {
    const struct callers_view *view = state;
    return source_pane_lacks(&view->source, session, source_row(session, view));
}

static void plan_source(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct callers_view *view = state;
    source_pane_plan(&view->source, prepared, source_row(session, view));
}

const struct view view_callers = {
    .name = "callers",
    .title = "Callers",
    .key = '4',
    .hints = {{"enter", "walk"},
              {"back", "back"},
              {"next-pane", "table"},
              {"view source", "source"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"undo", "undo"},
              {"search", "search"}},
    .searches_functions = true,
    .basis = BASIS_STACKS,
    .state_size = sizeof(struct callers_view),
    .prepared_size = sizeof(struct prepared_callers),
    .plan = plan_callers,
    .prepare = prepare_callers,
    .show = show_callers,
    .release_prepared = release_prepared_callers,
    .release = release_callers,
    .wants_aside = wants_source,
    .aside = SOURCE_PANE_ASIDE(plan_source),
    .act = act_callers,
    .describe = describe_callers,
    .draw = draw_callers,
    .point = point_callers,
};
