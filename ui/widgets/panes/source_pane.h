/* The pane with the source of a function, opened at its hottest line. It is a view's aside, so no
 * key waits for it: the last function stays until the next is ready. */
#pragma once

#include "ui/widgets/panes/excerpt.h"
#include "ui/widgets/panes/pane.h"

/* Start zeroed. */
struct source_pane {
    struct sources *sources; /* only `prepare` adds to them */
    struct excerpt excerpt;
    uint32_t row;    /* of the excerpt, if it is current */
    bool is_current; /* with the answer */
    bool is_fresh;   /* the files cannot have been edited since they were read */
    bool has_full_names;
    bool prefers_code_alone; /* as the view shows the callers and callees */
    size_t cursor, top;
    bool must_centre;
    struct area shown; /* where its lines were last drawn */
    int gap;           /* the rows between its code and what follows */
};

struct prepared_excerpt {
    struct source_pane *pane; /* only for `show` */
    struct sources *sources;
    bool owns_sources;
    struct listing listing;
    struct callers callers;
};

/* For the view's `show`. */
void source_pane_outdate(struct source_pane *pane, bool is_entering);
void source_pane_release(struct source_pane *pane);

/* These serve the steps of the view's aside. */
bool source_pane_lacks(const struct source_pane *pane, const struct session *session, uint32_t row);
void source_pane_plan(struct source_pane *pane, struct prepared_excerpt *prepared, uint32_t row);
void source_pane_prepare(const struct view_input *input, void *prepared);
bool source_pane_show(struct session *session, void *state, void *work, bool is_entering);
void source_pane_release_prepared(void *prepared);
#define SOURCE_PANE_ASIDE(planner)                                                                 \
    &(const struct view) {                                                                         \
        .prepared_size = sizeof(struct prepared_excerpt), .plan = (planner),                       \
        .prepare = source_pane_prepare, .show = source_pane_show,                                  \
        .release_prepared = source_pane_release_prepared                                           \
    }

void source_pane_draw(struct source_pane *pane, struct session *session, struct area area,
                      bool has_focus);
/* Moves the cursor, or opens the editor at it. False for other actions. */
bool source_pane_act(struct source_pane *pane, struct session *session, enum action action);
/* True for a click on the cursor. */
bool source_pane_point(struct source_pane *pane, const struct event *event);
/* The function that the cursor's line leads to, or INTERN_NONE. */
uint32_t source_pane_target(const struct source_pane *pane, const struct session *session);
