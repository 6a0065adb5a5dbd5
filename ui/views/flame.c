/* The flame graph: one, two side by side, or two overlaid; and below it, the hot spots and the
 * selection's source. */
#include "base/units.h"
#include "ui/widgets/calls.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/culprits.h"
#include "ui/widgets/flame/graph.h"
#include "ui/widgets/panes/hot_list.h"
#include "ui/widgets/panes/source_pane.h"

enum {
    WIDTH_FOR_TWO_PANES = 72,
    LEAST_LIST_WIDTH = 30,
    MOST_LIST_WIDTH = 88,
    HEIGHT_FOR_LEGEND = 8,
};

enum pane { PANE_GRAPH, PANE_HOT_SPOTS, PANE_SOURCE, PANE_COUNT };

struct prepared_flame {
    struct prepared_calls calls;
    bool needs_packages;
    package_shares packages;
};

struct flame {
    struct flame_graph graph;
    struct hot_list hot_list;
    struct source_pane source;
    const package_shares *packages;
    struct area panes[PANE_COUNT]; /* as last drawn; empty if not shown */
    enum pane focus;
};

static void plan_flame(struct session *session, void *state, void *prepared, bool is_entering) {
    struct prepared_flame *flame = prepared;
    calls_plan(session, state, &flame->calls, is_entering);
    flame->needs_packages = session->display.colouring == COLOUR_BY_PACKAGE;
}

static void prepare_flame(const struct view_input *input, void *prepared) {
    struct prepared_flame *flame = prepared;
    if (input->tree)
        flame_graph_warm(input->tree, input->width, input->height);
    calls_find_selected(input, &flame->calls);
    if (flame->needs_packages)
        flame->packages = package_shares_find(input->answer);
}

static bool show_flame(struct session *session, void *state, void *prepared, bool is_entering) {
    struct flame *flame = state;
    flame->packages = &((const struct prepared_flame *)prepared)->packages;
    source_pane_outdate(&flame->source, is_entering);
    return calls_show(session, state, prepared, is_entering);
}

static void release_prepared_flame(void *prepared) {
    calls_release_prepared(prepared);
    package_shares_release(&((struct prepared_flame *)prepared)->packages);
}

static bool is_side_by_side(const struct session *session) {
    return session_shows_two_sides(session) && session->width >= WIDTH_FOR_TWO_SIDES;
}

/* Lays the graph out, and leaves a zoom that the selection lies outside of. */
static struct place lay_out(struct session *session, struct flame *flame) {
    struct selection *selection = &session->selection;
    struct flame_graph *graph = &flame->graph;
    struct place cursor = selection_place(selection, session->answer);
    graph->is_upward = session->display.is_upward;
    flame_graph_set_lanes(graph, session, session_shows_two_sides(session) ? 2 : 1,
                          is_side_by_side(session) ? (session->width - 1) / 2 : session->width);
    const struct bar *bar =
        flame_graph_lay_out(graph, session->answer->tree, selection->zoom, cursor);
    if (bar->is_context && (cursor.is_rest || !flame_graph_shows(graph, cursor))) {
        selection_zoom_in(selection, (struct place){CALL_ROOT, false});
        bar = flame_graph_lay_out(graph, session->answer->tree, selection->zoom, cursor);
    }
    if (cursor.is_rest) {
        cursor = bar->place.is_rest ? bar->place : (struct place){bar->last, false};
        selection_set_place(selection, session->answer, cursor);
        flame_graph_lay_out(graph, session->answer->tree, selection->zoom, cursor);
    }
    return cursor;
}

static void draw_side_title(struct session *session, const struct comparison *comparison,
                            enum side side, struct area row) {
    struct buffer name = {0};
    run_set_add_side_name(&session->answer->analysis->run_set, side, &name);
    area_printf(&row, session_style(session, ROLE_TITLE), " %s %s  ",
                side == SIDE_BASE ? "before" : "after",
                comparison_format(comparison, comparison->kept.value[side]).text);
    area_write_tail(&row, session_style(session, ROLE_FAINT), buffer_span(&name));
    buffer_release(&name);
}

