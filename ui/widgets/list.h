/* Scrolling, the cursor, the mouse and search for every view that is a list of lines. */
#pragma once

#include "ui/state/view.h"

struct list {
    size_t count, cursor, top;
    bool must_centre;  /* on the cursor, when next drawn */
    struct area shown; /* where the lines were last drawn */
};

/* How one line is to be drawn. */
struct pen {
    struct session *session;
    bool is_selected, is_match;
};

/* The role's style, unless the selection's must show instead. */
struct style pen_style(const struct pen *pen, enum role role);

/* Only draw_line is required. */
struct list_ops {
    /* Takes the rows that it needs off the top. */
    void (*draw_heading)(struct session *session, void *state, struct area *area);
    void (*draw_line)(const struct pen *pen, void *state, size_t line, struct area row);
    /* What a line is about, or ROW_ALL. The selection follows it, and search matches it. */
    uint32_t (*row_at)(const struct session *session, const void *state, size_t line);
    /* What search matches instead. */
    void (*text_at)(const struct session *session, const void *state, size_t line,
                    struct buffer *text);
    /* Sets the selection instead. */
    void (*moved)(struct session *session, void *state);
    /* What a click on the headings amounts to, `x` from their left; else it is ACTION_SORT. */
    enum action (*press_heading)(struct session *session, void *state, int x);
    bool has_no_cursor; /* it only scrolls */
};

/* Keeps the cursor on a line. */
void list_set_count(struct list *list, size_t count);
/* Moves the cursor, and the selection with it. */
void list_move_to(const struct list_ops *ops, struct session *session, void *state, size_t line);

void list_draw(const struct list_ops *ops, struct session *session, void *state, struct area area);
bool list_act(const struct list_ops *ops, struct session *session, void *state, enum action action);
/* Returns what a click amounts to besides moving the cursor. */
enum action list_point(const struct list_ops *ops, struct session *session, void *state,
                       const struct event *event);
