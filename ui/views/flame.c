/* The flame graph: one, two side by side, or two overlaid. */
#include "ui/widgets/calls.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/culprits.h"
#include "ui/widgets/flame_bar.h"

enum { NARROWEST_SIDE_BY_SIDE = 100, SCROLL_MARGIN = 2, WHEEL_ROWS = 3 };

struct flame {
    struct flame_layout layout;
    struct area panes[MOST_LANES];
    uint32_t top; /* the depth nearest the root that is shown */
};

static bool has_two_lanes(const struct session *session) {
    return session->answer->comparison && session->display.layout == LAYOUT_SIDES;
}

static uint32_t depth_of(const struct session *session, struct place place) {
    return calltree_get(session->answer->tree, place.call).depth;
}

static uint32_t pane_rows(const struct flame *flame) {
    return (uint32_t)MAX(flame->panes[0].height, 1);
}

static void set_lanes(const struct session *session, struct flame *flame) {
    const struct comparison *comparison = session->answer->comparison;
    const double base = comparison ? comparison->factors[SIDE_BASE] : 1;
    const double new = comparison ? comparison->factors[SIDE_NEW] : 0;
    const int width = MAX(flame->panes[0].width, 1);
    flame->layout.lane_count = has_two_lanes(session) ? 2 : 1;
    flame->layout.lanes[0] = (struct lane){width, {base, has_two_lanes(session) ? 0 : new}};
    flame->layout.lanes[1] = (struct lane){width, {0, new}};
}

static const struct bar *lay_out(struct session *session, struct flame *flame,
                                 struct place selected) {
    set_lanes(session, flame);
    flame_layout_build(&flame->layout, session->answer->tree, session->selection.zoom,
                       MAX(depth_of(session, selected), flame->top) + 2 * pane_rows(flame));
    const struct bar *bar = flame_layout_find(&flame->layout, session->answer->tree, selected);
    return bar && (selected.is_rest || !bar->place.is_rest) ? bar : NULL;
}

/* The outermost caller under which a call is wide enough to read. */
static struct place zoom_revealing(const struct calltree *tree, uint32_t id, int width) {
    const struct call call = calltree_get(tree, id);
    const double largest = (double)call_size(&call) * MAX(width / 8, 1);
    while (id != CALL_ROOT &&
           (double)call_size(&tree->calls.items[tree->calls.items[id].parent]) <= largest)
        id = tree->calls.items[id].parent;
    return (struct place){id, false};
}

/* Lays the graph out with the selection in it, changing the zoom if it must. */
static const struct bar *reveal_selection(struct session *session, struct flame *flame) {
    struct selection *selection = &session->selection;
    const struct place selected = selection_place(selection, session->answer);
    const struct place fallbacks[] = {
        {CALL_ROOT, false},
        zoom_revealing(session->answer->tree, selected.call, flame->panes[0].width),
        {selected.call, false}};
    const struct bar *bar = lay_out(session, flame, selected);
    const struct place zoom = selection->zoom;
    for (size_t i = 0; !bar && i < COUNT_OF(fallbacks); i++) {
        selection->zoom = fallbacks[i];
        bar = lay_out(session, flame, selected);
    }
    const struct place chosen = selection->zoom;
    selection->zoom = zoom;
    selection_zoom_in(selection, chosen);
    if (bar && bar->place.is_rest != selected.is_rest)
        selection_set_place(selection, session->answer, bar->place);
    return bar ? bar : &flame->layout.bars.items[0];
}

static void scroll_to(struct flame *flame, uint32_t depth) {
    const uint32_t rows = pane_rows(flame);
    const uint32_t margin = MIN(SCROLL_MARGIN, (rows - 1) / 2);
    const uint32_t depths = flame_layout_depths(&flame->layout);
    if (depth < flame->top + margin)
        flame->top = depth - MIN(depth, margin);
    else if (depth + margin >= flame->top + rows)
        flame->top = depth + margin + 1 - rows;
    flame->top = MIN(flame->top, depths - MIN(depths, rows));
}

static void draw_side_title(struct session *session, enum side side, struct area row) {
    const struct comparison *comparison = session->answer->comparison;
    struct buffer name = {0};
    run_set_add_side_name(&session->answer->analysis->run_set, side, &name);
    area_printf(&row, session_style(session, ROLE_TITLE), " %s %s  ",
                side == SIDE_BASE ? "before" : "after",
                comparison_format(comparison, comparison->kept.value[side]).text);
    area_write_tail(&row, session_style(session, ROLE_FAINT), buffer_span(&name));
    buffer_release(&name);
}