static void place_lanes(struct session *session, struct flame_graph *graph, struct area area) {
    const int width = graph->scene.lanes[0].width;
    const bool is_beside = is_side_by_side(session);
    const int height = is_beside ? area.height : area.height / 2;
    const struct comparison *comparison =
        session_shows_two_sides(session) ? session->answer->comparison : NULL;
    graph->lanes[0] = area;
    for (enum side side = SIDE_BASE; comparison && side < SIDE_COUNT; side++) {
        graph->lanes[side] = area_part(area, side && is_beside ? area.width - width : 0,
                                       side && !is_beside ? height : 0, width, height);
        draw_side_title(session, comparison, side, area_take_top(&graph->lanes[side], 1));
    }
}

static void divide_panes(struct flame *flame, struct area area) {
    const int list_width = area.width < WIDTH_FOR_TWO_PANES ? area.width
                           : area.width < WIDTH_FOR_TWO_SIDES
                               ? MAX(area.width * 2 / 5, LEAST_LIST_WIDTH)
                               : MIN(area.width * 12 / 25, MOST_LIST_WIDTH);
    flame->panes[PANE_HOT_SPOTS] = area_take_left(&area, list_width);
    area_take_left(&area, 1);
    flame->panes[PANE_SOURCE] = area;
    if (area_is_empty(flame->panes[flame->focus]))
        flame->focus = PANE_GRAPH;
}

static void draw_legend(struct session *session, const struct flame *flame, struct area row) {
    const bool is_upward = session->display.is_upward;
    const bool has_more = flame_graph_has_more(&flame->graph);
    const bool above = is_upward ? has_more : flame->graph.top > 0;
    const bool below = is_upward ? flame->graph.top > 0 : has_more;
    const char *more = above && below ? "↑↓ more " : above ? "↑ more " : below ? "↓ more " : "";
    area_write((struct area[]){area_take_right(&row, columns_of(span_of(more)))},
               session_style(session, ROLE_ACCENT), span_of(more));
    flame_draw_legend(session, flame->packages, row);
}

static void draw_flame(struct session *session, void *state, struct area area) {
    struct flame *flame = state;
    const bool has_two_sides = session_shows_two_sides(session);
    if (session->answer->comparison)
        culprits_draw_verdict(session, &area);
    const struct area legend = area_take_top(&area, area.height >= HEIGHT_FOR_LEGEND);
    lay_out(session, flame);
    const int rows = flame_graph_rows(&flame->graph) + has_two_sides;
    /* Two graphs above each other need all the rows. */
    const struct area panes = has_two_sides && !is_side_by_side(session)
                                  ? area_take_bottom(&area, 0)
                                  : pane_take_rows(session, &area, rows);
    if (session->answer->comparison && area_is_empty(panes))
        culprits_draw_list(session, &area);
    flame->panes[PANE_GRAPH] = area;
    divide_panes(flame, panes);
    place_lanes(session, &flame->graph, area);
    flame_graph_draw(&flame->graph, session, flame->packages, true);
    draw_legend(session, flame, legend);
    if (!area_is_empty(flame->panes[PANE_HOT_SPOTS]))
        hot_list_draw(&flame->hot_list, session, flame->panes[PANE_HOT_SPOTS],
                      flame->focus == PANE_HOT_SPOTS);
    if (!area_is_empty(flame->panes[PANE_SOURCE]))
        source_pane_draw(&flame->source, session, flame->panes[PANE_SOURCE],
                         flame->focus == PANE_SOURCE);
}

static void zoom_in(struct session *session, struct flame *flame, struct place cursor) {
    const bool is_shown = flame_graph_shows(&flame->graph, cursor);
    selection_zoom_in(&session->selection,
                      is_shown ? cursor : flame_graph_revealing_zoom(&flame->graph));
    selection_set_place(&session->selection, session->answer, (struct place){cursor.call, false});
    flame->graph.top = 0;
}

static bool zoom_out(struct session *session, struct flame *flame, struct place cursor) {
    struct selection *selection = &session->selection;
    const struct place left = selection->zoom;
    if (!selection_zoom_out(selection))
        return false;
    flame->graph.top = 0;
    /* The selection must not undo the zoom that it returns to. */
    const struct bar *bar =
        flame_graph_lay_out(&flame->graph, session->answer->tree, selection->zoom, cursor);
    if (bar->is_context && !flame_graph_shows(&flame->graph, cursor))
        selection_set_place(selection, session->answer,
                            (struct place){selection->zoom.call, false});
    else if (left.is_rest && bar->place.is_rest)
        selection_set_place(selection, session->answer, bar->place);
    return true;
}

