/* Where the bars of a flame graph go: a function of the tree, the zoom and the width alone.
 * A graph has one lane, or two that share their bars, so that one cursor serves both. */
#pragma once

#include "ui/state/selection.h"

enum { MOST_LANES = 2 };

struct lane {
    int width;
    double weights[SIDE_COUNT]; /* what each side's size counts for here */
};

struct bar {
    struct place place;
    bool is_context; /* a caller of the zoom, drawn across the whole width */
    double start[MOST_LANES], length[MOST_LANES]; /* in columns, exactly */
    int x[MOST_LANES], width[MOST_LANES];         /* as drawn; the width may be 0 */
};

struct flame_layout {
    size_t lane_count;
    struct lane lanes[MOST_LANES];
    VECTOR(struct bar) bars;     /* by depth, then from left to right */
    VECTOR(size_t) depth_starts; /* in `bars`, and one more for the end */
};

/* Lays out depths up to `last_depth`; the lanes are set already. */
void flame_layout_build(struct flame_layout *layout, struct calltree *tree, struct place zoom,
                        uint32_t last_depth);
void flame_layout_release(struct flame_layout *layout);

static inline uint32_t flame_layout_depths(const struct flame_layout *layout) {
    return layout->depth_starts.count ? (uint32_t)layout->depth_starts.count - 1 : 0;
}

/* The bar of a place, or of the rest that holds it; NULL if there is none. */
const struct bar *flame_layout_find(const struct flame_layout *layout, const struct calltree *tree,
                                    struct place place);

/* The calls that a rest stands for, summed into one; `child_count` is how many they are. */
struct call flame_rest(const struct calltree *tree, uint32_t first);
