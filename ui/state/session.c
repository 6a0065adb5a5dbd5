#include "ui/state/session.h"

#include "ui/screen/event.h"

#include <stdarg.h>
#include <stdio.h>

const char *const table_order_names[] = {"self",       "total",       "name",
                                         "self-ratio", "total-ratio", NULL};

const char *const colouring_names[] = {"origin", "package", "self", NULL};
const char *const choices_commands[] = {"", "type", "granularity", "colour"};

void session_init(struct session *session, const struct viewer_options *options,
                  struct config *config, int wake_fd) {
    *session = (struct session){.options = options,
                                .config = config,
                                .display = options->display,
                                .earlier_view = &view_flame,
                                .saves.job.wake_fd = wake_fd,
                                .discards = NO_DISCARDS,
                                .solver = solver_new(&options->source_folders, wake_fd)};
    /* Filters from the command line can be undone like any others. */
    struct question bare = question_copy(&options->question);
    while (bare.query.filters.count)
        query_remove_filter(&bare.query, 0);
    VECTOR_PUSH(session->history, bare);
    if (options->question.query.filters.count)
        VECTOR_PUSH(session->history, question_copy(&options->question));
    session->current = session->last_answered = session->history.count - 1;
    struct error error;
    if (options->search && !session_set_search(session, options->search, &error))
        session_say(session, ROLE_ERROR, "%s", error.text);
    selection_want(&session->selection, options->zoom, options->select);
}

static void drop_preview(struct session *session) {
    if (session->preview)
        question_release(session->preview);
    free(session->preview);
    session->preview = NULL;
}

static void cut_history(struct session *session, size_t count) {
    while (session->history.count > count)
        question_release(&session->history.items[--session->history.count]);
}

void session_release(struct session *session) {
    discards_finish(&session->discards);
    saves_release(&session->saves);
    free(session->thread);
    matches_free(session->matches);
    free(session->search_pattern);
    solver_free(session->solver);
    drop_preview(session);
    cut_history(session, 0);
    VECTOR_RELEASE(session->history);
    while (session->kept.count) {
        session->history = session->kept.items[--session->kept.count].questions;
        cut_history(session, 0);
        VECTOR_RELEASE(session->history);
    }
    VECTOR_RELEASE(session->kept);
    selection_release(&session->selection);
    answer_free(session->answer);
    answer_free(session->next_answer);
    run_set_release(&session->loaded);
    query_release(&session->mark);
    string_vector_release(&session->wishes.program);
    free(session->wishes.prompt);
    free(session->wishes.clipboard);
    free(session->message);
}

bool session_shows_two_sides(const struct session *session) {
    const enum comparison_layout layout = session->display.layout;
    return session->answer->comparison &&
           (layout == LAYOUT_AS_FITS ? session->width >= WIDTH_FOR_TWO_SIDES
                                     : layout == LAYOUT_SIDES);
}

void session_say(struct session *session, enum role role, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    string_replace(&session->message, text);
    session->message_role = role;
}

struct short_text session_key(const struct session *session, const char *command) {
    const uint32_t key = config_key(session->config, command);
    struct short_text text;
    snprintf(text.text, sizeof text.text, ":%s", command);
    return key ? key_label(key) : text;
}

void session_open_view(struct session *session, const struct view *view) {
    if (view == session->display.view)
        return;
    session->earlier_view = session->display.view;
    session->display.view = view;
    session->wishes.enter_view = true;
}

void session_refresh_view(struct session *session) {
    session->wishes.refresh_view = true;
}

const struct question *session_question(const struct session *session) {
    return &session->history.items[session->current];
}

size_t session_asked_type(const struct session *session) {
    const type_totals *types = &session->answer->types;
    const char *asked = session_question(session)->query.type;
    size_t current = 0;
    for (size_t i = 0; i < types->count; i++) {
        if (asked && strcmp(asked, type_total_choice(&types->items[i])) == 0)
            return i;
        current = types->items[i].is_current ? i : current;
    }
    return current;
}

bool session_is_behind(const struct session *session) {
    return session->next_answer || solver_is_busy(session->solver);
}

static void solve(struct session *session) {
    if (session->loaded.runs.count)
        solver_ask(session->solver, &session->loaded,
                   session->preview ? session->preview : session_question(session),
                   session->head_start);
}

void session_ask(struct session *session, struct question question) {
    if (question_equals(&question, session_question(session))) {
        question_release(&question);
        session_preview(session, NULL);
        return;
    }
    const bool is_shown = session->preview && !session_is_behind(session) && session->answer &&
                          question_equals(&question, &session->answer->question);
    drop_preview(session);
    cut_history(session, session->current + 1);
    VECTOR_PUSH(session->history, question);
    session->last_answered = MIN(session->last_answered, session->current);
    session->current++;
    session->shows_preview &= !is_shown;
    if (is_shown)
        session->last_answered = session->current;
    else
        solve(session);
}

void session_preview(struct session *session, struct question *question) {
    if (!question && !session->preview)
        return;
    drop_preview(session);
    if (question)
        session->preview = memcpy(allocate(1, sizeof *question), question, sizeof *question);
    solve(session);
}

bool session_step_history(struct session *session, bool forwards) {
    if (forwards ? session->current + 1 == session->history.count : session->current == 0)
        return false;
    session->current = forwards ? session->current + 1 : session->current - 1;
    solve(session);
    return true;
}

void session_load(struct session *session, struct run_set run_set) {
    run_set_release(&session->loaded);
    session->loaded = run_set;
    solve(session);
}

void session_set_matches(struct session *session, struct matches *matches) {
    matches_discard(session->matches, &session->discards);
    session->matches = matches;
    session->match_index = SIZE_MAX;
}

