/* A lane for each thread, the busiest first, under its process. A cell's height is how busy the
 * thread was, and its colour the band that it spent most in. */
#pragma once

#include "ui/widgets/list.h"
#include "ui/widgets/timeline/plot.h"

struct lane_line {
    struct lane lane;
    uint32_t thread_count; /* of a process */
    bool is_folded;        /* the process, or the thread's */
    bool is_under_process;
    double size, process_size; /* what they are sorted by */
};

/* Start zeroed. */
struct lanes {
    struct list list;
    const struct plot_data *data;
    VECTOR(struct lane_line) all;
    id_vector shown; /* in `all` */
    int name_width;  /* that the longest needs */

    bool has_cursor;       /* else the plot above has it */
    char *process;         /* under the cursor; a thread there is the session's */
    string_vector toggled; /* the processes that the user has folded or unfolded */
    bool is_by_range;      /* sorted by their cost in `range`, and not by all of it */
    struct time_range range;

    /* While they are drawn. */
    const struct scene *scene;
    struct column *columns; /* of each line on show in turn */
};

extern const struct list_ops lane_list;

/* Lists them afresh, and puts the cursor back on what it was on. `data` may be NULL for none. */
void lanes_list(struct lanes *lanes, struct session *session, const struct plot_data *data);
void lanes_release(struct lanes *lanes);

/* LANE_ALL while the plot has the cursor. */
struct lane lanes_selected(const struct lanes *lanes);
const char *lanes_name(const struct lanes *lanes, struct lane lane);
/* Gives the cursor back to the plot. */
void lanes_leave(struct lanes *lanes, struct session *session);
/* Selects the thread that is busier in the range than elsewhere by the most, if any is. */
void lanes_select_unusual(struct lanes *lanes, struct session *session, struct time_range range);
/* Moving, search and folding. False if the action means nothing to them. */
bool lanes_act(struct lanes *lanes, struct session *session, enum action action);
/* A second click on the name of a process folds it. */
void lanes_point(struct lanes *lanes, struct session *session, const struct event *event,
                 bool is_on_name);

void lanes_draw(struct lanes *lanes, struct session *session, const struct scene *scene,
                struct area area);
