/* What a view is to the app. Its state is zeroed at first, and lasts as long as the viewer. */
#pragma once

#include "ui/screen/canvas.h"
#include "ui/screen/event.h"
#include "ui/state/memo.h"
#include "ui/state/session.h"

struct hint {
    const char *command, *label;
};

/* The two lines about the selection, below the view. */
struct detail {
    struct buffer name, place, numbers;
};

/* All that `prepare` may use, besides its plan. */
struct view_input {
    const struct viewer_options *options;
    const struct answer *answer;
    struct memo *memo;
    /* The answer's call tree, to open calls in; NULL if the view is on screen with it meanwhile. */
    struct calltree *tree;
    int width, height; /* of the terminal */
};

/* Only the names, and a list or `draw`, are required. */
struct view {
    const char *name, *title;
    uint32_t key; /* that opens it, unless the user binds it otherwise */
    struct hint hints[12];
    enum basis basis; /* that its figures rest on */
    bool has_no_tab;
    bool needs_expectations;
    bool needs_order;        /* of time; without it, it has a tab only while it is open */
    bool works_when_empty;   /* else the app says why there is nothing to show */
    bool searches_functions; /* else a search is for the text of its lines */
    bool selects_calls;      /* else only functions */
    bool shows_culprits;     /* and so hints at the keys for comparing */
    bool prepares_for_width; /* so that it is prepared again when that changes */
    bool takes_drags;        /* else `point` gets no EVENT_DRAG */
    size_t state_size, prepared_size;

    /* A view is brought up to date in three steps: on entering it, when it is to follow the
     * selection afresh; for each new answer; and when it asks with session_refresh_view. Each time
     * has a zeroed `prepared` of its own, and may be given up after any step.
     *
     * 1. On the key thread, copies in what step 2 must know. The answer on screen may not be the
     *    one that it will get, so rows go by name. */
    void (*plan)(struct session *session, void *state, void *prepared, bool is_entering);
    /* 2. On the pool, does whatever grows with the profile or touches the disk. Steps 2 never
     *    overlap. */
    void (*prepare)(const struct view_input *input, void *prepared);
    /* 3. On the key thread, with that answer now the session's. `prepared` lasts as long as the
     *    view is drawn from it. False asks for all three again, as the plan did not fit. */
    bool (*show)(struct session *session, void *state, void *prepared, bool is_entering);
    void (*release_prepared)(void *prepared);
    /* What step 2 does to the answer's call tree. A new answer has that done as it is made. */
    void (*open_calls)(struct calltree *tree, int width, int height);
    /* Frees what the state holds, at the end. */
    void (*release)(void *state);

    /* A part of the view that follows the selection, and that no key waits for. Whenever it is
     * wanted and nothing else is, it takes the same three steps, with the view's state. What it was
     * prepared with is released after `show`. */
    const struct view *aside;
    bool (*wants_aside)(const struct session *session, const void *state);

    /* False if the action means nothing here. */
    bool (*act)(struct session *session, void *state, enum action action);
    void (*describe)(struct session *session, void *state, struct detail *detail);

    /* A view either is a list, whose state starts with a struct list, or has these two. */
    const struct list_ops *list;
    void (*draw)(struct session *session, void *state, struct area area);
    /* The event's coordinates are the canvas's. */
    void (*point)(struct session *session, void *state, const struct event *event);
};

extern const struct view *const all_views[VIEW_COUNT];

/* NULL if there is none of this name. */
const struct view *view_find(const char *name);
/* The names of those that can have a tab; NULL past the last. */
const char *view_name_at(size_t index);
/* Its place in all_views. */
size_t view_index(const struct view *view);
/* The view that the viewer opens on, unless it is told another. */
const struct view *view_at_first(const struct viewer_options *options);
bool view_is_available(const struct view *view, const struct viewer_options *options);
bool view_has_tab(const struct view *view, const struct session *session);
/* Whether it has anything to show of an answer, which may be NULL. */
bool view_has_content(const struct view *view, const struct answer *answer);
