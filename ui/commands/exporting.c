#include "ui/commands/handlers.h"

#include "base/text.h"
#include "workspace/save.h"

#include <sys/stat.h>

/* A pipe could keep the viewer waiting for its reader. */
static bool check_target(const char *path, bool overwrite, struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (S_ISFIFO(status.st_mode))
        return error_set(error, "%s is a pipe; profview convert writes to one", path);
    return overwrite || error_set(error, "%s exists; :save! replaces it", path);
}

static bool save(struct session *session, const char *argument, bool overwrite,
                 struct error *error) {
    if (!*argument) {
        session->wishes.prompt = string_copy(overwrite ? "save! " : "save ");
        return true;
    }
    char *path = typed_path(argument);
    const struct save_request request = {.path = path,
                                         .overwrite = overwrite,
                                         .is_inverted = session->answer->question.is_inverted,
                                         .scale = session->answer->question.scale};
    const bool ok = check_target(path, overwrite, error) && save_check(&request, error);
    if (ok) {
        saves_add(&session->saves, session->answer->analysis, &request);
        session_say(session, ROLE_TEXT, "Saving %s; %s cancels.", path,
                    session_key(session, "back").text);
    }
    free(path);
    return ok;
}

bool export_save(struct session *session, const char *argument, struct error *error) {
    return save(session, argument, false, error);
}

bool export_overwrite(struct session *session, const char *argument, struct error *error) {
    return save(session, argument, true, error);
}

static void add_flag(struct buffer *line, const char *name, const char *value) {
    if (!value || !*value)
        return;
    buffer_printf(line, " --%s ", name);
    text_add_shell_word(line, span_of(value));
}

static void add_selection_flags(struct session *session, const struct view *view,
                                struct buffer *line) {
    struct selection *selection = &session->selection;
    const struct answer *answer = session->answer;
    const bool by_call = view->selects_calls;
    const struct place zoom = view == &view_flame ? selection->zoom : (struct place){0};
    struct buffer path = {0};
    if (zoom.call != CALL_ROOT)
        selection_add_zoom_path(selection, answer, &path);
    add_flag(line, "zoom", buffer_text(&path));
    buffer_clear(&path);
    selection_add_path(selection, answer, by_call, &path);
    /* Left to itself the viewer selects the zoom, or else the first culprit. */
    const bool is_at_zoom =
        by_call ? selection->place.call == zoom.call : selection->row == ROW_ALL;
    if (!is_at_zoom || (zoom.call == CALL_ROOT && answer->culprits.count))
        add_flag(line, "select", buffer_text(&path));
    buffer_release(&path);
}

bool export_command_line(struct session *session, const char *argument, struct error *error) {
    (void)argument, (void)error;
    const struct display *display = &session->display;
    const struct view *view = display->view->has_no_tab ? session->earlier_view : display->view;
    struct buffer line = {0};
    buffer_add_text(&line,
                    session->shown->is_as_started ? session->options->command_line : "profview");
    if (!session->shown->is_as_started)
        shelf_item_add_inputs(session->shown, &line);
    question_add_flags(session_question(session), &line);
    add_flag(&line, "view", view == view_at_first(session->options) ? NULL : view->name);
    add_flag(&line, "search", session->search_pattern);
    add_flag(&line, "sort", view == &view_top ? table_order_names[display->order] : NULL);
    add_selection_flags(session, view, &line);
    add_flag(&line, "colour", display->colouring ? colouring_names[display->colouring] : NULL);
    buffer_printf(&line, "%s%s", display->opens_chains ? " --open-chains" : "",
                  display->hides_panes ? " --no-panes" : "");
    buffer_printf(
        &line, "%s%s%s%s", display->is_relative ? " --relative" : "",
        display->has_full_names ? " --full-names" : "", display->is_upward ? " --upward" : "",
        session->answer->comparison && display->layout == LAYOUT_OVERLAY ? " --overlay" : "");
    session_say(session, ROLE_TEXT, "Copied: %s", buffer_text(&line));
    free(session->wishes.clipboard);
    session->wishes.clipboard = buffer_detach(&line);
    return true;
}
