#include "ui/widgets/flame/graph.h"

#include "ui/widgets/cells.h"

enum { SCROLL_MARGIN = 2, WHEEL_ROWS = 3, REVEALED_PART = 8 };

void flame_graph_release(struct flame_graph *graph) {
    flame_layout_release(&graph->layout);
    toggled_chains_release(&graph->toggled);
}

void flame_graph_warm(struct calltree *tree, int width, int height) {
    struct flame_layout layout = {0};
    const struct toggled_chains none = {0};
    flame_layout_build(&layout, &(struct flame_scene){.tree = tree,
                                                      .lane_count = 1,
                                                      .lanes = {{MAX(width, 1), {1, 1}}},
                                                      .toggled = &none,
                                                      .least_rows = (uint32_t)MAX(height, 0)});
    flame_layout_release(&layout);
}

void flame_graph_set_lanes(struct flame_graph *graph, const struct session *session,
                           size_t lane_count, int width) {
    const struct comparison *comparison = session->answer->comparison;
    const double base = comparison ? comparison->factors[SIDE_BASE] : 1;
    const double new = comparison ? comparison->factors[SIDE_NEW] : 0;
    struct flame_scene *scene = &graph->scene;
    scene->lane_count = lane_count;
    scene->lanes[0] = (struct lane){MAX(width, 1), {base, lane_count > 1 ? 0 : new}};
    scene->lanes[1] = (struct lane){MAX(width, 1), {0, new}};
    scene->opens_chains = session->display.opens_chains;
    scene->rows_past_selected = (uint32_t)MAX(session->height, 1);
}

static const struct bar *holder(const struct flame_graph *graph) {
    return &graph->layout.bars.items[graph->layout.holder];
}

const struct bar *flame_graph_lay_out(struct flame_graph *graph, struct calltree *tree,
                                      struct place zoom, struct place cursor) {
    struct flame_scene *scene = &graph->scene;
    scene->tree = tree;
    scene->zoom = zoom;
    scene->selected = cursor.call;
    scene->toggled = &graph->toggled;
    scene->least_rows = graph->top + scene->rows_past_selected;
    flame_layout_build(&graph->layout, scene);
    return holder(graph);
}

bool flame_graph_shows(const struct flame_graph *graph, struct place cursor) {
    const struct bar *bar = holder(graph);
    const struct calltree *tree = graph->scene.tree;
    if (bar->place.is_rest)
        return cursor.is_rest &&
               calltree_get(tree, cursor.call).parent == calltree_get(tree, bar->place.call).parent;
    return chain_holds(tree, bar_calls(bar), cursor.call);
}

int flame_graph_rows(const struct flame_graph *graph) {
    const struct flame_layout *layout = &graph->layout;
    size_t count = layout->bars.count;
    while (count > 1 && !bar_is_drawn(&layout->bars.items[count - 1]))
        count--;
    return (int)MAX(layout->bars.items[count - 1].row, holder(graph)->row) + 1;
}

static uint32_t shown_rows(const struct flame_graph *graph) {
    return (uint32_t)MAX(graph->lanes[0].height, 1);
}

static void scroll_to(struct flame_graph *graph, uint32_t row) {
    const uint32_t shown = shown_rows(graph);
    const uint32_t margin = MIN(SCROLL_MARGIN, (shown - 1) / 2);
    const uint32_t rows = (uint32_t)flame_graph_rows(graph);
    if (row < graph->top + margin)
        graph->top = row - MIN(row, margin);
    else if (row + margin >= graph->top + shown)
        graph->top = row + margin + 1 - shown;
    graph->top = MIN(graph->top, rows - MIN(rows, shown));
}

bool flame_graph_has_more(const struct flame_graph *graph) {
    return (uint32_t)flame_graph_rows(graph) > graph->top + shown_rows(graph);
}

/* The largest callee that is drawn; NULL if there is none. */
static const struct bar *first_callee(const struct flame_layout *layout, const struct bar *bar) {
    const size_t index = (size_t)(bar - layout->bars.items);
    if (bar->row + 1 >= flame_layout_rows(layout))
        return NULL;
    for (size_t i = layout->row_starts.items[bar->row + 1];
         i < layout->row_starts.items[bar->row + 2]; i++)
        if (layout->bars.items[i].parent == index && bar_is_drawn(&layout->bars.items[i]))
            return &layout->bars.items[i];
    return NULL;
}

