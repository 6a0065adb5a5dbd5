#include "ui/widgets/flame/layout.h"

#include <math.h>

enum {
    LEAST_BAR_WIDTH = 2,
    /* Below a narrower bar, all its callees are one rest: towers without names tell nothing. */
    LEAST_CALLER_WIDTH = 7,
    /* Zooming into a rest always reveals its first call, however many equals follow it. */
    LEAST_REVEALED_WIDTH = 12,
};
#define LEAST_REST_LENGTH 0.4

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
    const struct flame_scene *scene;
    struct calltree *tree;
    size_t lane_count;
    double scale; /* columns to a unit of size; the same in both lanes, so that growth shows */
};

static struct bar bare_bar(struct place place) {
    return (struct bar){.place = place, .last = place.call, .chain = {place.call, place.call}};
}

/* Places a bar at `starts`, within `parent`, and moves `starts` past it. */
static struct bar place_bar(const struct placer *placer, const struct bar *parent,
                            struct place place, const struct call *call, double *starts) {
    struct bar bar = bare_bar(place);
    for (size_t lane = 0; lane < placer->lane_count; lane++) {
        const double limit = parent->x[lane] + parent->width[lane];
        bar.start[lane] = starts[lane];
        bar.length[lane] = lane_size(&placer->scene->lanes[lane], call) * placer->scale;
        starts[lane] += bar.length[lane];
        bar.x[lane] = (int)lround(MIN(bar.start[lane], limit));
        bar.width[lane] = (int)lround(MIN(starts[lane], limit)) - bar.x[lane];
        bar.last_eighths[lane] = EIGHTHS - 1; /* which parts it from its neighbour */
    }
    return bar;
}

/* A bar with no neighbour to its right ends where its size does, to an eighth of a column. */
static void end_exactly(const struct placer *placer, const struct bar *parent, struct bar *bar) {
    for (size_t lane = 0; lane < placer->lane_count; lane++) {
        const long limit = (long)(parent->x[lane] + parent->width[lane] - 1) * EIGHTHS +
                           parent->last_eighths[lane];
        const long end = MIN(lround((bar->start[lane] + bar->length[lane]) * EIGHTHS) - 1, limit);
        const long eighths = end - (long)bar->x[lane] * EIGHTHS;
        if (!bar->width[lane] || eighths < 1)
            continue;
        bar->width[lane] = (int)((eighths + EIGHTHS - 1) / EIGHTHS);
        bar->last_eighths[lane] =
            (int)MIN(eighths - (long)(bar->width[lane] - 1) * EIGHTHS, EIGHTHS - 1);
    }
}

static bool is_open(const struct placer *placer, struct chain chain) {
    return chain.head == chain.end ||
           placer->scene->opens_chains !=
               chain_is_toggled(placer->scene->toggled, placer->tree, chain);
}

static void find_chain(const struct placer *placer, const struct bar *parent, struct bar *bar) {
    const struct lane *lanes = placer->scene->lanes;
    if (!parent->is_context && parent->last != parent->chain.end &&
        calltree_get(placer->tree, parent->last).first_child == bar->last) {
        bar->chain = parent->chain;
        return;
    }
    const double weight =
        MAX(lanes[0].weights[SIDE_BASE], lanes[placer->lane_count - 1].weights[SIDE_NEW]);
    bar->chain = chain_find(placer->tree, bar->last, 1 / MAX(placer->scale * weight, 1e-300));
    bar->last = is_open(placer, bar->chain) ? bar->last : bar->chain.end;
}

static bool is_worth_drawing(const struct placer *placer, const struct bar *bar,
                             const struct bar *parent) {
    bool is_wide = false;
    for (size_t lane = 0; lane < placer->lane_count; lane++) {
        if (bar->start[lane] + bar->length[lane] > placer->scene->lanes[lane].width + 0.5)
            return false;
        is_wide |=
            parent->width[lane] >= LEAST_CALLER_WIDTH && bar->length[lane] >= LEAST_BAR_WIDTH;
    }
    return is_wide;
}

static void add_bar(const struct placer *placer, struct bar bar, size_t parent) {
    struct flame_layout *layout = placer->layout;
    const struct call call = calltree_get(placer->tree, bar.place.call);
    const uint32_t on_path =
        call.depth < layout->path.count ? layout->path.items[call.depth] : NO_CALL;
    if (on_path == bar.place.call ||
        (bar.place.is_rest && on_path != NO_CALL && on_path > bar.place.call &&
         layout->path.items[call.depth - 1] == call.parent))
        layout->holder = (uint32_t)layout->bars.count;
    bar.row = flame_layout_rows(layout);
    bar.parent = (uint32_t)parent;
    VECTOR_PUSH(layout->bars, bar);
}

/* Under a bar of the full width a rest always gets a column, from its neighbour if need be, as no
 * zoom would reveal it. */
static struct bar place_rest(const struct placer *placer, const struct bar *parent, uint32_t first,
                             double *starts, struct bar *neighbour) {
    const struct call rest = flame_rest(placer->tree, first);
    struct bar bar = place_bar(placer, parent, (struct place){first, true}, &rest, starts);
    for (size_t lane = 0; lane < placer->lane_count; lane++) {
        const bool is_needed =
            bar.length[lane] > 0 && parent->width[lane] >= placer->scene->lanes[lane].width;
        if (!is_needed && bar.length[lane] < LEAST_REST_LENGTH) {
            bar.width[lane] = 0;
        } else if (!bar.width[lane] && bar.x[lane] < parent->x[lane] + parent->width[lane]) {
            bar.width[lane] = 1;
        } else if (!bar.width[lane] && is_needed && neighbour && neighbour->width[lane] > 1) {
            neighbour->width[lane]--;
            bar.x[lane]--;
            bar.width[lane] = 1;
        }
    }
    return bar;
}

