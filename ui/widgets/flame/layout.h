/* Where the bars of a flame graph go: a function of the tree, the zoom and the width alone.
 * A graph has one lane, or two that share their bars, so that one cursor serves both. */
#pragma once

#include "ui/state/selection.h"
#include "ui/widgets/flame/chains.h"

enum { MOST_LANES = 2, EIGHTHS = 8 };

struct lane {
    int width;
    double weights[SIDE_COUNT]; /* what each side's size counts for here */
};

struct bar {
    struct place place; /* its first call, or a rest */
    uint32_t last;      /* its last call, which is another if it is a closed chain */
    struct chain chain; /* that it is, or is a part of */
    uint32_t row;
    uint32_t parent; /* in `bars` */
    bool is_context; /* callers of the zoom, drawn across the whole width */
    double start[MOST_LANES], length[MOST_LANES]; /* in columns, exactly */
    int x[MOST_LANES], width[MOST_LANES];         /* as drawn; the width may be 0 */
    int last_eighths[MOST_LANES];                 /* how much of its last column it fills */
};

/* What to lay out. */
struct flame_scene {
    struct calltree *tree;
    struct place zoom;
    uint32_t selected;
    size_t lane_count;
    struct lane lanes[MOST_LANES];
    bool opens_chains; /* but for those toggled */
    const struct toggled_chains *toggled;
    uint32_t least_rows, rows_past_selected;
};

struct flame_layout {
    VECTOR(struct bar) bars;   /* by row, then from left to right */
    VECTOR(size_t) row_starts; /* in `bars`, and one more for the end */
    /* The bar of the selected call. If that is too narrow to draw or outside the zoom, the deepest
     * that it lies in. */
    uint32_t holder;
    id_vector path; /* to the selected call, by depth */
};

void flame_layout_build(struct flame_layout *layout, const struct flame_scene *scene);
void flame_layout_release(struct flame_layout *layout);

static inline uint32_t flame_layout_rows(const struct flame_layout *layout) {
    return layout->row_starts.count ? (uint32_t)layout->row_starts.count - 1 : 0;
}

static inline bool bar_is_drawn(const struct bar *bar) {
    return bar->width[0] || bar->width[1];
}

static inline struct chain bar_calls(const struct bar *bar) {
    return (struct chain){bar->place.call, bar->last};
}

/* The calls that a rest stands for, summed into one; `child_count` is how many they are. */
struct call flame_rest(const struct calltree *tree, uint32_t first);