static struct bar_look look_of(const struct flame_graph *graph, const struct session *session,
                               const struct bar *bar, size_t lane) {
    const bool is_cut =
        bar->row + 1 == graph->top + shown_rows(graph) && first_callee(&graph->layout, bar);
    return (struct bar_look){.session = session,
                             .tree = graph->scene.tree,
                             .bar = bar,
                             .lane = lane,
                             .side = graph->scene.lane_count > 1 ? (enum side)lane : SIDE_BOTH,
                             .selected = bar == holder(graph) ? graph->scene.selected : NO_CALL,
                             .more = !is_cut            ? NULL
                                     : graph->is_upward ? "↑"
                                                        : "↓"};
}

void flame_graph_draw(struct flame_graph *graph, const struct session *session,
                      const package_shares *packages, bool shows_cursor) {
    const struct flame_layout *layout = &graph->layout;
    scroll_to(graph, holder(graph)->row);
    const uint32_t end = MIN(flame_layout_rows(layout), graph->top + shown_rows(graph));
    for (size_t i = layout->row_starts.items[graph->top]; i < layout->row_starts.items[end]; i++)
        for (size_t lane = 0; lane < graph->scene.lane_count; lane++) {
            const struct bar *bar = &layout->bars.items[i];
            const int y = (int)(bar->row - graph->top);
            const struct area row = area_row(
                graph->lanes[lane], graph->is_upward ? graph->lanes[lane].height - 1 - y : y);
            struct bar_look look = look_of(graph, session, bar, lane);
            look.packages = packages;
            look.selected = shows_cursor ? look.selected : NO_CALL;
            if (row.height)
                flame_bar_draw(&look, row);
        }
}

static struct place face_of(const struct flame_graph *graph, const struct bar *bar) {
    return bar->place.is_rest ? bar->place
           : bar->is_context  ? (struct place){bar->last, false}
                             : (struct place){chain_face(graph->scene.tree, bar_calls(bar)), false};
}

/* Within a chain a step is one call, so that each can be selected. */
static struct place step_deeper(const struct flame_graph *graph, struct place cursor) {
    const struct calltree *tree = graph->scene.tree;
    const struct bar *bar = holder(graph);
    if (!flame_graph_shows(graph, cursor)) {
        const struct call call = calltree_open(graph->scene.tree, cursor.call);
        return call.child_count ? (struct place){call.first_child, false} : cursor;
    }
    if (!bar->place.is_rest && cursor.call != bar->last)
        return (struct place){
            calltree_ancestor(tree, bar->last, calltree_get(tree, cursor.call).depth + 1), false};
    const struct bar *callee = first_callee(&graph->layout, bar);
    return callee ? callee->place : cursor;
}

/* By whole rows: down the largest callees that are drawn, or up. */
static struct place leap(struct flame_graph *graph, struct place cursor, bool is_deeper,
                         uint32_t rows) {
    if (is_deeper) {
        struct flame_scene scene = graph->scene;
        scene.rows_past_selected = rows;
        flame_layout_build(&graph->layout, &scene);
    }
    const struct bar *const start = holder(graph);
    const struct bar *bar = start;
    for (; rows; rows--) {
        const struct bar *next = is_deeper  ? first_callee(&graph->layout, bar)
                                 : bar->row ? &graph->layout.bars.items[bar->parent]
                                            : NULL;
        if (!next || (is_deeper && next->place.is_rest && bar != start))
            return bar->place.is_rest
                       ? cursor
                       : (struct place){is_deeper ? bar->last : bar->place.call, false};
        bar = next;
    }
    return face_of(graph, bar);
}

static struct place step_aside(const struct flame_graph *graph, struct place cursor, int step) {
    const struct flame_layout *layout = &graph->layout;
    const size_t *starts = &layout->row_starts.items[holder(graph)->row];
    for (size_t i = layout->holder + (size_t)step; i >= starts[0] && i < starts[1];
         i += (size_t)step)
        if (bar_is_drawn(&layout->bars.items[i]))
            return face_of(graph, &layout->bars.items[i]);
    return cursor;
}

bool flame_graph_move(struct flame_graph *graph, enum action action, struct place *cursor) {
    const bool is_deeper =
        (action == ACTION_DOWN || action == ACTION_PAGE_DOWN) != graph->is_upward;
    if (action == ACTION_UP || action == ACTION_DOWN)
        *cursor = is_deeper
                      ? step_deeper(graph, *cursor)
                      : (struct place){calltree_get(graph->scene.tree, cursor->call).parent, false};
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        *cursor = leap(graph, *cursor, is_deeper, shown_rows(graph));
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        *cursor = leap(graph, *cursor, action == ACTION_LAST, UINT32_MAX);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        *cursor = step_aside(graph, *cursor, action == ACTION_LEFT ? -1 : 1);
    else
        return false;
    return true;
}