uint32_t session_lead(const struct session *session) {
    const struct selection *selection = &session->selection;
    return rows_get(&session->answer->analysis->rows, selection->row)->role == ROW_FRAME ||
                   selection->place.is_rest
               ? ROW_ALL
               : answer_first_function(session->answer);
}

void session_select_culprit(struct session *session, size_t index) {
    const struct answer *answer = session->answer;
    const struct culprit *culprit = &answer->culprits.items[index];
    uint32_t call = CALL_ROOT;
    for (size_t i = 0; call != NO_CALL && i < culprit->path.count; i++)
        call = calltree_child(answer->tree, call, culprit->path.items[i]);
    /* Under groups, or inverted, the path does not start at the root. */
    if (call == NO_CALL)
        selection_set_row(&session->selection, answer, culprit->row);
    else
        selection_set_place(&session->selection, answer, (struct place){call, false});
    session->wishes.enter_view |= call == NO_CALL || session->display.view != &view_flame;
}

void session_select_hot_spot(struct session *session, const struct hot_spot *spot) {
    selection_set_place(&session->selection, session->answer,
                        (struct place){hot_spot_call(spot, session->answer->tree), false});
    session->wishes.enter_view |= session->display.view != &view_flame;
}

/* A comparison opens on its first culprit, unless the user asked for something else. */
static void choose_first_selection(struct session *session, bool is_at_start) {
    const struct viewer_options *options = session->options;
    const bool has_wish = is_at_start && (options->select || options->zoom);
    if (has_wish && !selection_is_as_wanted(&session->selection, session->answer))
        session_say(session, ROLE_WARNING, "No function is called %s",
                    options->select ? options->select : options->zoom);
    else if (!has_wish && session->answer->culprits.count)
        session_select_culprit(session, 0);
}

void session_show_next(struct session *session) {
    const struct answer *earlier = session->answer;
    const struct answer *answer = session->next_answer;
    session->next_answer = NULL;
    session_set_matches(session, NULL);
    /* Under a preview only the views move the selection, to keep it in sight. */
    session->selection.has_moved &= !session->shows_preview;
    if (session->left) { /* a place in one profile means little in another */
        selection_release(&session->selection);
        session->selection = (struct selection){0};
    }
    selection_carry(&session->selection, session->left ? NULL : earlier, answer);
    session->shows_preview = session->preview != NULL;
    session->answer = answer;
    if (!earlier || ((!earlier->comparison || session->left) && answer->comparison))
        choose_first_selection(session, !earlier);
    session->left = NULL;
    if (!session->preview)
        session->last_answered = session->current;
    answer_discard(earlier, &session->discards);
}

void session_fail(struct session *session, const struct error *failure) {
    session_say(session, ROLE_ERROR, "%s", failure->text);
    session->has_no_answer = !session->preview && session->current == session->last_answered;
    if (session->preview || session->has_no_answer)
        return;
    if (session->current > session->last_answered)
        cut_history(session, session->current);
    session->current =
        session->current > session->last_answered ? session->current - 1 : session->last_answered;
    solve(session);
}

bool session_set_search(struct session *session, const char *pattern, struct error *error) {
    struct regex *regex = *pattern ? row_search_compile(pattern, error) : NULL;
    if (*pattern && !regex)
        return false;
    regex_free(regex);
    session->match_index = SIZE_MAX;
    string_replace(&session->search_pattern, *pattern ? pattern : NULL);
    return true;
}

const struct row_search *session_search(const struct session *session) {
    return session->search_pattern && session->matches ? session->matches->rows : NULL;
}

bool session_filter_label(struct session *session, bool keeps) {
    const struct selection *selection = &session->selection;
    if (!selection->label_filter)
        return false;
    struct question question = question_copy(session_question(session));
    query_add_filter(&question.query,
                     keeps != selection->label_is_absent ? FILTER_WHERE : FILTER_WHERE_NOT,
                     selection->label_filter);
    session_ask(session, question);
    return true;
}

/* Takes over the scopes. */
static struct question split_question(const struct session *session, struct query base,
                                      struct query new) {
    struct question question = question_copy(session_question(session));
    const struct query sides[SIDE_COUNT] = {base, new};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        query_release(&question.sides[side]);
        question.sides[side] = sides[side];
    }
    /* What told the sides apart must not also filter or group them. */
    if (new.since || new.until) {
        string_replace(&question.query.since, NULL);
        string_replace(&question.query.until, NULL);
    }
    string_replace(&question.query.group_by, NULL);
    question.is_split = true;
    return question;
}

/* Releases the scope if so. */
static bool refuses_split(struct session *session, struct query *scope) {
    if (!run_set_is_comparison(&session->loaded))
        return false;
    session_say(session, ROLE_WARNING, "This is a comparison already.");
    query_release(scope);
    return true;
}

void session_mark(struct session *session, struct query scope) {
    if (refuses_split(session, &scope))
        return;
    if (session->has_mark) {
        session_open_view(session, &view_flame);
        session_ask(session, split_question(session, session->mark, scope));
        scope = (struct query){0};
    } else {
        session_say(session, ROLE_TEXT,
                    "Marked as the base. Choose the other side and press %s again.",
                    session_key(session, "mark").text);
    }
    session->mark = scope;
    session->has_mark = !session->has_mark;
}

void session_compare_with_rest(struct session *session, struct query scope, enum scale scale) {
    if (refuses_split(session, &scope))
        return;
    struct query rest = query_copy(&scope);
    rest.excludes_times = true;
    struct question question = split_question(session, rest, scope);
    question.scale = scale;
    question.is_swapped = false;
    session_open_view(session, &view_flame);
    session_ask(session, question);
}
