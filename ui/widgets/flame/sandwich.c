#include "ui/widgets/flame/sandwich.h"

static const struct place root = {CALL_ROOT, false};

void sandwich_release(struct sandwich *sandwich) {
    for (enum half half = HALF_CALLERS; half < HALF_COUNT; half++)
        flame_graph_release(&sandwich->graphs[half]);
}

/* The nearest to the root, and of those the largest. */
static uint32_t known_call(const struct calltree *tree, uint32_t row) {
    uint32_t best = NO_CALL;
    for (uint32_t id = CALL_ROOT; id < tree->calls.count; id++)
        if (tree->calls.items[id].row == row &&
            (best == NO_CALL || tree->calls.items[id].depth < tree->calls.items[best].depth))
            best = id;
    return best;
}

void sandwich_set_trees(struct sandwich *sandwich, struct calltree *const trees[HALF_COUNT],
                        uint32_t row) {
    const enum half earlier = sandwich->half;
    uint32_t nearest = UINT32_MAX;
    sandwich->cursor = root;
    for (enum half half = HALF_CALLERS; half < HALF_COUNT; half++) {
        const uint32_t call = known_call(trees[half], row);
        const uint32_t depth = call == NO_CALL ? UINT32_MAX : calltree_get(trees[half], call).depth;
        sandwich->trees[half] = trees[half];
        sandwich->zooms[half] = root;
        sandwich->graphs[half].top = 0;
        if (call != NO_CALL && (depth < nearest || (depth == nearest && half == earlier))) {
            nearest = depth;
            sandwich->half = half;
            sandwich->cursor.call = call;
        }
    }
}

void sandwich_go_to(struct sandwich *sandwich, enum half half, uint32_t row) {
    const uint32_t call = calltree_child(sandwich->trees[half], CALL_ROOT, row);
    sandwich->half = half;
    sandwich->zooms[half] = root;
    sandwich->cursor = (struct place){call == NO_CALL ? CALL_ROOT : call, false};
}

struct call sandwich_call(const struct sandwich *sandwich, uint32_t depth) {
    const struct calltree *tree = sandwich->trees[sandwich->half];
    return calltree_get(tree, calltree_ancestor(tree, sandwich->cursor.call, depth));
}

void sandwich_lay_out(struct sandwich *sandwich, const struct session *session, int width) {
    for (enum half half = HALF_CALLERS; half < HALF_COUNT; half++) {
        struct flame_graph *graph = &sandwich->graphs[half];
        const int last_width =
            graph->scene.lane_count ? graph->scene.lanes[0].width : session->width;
        graph->is_upward = half == HALF_CALLERS;
        flame_graph_set_lanes(graph, session, 1, width ? width : last_width);
        /* One function's trees are mostly low, and then there are rows to spare. */
        graph->scene.opens_chains = true;
        flame_graph_lay_out(graph, sandwich->trees[half], sandwich->zooms[half], root);
        graph->scene.opens_chains =
            session->display.opens_chains || flame_graph_rows(graph) <= session->height / 3;
        flame_graph_lay_out(graph, sandwich->trees[half], sandwich->zooms[half],
                            half == sandwich->half ? sandwich->cursor : root);
    }
}

int sandwich_rows(const struct sandwich *sandwich, enum half half) {
    return flame_graph_rows(&sandwich->graphs[half]) - 1;
}

void sandwich_draw(struct sandwich *sandwich, const struct session *session,
                   const package_shares *packages, struct area area, int middle) {
    /* The half with the cursor may have scrolled, so its row in the middle is the one to see. */
    const enum half order[] = {sandwich->half == HALF_CALLERS ? HALF_CALLEES : HALF_CALLERS,
                               sandwich->half};
    sandwich->graphs[HALF_CALLERS].lanes[0] = area_part(area, 0, 0, area.width, middle + 1);
    sandwich->graphs[HALF_CALLEES].lanes[0] = area_part(area, 0, middle, area.width, area.height);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (i)
            area_clear(area_row(area, middle), session_style(session, ROLE_TEXT));
        flame_graph_draw(&sandwich->graphs[order[i]], session, packages,
                         order[i] == sandwich->half);
    }
}

