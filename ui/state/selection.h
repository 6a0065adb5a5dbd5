/* What is selected and zoomed into. Within an answer that is ids; between answers it is carried by
 * names, and it remembers what the user chose even while a filter hides it. */
#pragma once

#include "ui/state/answer.h"

/* A call; or, in a flame graph, the callees from that one on that are too narrow to draw. */
struct place {
    uint32_t call;
    bool is_rest;
};

struct trail_step {
    enum row_role role;
    char *name;
};

struct trail {
    VECTOR(struct trail_step) steps; /* root end first */
    bool is_rest;
};

/* A zeroed selection is the root. */
struct selection {
    uint32_t row;
    struct place place; /* NO_CALL until a view needs a call for `row` */
    struct place zoom;
    VECTOR(struct place) earlier_zooms;

    /* If a label's value is selected: its key, and the argument of --where that finds it. */
    char *label_key, *label_filter;
    bool label_is_absent;

    bool has_inverted_trails;
    bool has_moved; /* since the trails were taken */
    struct trail trail, zoom_trail;
    VECTOR(struct trail) earlier_zoom_trails;
    char *function;        /* of the row, which outlasts a change of granularity */
    uint32_t nearest_call; /* as far as the trail led */
};

void selection_set_row(struct selection *selection, const struct answer *answer, uint32_t row);
void selection_set_place(struct selection *selection, const struct answer *answer,
                         struct place place);
/* The filter is NULL for the key as a whole. */
void selection_set_label(struct selection *selection, struct span key, const char *filter,
                         bool is_absent);
/* The same for a row "key=value" of any analysis. */
void selection_set_group(struct selection *selection, const struct row *group);

/* The selected place, choosing the row's largest call if need be. */
struct place selection_place(struct selection *selection, const struct answer *answer);

void selection_zoom_in(struct selection *selection, struct place place);
/* False if it was not zoomed. */
bool selection_zoom_out(struct selection *selection);

/* A path is names between semicolons, from the root; a backslash escapes either character. A path
 * to select may also be any one name. Either may be NULL. */
void selection_want(struct selection *selection, const char *zoom_path, const char *path);
/* Whether what was wanted is selected. */
bool selection_is_as_wanted(const struct selection *selection, const struct answer *answer);
/* Append what selection_want takes. Unless `by_call`, any call of the selected row will do. */
void selection_add_zoom_path(const struct selection *selection, const struct answer *answer,
                             struct buffer *out);
void selection_add_path(struct selection *selection, const struct answer *answer, bool by_call,
                        struct buffer *out);

/* Moves to the next answer; `from` may be NULL. */
void selection_carry(struct selection *selection, const struct answer *from,
                     const struct answer *to);
/* The row that has that name, or was recorded under it; INTERN_NONE if there is none. */
uint32_t selection_find_row(const struct answer *answer, const char *name);
void selection_release(struct selection *selection);