static bool act_in_graph(struct session *session, struct flame *flame, enum action action) {
    struct place cursor = lay_out(session, flame);
    if (flame_graph_move(&flame->graph, action, &cursor))
        selection_set_place(&session->selection, session->answer, cursor);
    else if (action == ACTION_ENTER)
        zoom_in(session, flame, cursor);
    else if (action == ACTION_BACK)
        return zoom_out(session, flame, cursor);
    else if (action == ACTION_TOGGLE && !flame_graph_toggle(&flame->graph))
        session_say(session, ROLE_TEXT, "This call is in no chain.");
    else if (action != ACTION_TOGGLE)
        return calls_act(session, action);
    return true;
}

/* To the selected call's own callee or caller of that name, where it has one. */
static void follow_source(struct session *session, const struct flame *flame, uint32_t row) {
    struct calltree *tree = session->answer->tree;
    const uint32_t call = selection_place(&session->selection, session->answer).call;
    const uint32_t parent = calltree_get(tree, call).parent;
    const uint32_t child = row == INTERN_NONE || flame->source.row != session->selection.row
                               ? NO_CALL
                               : calltree_child(tree, call, row);
    if (row == INTERN_NONE) {
        session_open_view(session, &view_source);
    } else if (child != NO_CALL || calltree_get(tree, parent).row == row) {
        selection_set_place(&session->selection, session->answer,
                            (struct place){child != NO_CALL ? child : parent, false});
    } else {
        selection_set_row(&session->selection, session->answer, row);
        session->wishes.enter_view = true;
    }
}

static bool act_in_pane(struct session *session, struct flame *flame, enum action action) {
    const bool is_source = flame->focus == PANE_SOURCE;
    if (action == ACTION_BACK)
        flame->focus = PANE_GRAPH;
    else if (action == ACTION_LEFT && is_source)
        flame->focus = PANE_HOT_SPOTS;
    else if (action == ACTION_RIGHT && !is_source && !area_is_empty(flame->panes[PANE_SOURCE]))
        flame->focus = PANE_SOURCE;
    else if (action == ACTION_ENTER && !is_source)
        session_open_view(session, &view_source);
    else if (action == ACTION_ENTER || (action == ACTION_RIGHT && is_source))
        follow_source(session, flame, source_pane_target(&flame->source, session));
    else if (action != ACTION_LEFT && action != ACTION_RIGHT)
        return is_source ? source_pane_act(&flame->source, session, action)
                         : hot_list_move(&flame->hot_list, session, action);
    return true;
}

static void focus_next(struct session *session, struct flame *flame) {
    if (area_is_empty(flame->panes[PANE_HOT_SPOTS])) {
        session_say(session, ROLE_TEXT,
                    session->display.hides_panes ? "The panes are hidden; %s shows them."
                                                 : "There is no room for panes.",
                    session_key(session, "panes").text);
        return;
    }
    do
        flame->focus = (flame->focus + 1) % PANE_COUNT;
    while (area_is_empty(flame->panes[flame->focus]));
}

static bool act_flame(struct session *session, void *state, enum action action) {
    struct flame *flame = state;
    if (action == ACTION_NEXT_PANE) {
        focus_next(session, flame);
        return true;
    }
    return (flame->focus != PANE_GRAPH && act_in_pane(session, flame, action)) ||
           act_in_graph(session, flame, action);
}

static void point_graph(struct session *session, struct flame *flame, const struct event *event) {
    const struct place cursor = lay_out(session, flame);
    struct place place = cursor;
    if (event->kind != EVENT_PRESS)
        flame_graph_wheel(&flame->graph, event->kind == EVENT_WHEEL_DOWN, &place);
    else if (!flame_graph_place_at(&flame->graph, session, event->x, event->y, &place))
        return;
    if (event->kind == EVENT_PRESS && place.call == cursor.call && place.is_rest == cursor.is_rest)
        zoom_in(session, flame, cursor);
    else
        selection_set_place(&session->selection, session->answer, place);
}

