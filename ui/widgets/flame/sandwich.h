/* Two flame graphs that share their root, a function: its callers above and its callees below. */
#pragma once

#include "ui/widgets/flame/graph.h"

enum half { HALF_CALLERS, HALF_CALLEES, HALF_COUNT };

/* Start zeroed. */
struct sandwich {
    struct calltree *trees[HALF_COUNT]; /* borrowed */
    struct flame_graph graphs[HALF_COUNT];
    struct place zooms[HALF_COUNT];
    enum half half; /* of the cursor, which at the root is in both */
    struct place cursor;
};

void sandwich_release(struct sandwich *sandwich);
/* The cursor goes to the largest known call of `row`, or else to the root. */
void sandwich_set_trees(struct sandwich *sandwich, struct calltree *const trees[HALF_COUNT],
                        uint32_t row);
/* To a direct caller or callee, or else to the root. */
void sandwich_go_to(struct sandwich *sandwich, enum half half, uint32_t row);
/* The cursor's ancestor at a depth, or itself if it is no deeper. */
struct call sandwich_call(const struct sandwich *sandwich, uint32_t depth);

/* Comes before each of the others. A width of 0 keeps the last. */
void sandwich_lay_out(struct sandwich *sandwich, const struct session *session, int width);
/* The rows that a half has to draw, besides the root's. */
int sandwich_rows(const struct sandwich *sandwich, enum half half);
/* The root is drawn on row `middle` of the area. */
void sandwich_draw(struct sandwich *sandwich, const struct session *session,
                   const package_shares *packages, struct area area, int middle);
/* Moves, opens chains, visits matches, and zooms into and out of what is too narrow. False for all
 * else. */
bool sandwich_act(struct sandwich *sandwich, struct session *session, enum action action);
/* True for a click on the cursor. */
bool sandwich_point(struct sandwich *sandwich, const struct session *session,
                    const struct event *event);
