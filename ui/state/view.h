/* What a view is to the app. Its state is zeroed at first, and lasts as long as the viewer. */
#pragma once

#include "ui/screen/canvas.h"
#include "ui/screen/event.h"
#include "ui/state/session.h"

struct hint {
    const char *command, *label;
};

/* The two lines about the selection, below the view. */
struct detail {
    struct buffer name, place, numbers;
};

struct view {
    const char *title;
    struct hint hints[8];
    unsigned needs;        /* enum need */
    bool works_when_empty; /* else the app says why there is nothing to show */
    size_t state_size;
    /* For a new answer, or on entering, when it is to follow the selection afresh. */
    void (*rebuild)(struct session *session, void *state, bool is_entering);
    /* Lets go of what belongs to the answer. */
    void (*forget)(void *state);
    /* Frees the rest. Either may be NULL. */
    void (*release)(void *state);
    /* False if the action means nothing here. */
    bool (*act)(struct session *session, void *state, enum action action);
    /* NULL if there is no detail to show. */
    void (*describe)(struct session *session, void *state, struct detail *detail);

    /* A view either is a list, whose state starts with a struct list, or has these two. */
    const struct list_ops *list;
    void (*draw)(struct session *session, void *state, struct area area);
    /* The event's coordinates are the canvas's. */
    void (*point)(struct session *session, void *state, const struct event *event);
};

extern const struct view view_flame, view_top, view_tree, view_callers, view_labels, view_timeline,
    view_source, view_info, view_checks, view_help;
