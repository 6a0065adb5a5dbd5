#include "base/text.h"
#include "ui/commands/handlers.h"

static bool no_such_view(struct error *error) {
    const char *names[VIEW_COUNT];
    size_t count = 0;
    for (; count < VIEW_COUNT && view_name_at(count); count++)
        names[count] = view_name_at(count);
    struct buffer list = {0};
    text_add_alternatives(&list, names, count);
    error_format(error, "view takes %s", buffer_text(&list));
    buffer_release(&list);
    return false;
}

bool show_view(struct session *session, const char *argument, struct error *error) {
    const struct view *view = view_find(argument);
    if (!view)
        return no_such_view(error);
    if (!view_is_available(view, session->options))
        return error_set(error, "there are no %s; start with --expect EXPECTED.json", view->name);
    session_open_view(session, view);
    return true;
}

static bool step_view(struct session *session, bool forwards) {
    size_t index = view_index(session->display.view->has_no_tab ? session->earlier_view
                                                                : session->display.view);
    do
        index = (index + (forwards ? 1 : VIEW_COUNT - 1)) % VIEW_COUNT;
    while (!view_has_tab(all_views[index], session));
    session_open_view(session, all_views[index]);
    return true;
}

bool show_next_view(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    return step_view(session, true);
}

bool show_previous_view(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    return step_view(session, false);
}

bool show_help(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    session_open_view(session,
                      session->display.view == &view_help ? session->earlier_view : &view_help);
    return true;
}

bool show_search(struct session *session, const char *argument, struct error *error) {
    if (*argument)
        return session_set_search(session, argument, error);
    session->wishes.prompt = string_copy("search ");
    return true;
}

bool show_search_selection(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    if (session->selection.row == ROW_ALL)
        return error_set(error, "select a function first");
    struct buffer pattern = {0};
    buffer_add_byte(&pattern, '^');
    regex_add_literal(&pattern,
                      rows_get(&session->answer->analysis->rows, session->selection.row)->name);
    buffer_add_byte(&pattern, '$');
    const bool ok = session_set_search(session, buffer_text(&pattern), error);
    buffer_release(&pattern);
    return ok;
}

static bool flip(struct session *session, bool *flag, const char *if_set, const char *if_clear) {
    *flag = !*flag;
    session_say(session, ROLE_TEXT, "%s", *flag ? if_set : if_clear);
    return true;
}

bool show_relative(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    return flip(session, &session->display.is_relative, "Percentages are of what the filters keep.",
                "Percentages are of the whole profile.");
}

bool show_full_names(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    return flip(session, &session->display.has_full_names, "Names are shown in full.",
                "Names are shortened.");
}

bool show_upward(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    session_open_view(session, &view_flame);
    return flip(session, &session->display.is_upward, "The root is at the bottom.",
                "The root is at the top.");
}

bool show_frozen(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    if (!session->is_live && !session->is_frozen)
        return error_set(error, "nothing more is arriving");
    return flip(session, &session->is_frozen, "Frozen. Data is still being read.", "Live again.");
}

bool show_layout(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    struct display *display = &session->display;
    if (!session->answer->comparison)
        return error_set(error, "layouts are for comparisons");
    /* What fits, then the other graph, then the table. */
    const bool from_flame = display->view == &view_flame;
    const bool had_two = session_shows_two_sides(session);
    display->layout = LAYOUT_AS_FITS;
    const bool was_fitting = had_two == session_shows_two_sides(session);
    if (from_flame && was_fitting)
        display->layout = had_two ? LAYOUT_OVERLAY : LAYOUT_SIDES;
    session_open_view(session, from_flame && !was_fitting ? &view_top : &view_flame);
    return true;
}

static bool show_next_hot_spot(struct session *session, struct error *error) {
    const struct hot_spots *spots = &session->answer->hot_spots;
    const size_t count = spots->own_count ? spots->own_count : spots->all.count;
    size_t next = 0;
    for (size_t i = 0; i < count; i++)
        if (spots->all.items[i].row == session->selection.row)
            next = (i + 1) % count;
    if (count)
        session_select_hot_spot(session, &spots->all.items[next]);
    return count || error_set(error, "no function has a cost");
}

bool show_next_culprit(struct session *session, const char *argument, struct error *error) {
    (void)argument;
    const struct answer *answer = session->answer;
    if (!answer->comparison)
        return show_next_hot_spot(session, error);
    if (!answer->culprits.count)
        return error_set(error, "nothing changed by more than noise");
    size_t next = 0;
    for (size_t i = 0; i < answer->culprits.count; i++)
        if (answer->culprits.items[i].row == session->selection.row)
            next = (i + 1) % answer->culprits.count;
    session_select_culprit(session, next);
    return true;
}

static void open_a_graph(struct session *session) {
    if (session->display.view != &view_callers)
        session_open_view(session, &view_flame);
}

bool show_colouring(struct session *session, const char *argument, struct error *error) {
    enum colouring colouring = *argument ? 0 : (session->display.colouring + 1) % COLOURING_COUNT;
    while (*argument && colouring_names[colouring] &&
           strcmp(colouring_names[colouring], argument) != 0)
        colouring++;
    if (colouring == COLOURING_COUNT)
        return error_set(error, "colour takes origin, package or self");
    if (session->answer->comparison)
        return error_set(error, "in a comparison, colour shows the change");
    session->display.colouring = colouring;
    session->choices = *argument ? CHOICES_NONE : CHOICES_COLOUR;
    open_a_graph(session);
    session_refresh_view(session);
    return true;
}

bool show_chains(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    open_a_graph(session);
    return flip(session, &session->display.opens_chains, "Each call has a row.",
                "A straight chain of calls takes one row.");
}

bool show_panes(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    open_a_graph(session);
    return flip(session, &session->display.hides_panes, "The panes are hidden.",
                "The panes are shown where they fit.");
}

bool show_theme(struct session *session, const char *argument, struct error *error) {
    if (!*argument) {
        session->wishes.prompt = string_copy("theme ");
        return true;
    }
    const bool ok = config_load_theme(session->config, argument, error) &&
                    (!session->config->faults.count ||
                     error_set(error, "%s", session->config->faults.items[0]));
    string_vector_release(&session->config->faults);
    return ok;
}