static void place_callees(const struct placer *placer, size_t index, uint32_t first) {
    struct flame_layout *layout = placer->layout;
    const struct bar parent = layout->bars.items[index];
    const struct call call = calltree_open(placer->tree, parent.last);
    const uint32_t start = first == NO_CALL ? call.first_child : first;
    const uint32_t end = call.first_child + call.child_count;
    double starts[MOST_LANES] = {parent.start[0], parent.start[1]};
    uint32_t child = start;
    for (; child < end; child++) {
        double after[MOST_LANES] = {starts[0], starts[1]};
        struct bar bar = place_bar(placer, &parent, (struct place){child, false},
                                   &placer->tree->calls.items[child], after);
        if (!is_worth_drawing(placer, &bar, &parent))
            break;
        find_chain(placer, &parent, &bar);
        add_bar(placer, bar, index);
        memcpy(starts, after, sizeof starts);
    }
    struct bar *neighbour = child > start ? &VECTOR_LAST(layout->bars) : NULL;
    const struct bar rest =
        child < end ? place_rest(placer, &parent, child, starts, neighbour) : (struct bar){0};
    if (neighbour && !bar_is_drawn(&rest))
        end_exactly(placer, &parent, neighbour);
    if (child < end)
        add_bar(placer, rest, index);
}

static double fitting_scale(const struct flame_scene *scene, const struct call *call,
                            int most_width) {
    double scale = INFINITY;
    for (size_t lane = 0; lane < scene->lane_count; lane++)
        if (lane_size(&scene->lanes[lane], call) > 0)
            scale = MIN(scale, MIN(scene->lanes[lane].width, most_width) /
                                   lane_size(&scene->lanes[lane], call));
    return isfinite(scale) ? scale : 0;
}

static void add_row(const struct placer *placer, struct bar bar) {
    struct flame_layout *layout = placer->layout;
    add_bar(placer, bar, layout->bars.count - (layout->bars.count > 0));
    VECTOR_PUSH(layout->row_starts, layout->bars.count);
}

static struct bar context_bar(const struct placer *placer, struct chain calls, struct chain chain) {
    struct bar bar = bare_bar((struct place){calls.head, false});
    bar.last = calls.end;
    bar.chain = chain;
    bar.is_context = true;
    for (size_t lane = 0; lane < placer->lane_count; lane++) {
        bar.length[lane] = bar.width[lane] = placer->scene->lanes[lane].width;
        bar.last_eighths[lane] = EIGHTHS - 1;
    }
    return bar;
}

static void trace(const struct calltree *tree, uint32_t call, id_vector *path) {
    const size_t count = (size_t)calltree_get(tree, call).depth + 1;
    id_vector_slot(path, count - 1);
    path->count = count;
    for (size_t depth = count; depth--; call = tree->calls.items[call].parent)
        path->items[depth] = call;
}

/* The root, the zoom's other callers as one chain, and the zoom. */
static void place_context(const struct placer *placer, struct place zoom) {
    const struct chain root = {CALL_ROOT, CALL_ROOT};
    const struct bar whole = context_bar(placer, root, root);
    id_vector path = {0};
    trace(placer->tree, zoom.call, &path);
    const size_t callers = path.count - 1;
    const struct chain chain =
        callers > 1 ? (struct chain){path.items[1], path.items[callers - 1]} : root;
    if (callers)
        add_row(placer, whole);
    if (!is_open(placer, chain))
        add_row(placer, context_bar(placer, chain, chain));
    for (size_t depth = 1; depth < (is_open(placer, chain) ? callers : 0); depth++)
        add_row(placer,
                context_bar(placer, (struct chain){path.items[depth], path.items[depth]}, chain));
    VECTOR_RELEASE(path);
    if (zoom.is_rest)
        return;
    struct bar bar = place_bar(placer, &whole, zoom, &placer->tree->calls.items[zoom.call],
                               (double[MOST_LANES]){0});
    if (zoom.call != CALL_ROOT)
        find_chain(placer, &whole, &bar);
    add_row(placer, bar);
}

void flame_layout_build(struct flame_layout *layout, const struct flame_scene *scene) {
    struct calltree *tree = scene->tree;
    const struct call first = calltree_get(tree, scene->zoom.call);
    const struct call zoomed = scene->zoom.is_rest ? flame_rest(tree, scene->zoom.call) : first;
    const struct placer placer = {
        layout, scene, tree, MIN(scene->lane_count, MOST_LANES),
        MAX(fitting_scale(scene, &zoomed, INT32_MAX),
            scene->zoom.is_rest ? fitting_scale(scene, &first, LEAST_REVEALED_WIDTH) : 0)};
    layout->bars.count = layout->row_starts.count = 0;
    VECTOR_PUSH(layout->row_starts, 0);
    trace(tree, scene->selected, &layout->path);
    place_context(&placer, scene->zoom);
    for (uint32_t row = flame_layout_rows(layout);
         row < scene->least_rows ||
         row - layout->bars.items[layout->holder].row <= MAX(scene->rows_past_selected, 1);
         row++) {
        const size_t end = layout->bars.count;
        for (size_t i = layout->row_starts.items[row - 1]; i < end; i++)
            if (!layout->bars.items[i].place.is_rest)
                place_callees(&placer, i,
                              layout->bars.items[i].is_context ? scene->zoom.call : NO_CALL);
        if (layout->bars.count == end)
            break;
        VECTOR_PUSH(layout->row_starts, layout->bars.count);
    }
}

void flame_layout_release(struct flame_layout *layout) {
    VECTOR_RELEASE(layout->bars);
    VECTOR_RELEASE(layout->row_starts);
    VECTOR_RELEASE(layout->path);
}
