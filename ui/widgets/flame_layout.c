#include "ui/widgets/flame_layout.h"

#include <math.h>

/* Zooming into a rest always reveals its first call, however many equals follow it. */
enum { LEAST_REVEALED_WIDTH = 12 };

static double lane_size(const struct lane *lane, const struct call *call) {
    return lane->weights[SIDE_BASE] * (double)call->size[SIDE_BASE] +
           lane->weights[SIDE_NEW] * (double)call->size[SIDE_NEW];
}

struct call flame_rest(const struct calltree *tree, uint32_t first) {
    const struct call parent = calltree_get(tree, calltree_get(tree, first).parent);
    struct call rest = {.row = ROW_ALL,
                        .child_count = parent.first_child + parent.child_count - first};
    for (uint32_t i = 0; i < rest.child_count; i++)
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            rest.total[side] += tree->calls.items[first + i].total[side];
            rest.size[side] += tree->calls.items[first + i].size[side];
        }
    return rest;
}

struct placer {
    struct flame_layout *layout;
    struct calltree *tree;
    double scale; /* columns to a unit of size; the same in both lanes, so that growth shows */
};

/* Places a bar at `starts`, within `parent`, and moves `starts` past it. */
static struct bar place_bar(const struct placer *placer, const struct bar *parent,
                            struct place place, const struct call *call, double *starts) {
    struct bar bar = {.place = place};
    for (size_t lane = 0; lane < MIN(placer->layout->lane_count, MOST_LANES); lane++) {
        const double limit = parent->x[lane] + parent->width[lane];
        bar.start[lane] = starts[lane];
        bar.length[lane] = lane_size(&placer->layout->lanes[lane], call) * placer->scale;
        starts[lane] += bar.length[lane];
        bar.x[lane] = (int)lround(MIN(bar.start[lane], limit));
        bar.width[lane] = (int)lround(MIN(starts[lane], limit)) - bar.x[lane];
    }
    return bar;
}

static bool is_worth_drawing(const struct placer *placer, const struct bar *bar,
                             const struct bar *parent) {
    bool is_wide = false;
    for (size_t lane = 0; lane < placer->layout->lane_count; lane++) {
        if (bar->start[lane] + bar->length[lane] > placer->layout->lanes[lane].width + 0.5)
            return false;
        is_wide |= bar->width[lane] > 0 &&
                   (bar->length[lane] >= 1 || bar->length[lane] * 2 > parent->length[lane]);
    }
    return is_wide;
}

/* A rest gets at least one column, from its neighbour if need be. */
static void place_rest(const struct placer *placer, const struct bar *parent, uint32_t first,
                       double *starts, bool has_neighbour) {
    struct flame_layout *layout = placer->layout;
    const struct call rest = flame_rest(placer->tree, first);
    struct bar bar = place_bar(placer, parent, (struct place){first, true}, &rest, starts);
    bool is_drawn = false;
    for (size_t lane = 0; lane < layout->lane_count; lane++) {
        if (bar.length[lane] > 0 && !bar.width[lane] &&
            bar.x[lane] < parent->x[lane] + parent->width[lane]) {
            bar.width[lane] = 1;
        } else if (bar.length[lane] > 0 && !bar.width[lane] && has_neighbour &&
                   VECTOR_LAST(layout->bars).width[lane] > 1) {
            VECTOR_LAST(layout->bars).width[lane]--;
            bar.x[lane]--;
            bar.width[lane] = 1;
        }
        is_drawn |= bar.width[lane] > 0;
    }
    if (is_drawn)
        VECTOR_PUSH(layout->bars, bar);
}

