/* A flame graph of any call tree: scrolling, the cursor's moves and the mouse. Its owner keeps the
 * cursor and the zoom, and gives them afresh before each use. */
#pragma once

#include "ui/widgets/flame/bar.h"

/* Start zeroed. */
struct flame_graph {
    struct flame_scene scene;
    struct flame_layout layout;
    struct toggled_chains toggled;
    struct area lanes[MOST_LANES]; /* where it was last drawn */
    bool is_upward;
    uint32_t top; /* the row nearest the root that is shown */
};

void flame_graph_release(struct flame_graph *graph);

/* Opens the calls that a first screen of the tree needs. For `prepare`. */
void flame_graph_warm(struct calltree *tree, int width, int height);

/* Sets the lanes' width, before their height is known. A comparison may have two. */
void flame_graph_set_lanes(struct flame_graph *graph, const struct session *session,
                           size_t lane_count, int width);
/* Returns the bar that holds the cursor. */
const struct bar *flame_graph_lay_out(struct flame_graph *graph, struct calltree *tree,
                                      struct place zoom, struct place cursor);
/* Whether that bar is the cursor's own, and does not merely hold it. */
bool flame_graph_shows(const struct flame_graph *graph, struct place cursor);
/* The rows that have something to draw; if they are many, at least a screenful past the cursor. */
int flame_graph_rows(const struct flame_graph *graph);

/* These follow flame_graph_lay_out. */

/* Draws into `lanes`, scrolled to the cursor. */
void flame_graph_draw(struct flame_graph *graph, const struct session *session,
                      const package_shares *packages, bool shows_cursor);
bool flame_graph_has_more(const struct flame_graph *graph);
/* False if the action is no move. */
bool flame_graph_move(struct flame_graph *graph, enum action action, struct place *cursor);
/* Scrolls at once, and takes the cursor along only as far as it must. */
void flame_graph_wheel(struct flame_graph *graph, bool is_down, struct place *cursor);
/* False if there is no bar at this cell of the canvas. */
bool flame_graph_place_at(const struct flame_graph *graph, const struct session *session, int x,
                          int y, struct place *place);
/* Opens or closes the cursor's chain. False if it is in none. */
bool flame_graph_toggle(struct flame_graph *graph);
/* A zoom that makes the cursor wide enough to read, with its neighbours around it. */
struct place flame_graph_revealing_zoom(const struct flame_graph *graph);
/* Fills the detail for a rest, or adds how the cursor is drawn to that of its call. */
void flame_graph_describe(const struct flame_graph *graph, const struct session *session,
                          struct place cursor, struct detail *detail);