static void divide(struct session *session, struct flame *flame, struct area area) {
    flame->panes[0] = area;
    if (!has_two_lanes(session))
        return;
    const bool is_beside = area.width >= NARROWEST_SIDE_BY_SIDE;
    const int width = is_beside ? (area.width - 1) / 2 : area.width;
    const int height = is_beside ? area.height : area.height / 2;
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        flame->panes[side] = area_part(area, side && is_beside ? area.width - width : 0,
                                       side && !is_beside ? height : 0, width, height);
        draw_side_title(session, side, area_take_top(&flame->panes[side], 1));
    }
}

static int row_of_depth(const struct session *session, const struct flame *flame, uint32_t depth) {
    const int y = (int)(depth - flame->top);
    return session->display.is_upward ? flame->panes[0].height - 1 - y : y;
}

static void draw_flame(struct session *session, void *state, struct area area) {
    struct flame *flame = state;
    const struct flame_layout *layout = &flame->layout;
    if (session->answer->comparison)
        culprits_draw(session, &area);
    if (session->answer->comparison && area.height > 4)
        culprits_draw_legend(session, area_take_top(&area, 1));
    divide(session, flame, area);
    const struct bar *selected = reveal_selection(session, flame);
    scroll_to(flame, depth_of(session, selected->place));
    const uint32_t end = MIN(flame_layout_depths(layout), flame->top + pane_rows(flame));
    for (uint32_t depth = flame->top; depth < end; depth++)
        for (size_t i = layout->depth_starts.items[depth];
             i < layout->depth_starts.items[depth + 1]; i++)
            for (enum side lane = SIDE_BASE; lane < layout->lane_count; lane++) {
                const struct bar *bar = &layout->bars.items[i];
                const struct area cells =
                    area_part(flame->panes[lane], bar->x[lane], row_of_depth(session, flame, depth),
                              bar->width[lane], 1);
                if (cells.width && cells.height)
                    flame_bar_draw(session, bar, has_two_lanes(session) ? lane : SIDE_BOTH,
                                   bar == selected, cells);
            }
}

/* Up to `rows` deeper, by the largest callees that are drawn. */
static struct place descend(const struct session *session, const struct flame *flame,
                            struct place place, uint32_t rows) {
    const struct flame_layout *layout = &flame->layout;
    for (uint32_t depth = depth_of(session, place) + 1;
         rows-- && !place.is_rest && depth < flame_layout_depths(layout); depth++) {
        size_t i = layout->depth_starts.items[depth];
        while (i < layout->depth_starts.items[depth + 1] &&
               calltree_get(session->answer->tree, layout->bars.items[i].place.call).parent !=
                   place.call)
            i++;
        if (i == layout->depth_starts.items[depth + 1])
            break;
        place = layout->bars.items[i].place;
    }
    return place;
}

static void move_in_depth(struct session *session, struct flame *flame, struct place place,
                          bool is_deeper, uint32_t rows) {
    const uint32_t depth = depth_of(session, place);
    if (is_deeper)
        flame_layout_build(&flame->layout, session->answer->tree, session->selection.zoom,
                           depth + MIN(rows, UINT32_MAX - 1 - depth));
    if (is_deeper)
        place = descend(session, flame, place, rows);
    else
        place = (struct place){
            calltree_ancestor(session->answer->tree, place.call, depth - MIN(depth, rows)), false};
    selection_set_place(&session->selection, session->answer, place);
}

static void zoom_to(struct session *session, struct flame *flame, struct place place) {
    const uint32_t depth = depth_of(session, place);
    selection_zoom_in(&session->selection, place);
    selection_set_place(&session->selection, session->answer, (struct place){place.call, false});
    flame->top = depth - MIN(depth, SCROLL_MARGIN + 1);
}

static bool act_flame(struct session *session, void *state, enum action action) {
    struct flame *flame = state;
    const struct bar *bar = reveal_selection(session, flame);
    const struct place place = bar->place;
    const size_t *starts = &flame->layout.depth_starts.items[depth_of(session, place)];
    const size_t index = (size_t)(bar - flame->layout.bars.items);
    const bool is_down = action == ACTION_DOWN || action == ACTION_PAGE_DOWN;
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        move_in_depth(session, flame, place, is_down != session->display.is_upward, 1);
        return true;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        move_in_depth(session, flame, place, is_down != session->display.is_upward,
                      pane_rows(flame));
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        move_in_depth(session, flame, place, action == ACTION_LAST, UINT32_MAX);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        if (action == ACTION_LEFT ? index > starts[0] : index + 1 < starts[1])
            selection_set_place(&session->selection, session->answer,
                                bar[action == ACTION_LEFT ? -1 : 1].place);
        return true;
    case ACTION_ENTER:
        zoom_to(session, flame, place);
        return true;
    case ACTION_BACK: {
        const struct place left = session->selection.zoom;
        if (!selection_zoom_out(&session->selection))
            return false;
        flame->top = MIN(flame->top, depth_of(session, session->selection.zoom));
        /* The selection must not pull the zoom back in. */
        for (struct place at = lay_out(session, flame, place) ? place : left;;
             at = (struct place){calltree_get(session->answer->tree, at.call).parent, false})
            if (lay_out(session, flame, at) || at.call == CALL_ROOT) {
                selection_set_place(&session->selection, session->answer, at);
                return true;
            }
    }
    default:
        return calls_act(session, action);
    }
}