static uint32_t matching_call(const struct sandwich *sandwich, const struct row_search *search,
                              enum half half, const struct bar *bar) {
    const struct calltree *tree = sandwich->trees[half];
    for (uint32_t id = bar->last; !bar->place.is_rest; id = tree->calls.items[id].parent) {
        if (search->is_match[tree->calls.items[id].row])
            return id;
        if (id == bar->place.call)
            break;
    }
    const uint32_t count = bar->place.is_rest ? flame_rest(tree, bar->place.call).child_count : 0;
    for (uint32_t id = bar->place.call; id < bar->place.call + count; id++)
        if (search->is_match[tree->calls.items[id].row])
            return id;
    return NO_CALL;
}

/* Through the callers' bars and then the callees'. */
static void go_to_match(struct sandwich *sandwich, struct session *session, bool forwards) {
    const struct row_search *search = session_search(session);
    const size_t callers = sandwich->graphs[HALF_CALLERS].layout.bars.count;
    const size_t count = callers + sandwich->graphs[HALF_CALLEES].layout.bars.count;
    const size_t start = sandwich->graphs[sandwich->half].layout.holder +
                         (sandwich->half == HALF_CALLEES ? callers : 0);
    for (size_t step = 1; search && step <= count; step++) {
        const size_t index = (start + (forwards ? step : count - step)) % count;
        const enum half half = index < callers ? HALF_CALLERS : HALF_CALLEES;
        const struct bar *bar =
            &sandwich->graphs[half].layout.bars.items[index - (half == HALF_CALLEES ? callers : 0)];
        const uint32_t call =
            index == callers ? NO_CALL : matching_call(sandwich, search, half, bar);
        if (call != NO_CALL) {
            sandwich->half = half;
            sandwich->cursor = (struct place){call, false};
            return;
        }
    }
    session_say(session, ROLE_WARNING, "Nothing here matches.");
}

static bool is_at_root(const struct sandwich *sandwich) {
    return sandwich->cursor.call == CALL_ROOT;
}

bool sandwich_act(struct sandwich *sandwich, struct session *session, enum action action) {
    if (is_at_root(sandwich) && (action == ACTION_LEFT || action == ACTION_RIGHT))
        return false;
    if (is_at_root(sandwich) && action != ACTION_BACK) {
        sandwich->half = action == ACTION_UP || action == ACTION_PAGE_UP || action == ACTION_FIRST
                             ? HALF_CALLERS
                             : HALF_CALLEES;
        action = action == ACTION_FIRST ? ACTION_LAST : action;
    } else if (sandwich->half == HALF_CALLERS &&
               (action == ACTION_FIRST || action == ACTION_LAST)) {
        action = action == ACTION_FIRST ? ACTION_LAST : ACTION_FIRST;
    }
    struct flame_graph *graph = &sandwich->graphs[sandwich->half];
    struct place *zoom = &sandwich->zooms[sandwich->half];
    if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) {
        go_to_match(sandwich, session, action == ACTION_NEXT_MATCH);
    } else if (action == ACTION_ENTER && sandwich->cursor.is_rest) {
        *zoom = sandwich->cursor;
        sandwich->cursor.is_rest = false;
    } else if (action == ACTION_BACK && zoom->call != CALL_ROOT) {
        *zoom = root;
    } else if (action == ACTION_TOGGLE) {
        flame_graph_toggle(graph);
    } else {
        return flame_graph_move(graph, action, &sandwich->cursor);
    }
    return true;
}

bool sandwich_point(struct sandwich *sandwich, const struct session *session,
                    const struct event *event) {
    const int middle = sandwich->graphs[HALF_CALLEES].lanes[0].y;
    const enum half half = event->y == middle  ? sandwich->half
                           : event->y < middle ? HALF_CALLERS
                                               : HALF_CALLEES;
    struct place place = half == sandwich->half ? sandwich->cursor : root;
    if (event->kind != EVENT_PRESS)
        flame_graph_wheel(&sandwich->graphs[half], event->kind == EVENT_WHEEL_DOWN, &place);
    else if (!flame_graph_place_at(&sandwich->graphs[half], session, event->x, event->y, &place))
        return false;
    const bool is_again = event->kind == EVENT_PRESS && half == sandwich->half &&
                          place.call == sandwich->cursor.call &&
                          place.is_rest == sandwich->cursor.is_rest;
    sandwich->half = half;
    sandwich->cursor = place;
    return is_again;
}