static void point_flame(struct session *session, void *state, const struct event *event) {
    struct flame *flame = state;
    const enum pane earlier = flame->focus;
    enum pane pane = PANE_GRAPH;
    while (pane < PANE_COUNT && !area_holds(flame->panes[pane], event->x, event->y))
        pane++;
    if (pane == PANE_COUNT || event->kind == EVENT_RELEASE)
        return;
    flame->focus = pane;
    bool is_enter = false;
    if (pane == PANE_GRAPH)
        point_graph(session, flame, event);
    else if (pane == PANE_SOURCE)
        is_enter = source_pane_point(&flame->source, event);
    else if (event->kind == EVENT_PRESS)
        is_enter = hot_list_click(&flame->hot_list, session, event->y);
    else
        hot_list_move(&flame->hot_list, session,
                      event->kind == EVENT_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
    if (is_enter && pane == earlier)
        act_in_pane(session, flame, ACTION_ENTER);
}

static void describe_flame(struct session *session, void *state, struct detail *detail) {
    struct flame *flame = state;
    const struct place cursor = lay_out(session, flame);
    if (!cursor.is_rest)
        describe_call(session, cursor.call, detail);
    flame_graph_describe(&flame->graph, session, cursor, detail);
    const uint32_t lead = session->answer->comparison ? ROW_ALL : session_lead(session);
    if (cursor.call == CALL_ROOT && lead) {
        const struct row *row = rows_get(&session->answer->analysis->rows, lead);
        buffer_printf(&detail->place, "%s goes to the hottest function",
                      session_key(session, "next-culprit").text);
        buffer_add_text(&detail->numbers, "   hottest ");
        add_display_name(session, row, &detail->numbers);
        const double cost = (double)session->answer->hot_spots.all.items[0].total[SIDE_BASE];
        buffer_printf(&detail->numbers, " %s %s",
                      analysis_format(session->answer->analysis, cost).text,
                      percent_format(cost, (double)share_base(session, SIDE_BASE)).text);
    }
    struct buffer causes = {0};
    hot_list_describe(session, cursor.call == CALL_ROOT ? lead : session->selection.row, &causes);
    if (columns_of(buffer_span(&detail->numbers)) + columns_of(buffer_span(&causes)) <
        session->width - 1)
        buffer_add(&detail->numbers, buffer_span(&causes));
    buffer_release(&causes);
}

static void release_flame(void *state) {
    struct flame *flame = state;
    flame_graph_release(&flame->graph);
    source_pane_release(&flame->source);
}

/* The selected function; for narrow callees, their caller; else the first that the list has. */
static uint32_t source_row(const struct session *session) {
    const struct answer *answer = session->answer;
    const struct place place = session->selection.place;
    const uint32_t row =
        place.is_rest
            ? calltree_get(answer->tree, calltree_get(answer->tree, place.call).parent).row
            : session->selection.row;
    return rows_get(&answer->analysis->rows, row)->role == ROW_FRAME
               ? row
               : answer_first_function(answer);
}

static bool wants_source(const struct session *session, const void *state) {
    return source_pane_lacks(&((const struct flame *)state)->source, session, source_row(session));
}

static void plan_source(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    source_pane_plan(&((struct flame *)state)->source, prepared, source_row(session));
}

const struct view view_flame = {
    .name = "flame",
    .title = "Flame",
    .key = '1',
    .hints = {{"enter", "zoom"},
              {"search", "search"},
              {"next-pane", "pane"},
              {"own-only", "only mine"},
              {"focus", "focus"},
              {"type", "type"},
              {"undo", "undo"},
              {"colour", "colour"},
              {"group", "group by"},
              {"ignore", "ignore"},
              {"invert", "invert"},
              {"panes", "hide panes"}},
    .searches_functions = true,
    .selects_calls = true,
    .shows_culprits = true,
    .basis = BASIS_STACKS,
    .state_size = sizeof(struct flame),
    .prepared_size = sizeof(struct prepared_flame),
    .plan = plan_flame,
    .prepare = prepare_flame,
    .show = show_flame,
    .release_prepared = release_prepared_flame,
    .open_calls = flame_graph_warm,
    .release = release_flame,
    .wants_aside = wants_source,
    .aside = SOURCE_PANE_ASIDE(plan_source),
    .act = act_flame,
    .describe = describe_flame,
    .draw = draw_flame,
    .point = point_flame,
};