static void place_children(const struct placer *placer, struct bar parent, uint32_t first) {
    const struct call call = calltree_open(placer->tree, parent.place.call);
    const uint32_t start = first == NO_CALL ? call.first_child : first;
    double starts[MOST_LANES] = {parent.start[0], parent.start[1]};
    for (uint32_t child = start; child < call.first_child + call.child_count; child++) {
        double after[MOST_LANES] = {starts[0], starts[1]};
        const struct bar bar = place_bar(placer, &parent, (struct place){child, false},
                                         &placer->tree->calls.items[child], after);
        if (!is_worth_drawing(placer, &bar, &parent)) {
            place_rest(placer, &parent, child, starts, child > start);
            return;
        }
        VECTOR_PUSH(placer->layout->bars, bar);
        memcpy(starts, after, sizeof starts);
    }
}

static double fitting_scale(const struct flame_layout *layout, const struct call *call,
                            int most_width) {
    double scale = INFINITY;
    for (size_t lane = 0; lane < layout->lane_count; lane++)
        if (lane_size(&layout->lanes[lane], call) > 0)
            scale = MIN(scale, MIN(layout->lanes[lane].width, most_width) /
                                   lane_size(&layout->lanes[lane], call));
    return isfinite(scale) ? scale : 0;
}

/* The zoom and its callers, one to a depth. */
static void place_context(const struct placer *placer, struct place zoom) {
    struct flame_layout *layout = placer->layout;
    struct bar whole = {.is_context = true};
    for (size_t lane = 0; lane < layout->lane_count; lane++)
        whole.length[lane] = whole.width[lane] = layout->lanes[lane].width;
    const struct call zoomed = calltree_get(placer->tree, zoom.call);
    const size_t count = zoomed.depth + !zoom.is_rest;
    VECTOR_RESERVE(layout->bars, count);
    whole.place.call = zoom.is_rest ? zoomed.parent : zoom.call;
    for (size_t depth = count; depth--;
         whole.place.call = calltree_get(placer->tree, whole.place.call).parent)
        layout->bars.items[depth] = whole;
    layout->bars.count = count;
    if (!zoom.is_rest)
        VECTOR_LAST(layout->bars) =
            place_bar(placer, &whole, zoom, &zoomed, (double[MOST_LANES]){0});
    for (size_t depth = 0; depth <= count; depth++)
        VECTOR_PUSH(layout->depth_starts, depth);
}

void flame_layout_build(struct flame_layout *layout, struct calltree *tree, struct place zoom,
                        uint32_t last_depth) {
    layout->bars.count = layout->depth_starts.count = 0;
    const struct call first = calltree_get(tree, zoom.call);
    const struct call zoomed = zoom.is_rest ? flame_rest(tree, zoom.call) : first;
    const struct placer placer = {
        layout, tree,
        MAX(fitting_scale(layout, &zoomed, INT32_MAX),
            zoom.is_rest ? fitting_scale(layout, &first, LEAST_REVEALED_WIDTH) : 0)};
    place_context(&placer, zoom);
    for (uint32_t depth = flame_layout_depths(layout); depth <= last_depth; depth++) {
        const size_t end = layout->bars.count;
        for (size_t i = layout->depth_starts.items[depth - 1]; i < end; i++)
            if (!layout->bars.items[i].place.is_rest)
                place_children(&placer, layout->bars.items[i],
                               layout->bars.items[i].is_context ? zoom.call : NO_CALL);
        if (layout->bars.count == end)
            break;
        VECTOR_PUSH(layout->depth_starts, layout->bars.count);
    }
}

void flame_layout_release(struct flame_layout *layout) {
    VECTOR_RELEASE(layout->bars);
    VECTOR_RELEASE(layout->depth_starts);
}

const struct bar *flame_layout_find(const struct flame_layout *layout, const struct calltree *tree,
                                    struct place place) {
    const struct call call = calltree_get(tree, place.call);
    if (call.depth >= flame_layout_depths(layout))
        return NULL;
    for (size_t i = layout->depth_starts.items[call.depth];
         i < layout->depth_starts.items[call.depth + 1]; i++) {
        const struct bar *bar = &layout->bars.items[i];
        if (bar->place.call == place.call)
            return bar;
        if (bar->place.is_rest && bar->place.call < place.call &&
            calltree_get(tree, bar->place.call).parent == call.parent)
            return bar;
    }
    return NULL;
}