void flame_graph_wheel(struct flame_graph *graph, bool is_down, struct place *cursor) {
    const bool is_deeper = is_down != graph->is_upward;
    const uint32_t shown = shown_rows(graph);
    const uint32_t row = holder(graph)->row;
    if (is_deeper && !flame_graph_has_more(graph))
        return;
    graph->top = is_deeper ? graph->top + WHEEL_ROWS : graph->top - MIN(graph->top, WHEEL_ROWS);
    if (is_deeper && row < graph->top + SCROLL_MARGIN)
        *cursor = leap(graph, *cursor, true, graph->top + SCROLL_MARGIN - row);
    if (!is_deeper && row + SCROLL_MARGIN >= graph->top + shown &&
        graph->top + shown < (uint32_t)flame_graph_rows(graph))
        *cursor = leap(graph, *cursor, false, row + SCROLL_MARGIN + 1 - graph->top - shown);
}

bool flame_graph_place_at(const struct flame_graph *graph, const struct session *session, int x,
                          int y, struct place *place) {
    const struct flame_layout *layout = &graph->layout;
    for (size_t lane = 0; lane < graph->scene.lane_count; lane++) {
        const struct area area = graph->lanes[lane];
        const uint32_t row =
            graph->top + (uint32_t)(graph->is_upward ? area.y + area.height - 1 - y : y - area.y);
        if (!area_holds(area, x, y) || row >= flame_layout_rows(layout))
            continue;
        for (size_t i = layout->row_starts.items[row]; i < layout->row_starts.items[row + 1]; i++) {
            const struct bar *bar = &layout->bars.items[i];
            if (x - area.x < bar->x[lane] || x - area.x >= bar->x[lane] + bar->width[lane])
                continue;
            const struct bar_look look = look_of(graph, session, bar, lane);
            *place = (struct place){flame_bar_call_at(&look, x - area.x), bar->place.is_rest};
            return true;
        }
    }
    return false;
}

bool flame_graph_toggle(struct flame_graph *graph) {
    const struct chain chain = holder(graph)->chain;
    if (chain.head != chain.end)
        chain_toggle(&graph->toggled, graph->scene.tree, chain);
    return chain.head != chain.end;
}

struct place flame_graph_revealing_zoom(const struct flame_graph *graph) {
    const struct calltree *tree = graph->scene.tree;
    uint32_t id = graph->scene.selected;
    const double largest = (double)call_size(&tree->calls.items[id]) *
                           MAX(graph->scene.lanes[0].width / (2 * REVEALED_PART), 1);
    while (id != CALL_ROOT && tree->calls.items[id].parent != graph->scene.zoom.call &&
           (double)call_size(&tree->calls.items[tree->calls.items[id].parent]) <= largest)
        id = tree->calls.items[id].parent;
    return (struct place){id, false};
}

void flame_graph_describe(const struct flame_graph *graph, const struct session *session,
                          struct place cursor, struct detail *detail) {
    const struct calltree *tree = graph->scene.tree;
    const struct bar *bar = holder(graph);
    const struct short_text enter = session_key(session, "enter");
    const struct row *row = rows_get(&tree->analysis->rows, calltree_get(tree, cursor.call).row);
    if (!cursor.is_rest && row->role == ROW_FRAME && row->origin != ORIGIN_OWN) {
        buffer_separate(&detail->place, "  ");
        buffer_add_text(&detail->place, origin_names[row->origin]);
    }
    if (cursor.is_rest) {
        const struct call rest = flame_rest(tree, cursor.call);
        buffer_printf(&detail->name, "%u call%s too narrow to draw", rest.child_count,
                      rest.child_count == 1 ? "" : "s");
        buffer_printf(&detail->place, "%s shows %s", enter.text,
                      rest.child_count == 1 ? "it" : "them");
        describe_cost(session, "total", ROW_ALL, rest.total, &detail->numbers);
    } else if (!flame_graph_shows(graph, cursor)) {
        buffer_separate(&detail->place, "  ");
        buffer_printf(&detail->place, "too narrow to draw; %s shows it", enter.text);
    } else if (bar->last != bar->place.call) {
        const uint32_t first = calltree_get(tree, bar->place.call).depth;
        buffer_separate(&detail->place, "  ");
        buffer_printf(&detail->place, "call %u of %u in this row; %s opens it",
                      calltree_get(tree, cursor.call).depth - first + 1,
                      calltree_get(tree, bar->last).depth - first + 1,
                      session_key(session, "toggle").text);
    }
}