static const struct bar *bar_at(const struct session *session, const struct flame *flame, int x,
                                int y) {
    const struct flame_layout *layout = &flame->layout;
    for (size_t lane = 0; lane < layout->lane_count; lane++) {
        const struct area pane = flame->panes[lane];
        if (y < pane.y || y >= pane.y + pane.height)
            continue;
        const uint32_t depth =
            flame->top +
            (uint32_t)(session->display.is_upward ? pane.y + pane.height - 1 - y : y - pane.y);
        if (depth >= flame_layout_depths(layout))
            continue;
        for (size_t i = layout->depth_starts.items[depth];
             i < layout->depth_starts.items[depth + 1]; i++) {
            const struct bar *bar = &layout->bars.items[i];
            if (x - pane.x >= bar->x[lane] && x - pane.x < bar->x[lane] + bar->width[lane])
                return bar;
        }
    }
    return NULL;
}

/* The wheel scrolls at once, and takes the selection along only as far as it must. */
static void scroll_by_wheel(struct session *session, struct flame *flame, struct place place,
                            bool is_deeper) {
    const uint32_t rows = pane_rows(flame);
    const uint32_t depth = depth_of(session, place);
    flame->top = is_deeper ? flame->top + WHEEL_ROWS : flame->top - MIN(flame->top, WHEEL_ROWS);
    if (is_deeper && depth < flame->top + SCROLL_MARGIN)
        move_in_depth(session, flame, place, true, flame->top + SCROLL_MARGIN - depth);
    if (!is_deeper && depth + SCROLL_MARGIN >= flame->top + rows)
        move_in_depth(session, flame, place, false, depth + SCROLL_MARGIN + 1 - flame->top - rows);
}

static void point_flame(struct session *session, void *state, const struct event *event) {
    struct flame *flame = state;
    const struct bar *selected = reveal_selection(session, flame);
    const struct bar *bar =
        event->kind == EVENT_PRESS ? bar_at(session, flame, event->x, event->y) : NULL;
    if (event->kind == EVENT_WHEEL_UP || event->kind == EVENT_WHEEL_DOWN)
        scroll_by_wheel(session, flame, selected->place,
                        (event->kind == EVENT_WHEEL_DOWN) != session->display.is_upward);
    else if (bar && bar == selected)
        zoom_to(session, flame, bar->place);
    else if (bar)
        selection_set_place(&session->selection, session->answer, bar->place);
}

static void describe_flame(struct session *session, void *state, struct detail *detail) {
    (void)state;
    const struct place place = selection_place(&session->selection, session->answer);
    if (!place.is_rest) {
        describe_call(session, place.call, detail);
        return;
    }
    const struct call rest = flame_rest(session->answer->tree, place.call);
    buffer_printf(&detail->name, "%u call%s too narrow to draw", rest.child_count,
                  rest.child_count == 1 ? "" : "s");
    buffer_printf(&detail->place, "%s shows them", session_key(session, "enter").text);
    describe_cost(session, "total", ROW_ALL, rest.total, &detail->numbers);
}

static void release_flame(void *state) {
    flame_layout_release(&((struct flame *)state)->layout);
}

const struct view view_flame = {
    .name = "flame",
    .title = "Flame",
    .key = '1',
    .hints = {{"enter", "zoom"},
              {"search", "search"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"group", "group by"},
              {"undo", "undo"},
              {"type", "type"},
              {"invert", "invert"}},
    .searches_functions = true,
    .selects_calls = true,
    .shows_culprits = true,
    .state_size = sizeof(struct flame),
    .prepared_size = sizeof(struct prepared_calls),
    .plan = calls_plan,
    .prepare = calls_prepare,
    .show = calls_show,
    .release_prepared = calls_release_prepared,
    .release = release_flame,
    .act = act_flame,
    .describe = describe_flame,
    .draw = draw_flame,
    .point = point_flame,
};
