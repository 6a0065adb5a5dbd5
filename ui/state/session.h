/* The viewer's state: what views show and commands change. */
#pragma once

#include "ui/config/config.h"
#include "ui/state/matches.h"
#include "ui/state/saves.h"
#include "ui/state/selection.h"
#include "ui/state/solver.h"
#include "ui/state/view_table.h"
#include "workspace/live/shelf.h"
#include "workspace/source/sources.h"

/* What a command asks of the current view. */
enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_ENTER,
    ACTION_BACK,
    ACTION_TOGGLE,
    ACTION_HOTTEST,
    ACTION_NEXT_BRANCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_SORT,
    ACTION_MARK,
    ACTION_EDIT,
    ACTION_NEXT_PANE,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,
    ACTION_NEXT_CALL,
    ACTION_PREVIOUS_CALL,
    ACTION_LONGEST_CALL,
    ACTION_NEXT_THREAD,
    ACTION_PREVIOUS_THREAD,
    ACTION_COMPARE_REST,
    ACTION_STACK,
};

/* Two graphs fit side by side from this width on. */
enum { WIDTH_FOR_TWO_SIDES = 100 };
enum comparison_layout { LAYOUT_AS_FITS, LAYOUT_SIDES, LAYOUT_OVERLAY };

enum colouring { COLOUR_BY_ORIGIN, COLOUR_BY_PACKAGE, COLOUR_BY_SELF, COLOURING_COUNT };
/* Ends with NULL. */
extern const char *const colouring_names[];

/* A list that a key steps through, and the command that takes one of it. */
enum choices { CHOICES_NONE, CHOICES_TYPE, CHOICES_GRANULARITY, CHOICES_COLOUR };
extern const char *const choices_commands[];

/* Ratios are only for comparisons. */
enum table_order {
    TABLE_BY_SELF,
    TABLE_BY_TOTAL,
    TABLE_BY_NAME,
    TABLE_BY_SELF_RATIO,
    TABLE_BY_TOTAL_RATIO,
    TABLE_AS_FITS
};
/* Of all but the last; ends with NULL. */
extern const char *const table_order_names[];

/* How the same numbers are shown. */
struct display {
    const struct view *view;
    bool is_relative, has_full_names, is_upward, opens_chains, hides_panes;
    enum colouring colouring;
    enum comparison_layout layout;
    enum table_order order;
};

/* What the viewer starts with. Borrowed for its whole life. */
struct viewer_options {
    struct question question;
    struct display display;
    const char *search, *zoom, *select; /* may be NULL */
    const char *title;                  /* until something is loaded */
    const char *command_line;           /* that opens the same inputs */
    struct source_folders source_folders;
    const struct load_options *load;         /* says where binaries are; may be NULL */
    const struct expectations *expectations; /* may be NULL */
};

/* What only the app or the main loop can do. */
struct wishes {
    char *prompt; /* to open, starting with this text */
    char *clipboard;
    string_vector program; /* to run, as its arguments */
    bool quit, suspend, repaint;
    bool enter_view;   /* it is another, or the selection was changed from outside it */
    bool refresh_view; /* it wants to be prepared again */
};

typedef VECTOR(struct question) question_vector;

/* The questions of an input that is not on screen. */
struct kept_history {
    const struct shelf_item *item;
    question_vector questions;
    size_t current;
};

struct session {
    const struct viewer_options *options;
    struct config *config;
    struct display display;
    const struct view *earlier_view;
    int width, height; /* of the terminal */

    struct wishes wishes;

    /* These are ui/state/switching.h's. */
    struct shelf shelf;
    struct shelf_item *shown, *wanted; /* the first is NULL until something has loaded */
    struct shelf_item *left;           /* for the one shown, until that has had an answer */
    bool wanted_keeps_question;
    bool has_no_answer; /* not even to the question that there is to fall back to */
    VECTOR(struct kept_history) kept;

    struct run_set loaded;
    bool is_live, is_frozen;
    question_vector history;
    size_t current;               /* in `history` */
    size_t last_answered;         /* the same, to fall back to */
    struct head_start head_start; /* for the view on screen; the preparer keeps it up to date */
    struct question *preview;
    bool shows_preview; /* the answer is to one */
    struct solver *solver;
    const struct answer *answer;      /* NULL until the first */
    const struct answer *next_answer; /* solved, and shown once the view is prepared for it */
    struct selection selection;
    char *thread; /* the chosen one's name, as query/time/threads.h gives it; NULL for none */

    char *search_pattern;
    struct matches *matches; /* in the answer; of the last pattern until those of this one come */
    size_t match_index;      /* of the call last jumped to; SIZE_MAX before the first */

    bool has_mark; /* the base side of a comparison has been chosen */
    struct query mark;

    struct saves saves;
    struct discards discards; /* what depends on an answer goes before it */

    char *message;
    enum role message_role;
    enum choices choices; /* shown until the next key, like the message */
};

void session_init(struct session *session, const struct viewer_options *options,
                  struct config *config, int wake_fd);
void session_release(struct session *session);

static inline struct style session_style(const struct session *session, enum role role) {
    return session->config->theme.styles[role];
}

/* Whether a comparison's flame graphs are two, and not one overlay. */
bool session_shows_two_sides(const struct session *session);

/* Shown until the next key. */
__attribute__((format(printf, 3, 4))) void session_say(struct session *session, enum role role,
                                                       const char *format, ...);
/* The name of the key for a command, or the command itself after a colon. */
struct short_text session_key(const struct session *session, const char *command);

void session_open_view(struct session *session, const struct view *view);
/* Has the view planned, prepared and shown again. Keys for it wait until then. */
void session_refresh_view(struct session *session);

/* The question as last asked, which the answer may not have caught up with. */
const struct question *session_question(const struct session *session);
/* The place of its sample type among the answer's. */
size_t session_asked_type(const struct session *session);
/* Whether it has yet to. */
bool session_is_behind(const struct session *session);
/* These take over the question. A preview leaves no trace in the history; NULL ends it. */
void session_ask(struct session *session, struct question question);
void session_preview(struct session *session, struct question *question);
/* False at the end of the history. */
bool session_step_history(struct session *session, bool forwards);
/* Takes over the run set. */
void session_load(struct session *session, struct run_set run_set);

/* Each follows a solution from the solver. The first shows the next answer. */
void session_show_next(struct session *session);
void session_fail(struct session *session, const struct error *failure);

/* While no function is selected, the one that the screen points out in its place; else ROW_ALL. */
uint32_t session_lead(const struct session *session);
/* Selects the call of one of the answer's culprits. */
void session_select_culprit(struct session *session, size_t index);
/* The same for one of its hot spots. */
void session_select_hot_spot(struct session *session, const struct hot_spot *spot);

/* An empty pattern ends the search. */
bool session_set_search(struct session *session, const char *pattern, struct error *error);
/* Takes over the matches, which may be NULL. */
void session_set_matches(struct session *session, struct matches *matches);
/* NULL without a search, or until its first matches come. */
const struct row_search *session_search(const struct session *session);

/* Adds a filter for the selected label, or against it; false if none is selected. */
bool session_filter_label(struct session *session, bool keeps);
/* Takes over a scope as one side of a comparison: first the base, then the new. */
void session_mark(struct session *session, struct query scope);
/* Takes over a scope with times, and compares that range with the rest of the recording. */
void session_compare_with_rest(struct session *session, struct query scope, enum scale scale);
