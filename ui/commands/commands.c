#include "ui/commands/commands.h"

#include "ui/commands/handlers.h"
#include "ui/state/switching.h"

const struct command commands[] = {
    {"up", NULL, "Move up", "Move", .action = ACTION_UP},
    {"down", NULL, "Move down", .action = ACTION_DOWN},
    {"left", NULL, "Move left; in a tree, collapse", .action = ACTION_LEFT},
    {"right", NULL, "Move right; in a tree, expand", .action = ACTION_RIGHT},
    {"page-up", NULL, "Move up a screen", .action = ACTION_PAGE_UP},
    {"page-down", NULL, "Move down a screen", .action = ACTION_PAGE_DOWN},
    {"first", NULL, "Go to the start", .action = ACTION_FIRST},
    {"last", NULL, "Go to the end", .action = ACTION_LAST},
    {"enter", NULL, "Zoom in, or open the selection", .action = ACTION_ENTER},
    {"back", NULL, "Go back one step: a zoom, a search, then a filter", .action = ACTION_BACK},
    {"toggle", NULL,
     "Expand or collapse; in Timeline, start a range; in Chart, keep the call's time",
     .action = ACTION_TOGGLE},
    {"hottest", NULL, "Follow the hottest path; in source, go to the hottest line",
     .action = ACTION_HOTTEST},
    {"next-branch", NULL, "Go down to where the calls next branch", .action = ACTION_NEXT_BRANCH},
    {"next-pane", NULL, "Move the keys to the next pane", .action = ACTION_NEXT_PANE},

    {"view", "NAME", "Open a view", "Views and inputs", .run = show_view, .needs_no_view = true},
    {"next-view", NULL, "Open the next view", .run = show_next_view, .needs_no_view = true},
    {"previous-view", NULL, "Open the previous view", .run = show_previous_view,
     .needs_no_view = true},
    {"help", NULL, "Show or leave the help", .run = show_help, .needs_no_view = true},
    {"open", "INPUT", "Open a file, a folder or a URL", .run = open_input, .needs_no_view = true,
     .suits_loading = true},
    {"compare", "INPUT", "Compare this input, as the base, with another", .run = open_comparison,
     .needs_no_view = true},
    {"fetch-again", NULL, "Fetch or read this input again, and compare with the time before",
     .run = open_again, .needs_no_view = true, .suits_loading = true},
    {"input", "NAME", "Go to an earlier input, or to another of a service's profiles",
     .run = open_named, .needs_no_view = true, .suits_loading = true},
    {"next-input", NULL, "Go to the next input", .run = open_next, .needs_no_view = true,
     .suits_loading = true},
    {"previous-input", NULL, "Go to the previous input", .run = open_previous,
     .needs_no_view = true, .suits_loading = true},

    {"search", "REGEX", "Mark matching frames and give their share", "Search", .run = show_search,
     .needs_no_view = true},
    {"next-match", NULL, "Go to the next match", .action = ACTION_NEXT_MATCH},
    {"previous-match", NULL, "Go to the previous match", .action = ACTION_PREVIOUS_MATCH},
    {"search-selection", NULL, "Search for the selected function", .run = show_search_selection},

    {"", .section = "Filter and group (without an argument: the selection, or the next choice)"},
    {"group", NULL, "Group by the selected label, or choose one", .run = ask_group},
    {"invert", NULL, "Start from the leaves and go to their callers", .run = ask_invert},
    {"remove", "N", "Remove one filter", .run = ask_remove},
    {"undo", NULL, "Take back the last change to the question", .run = ask_undo},
    {"redo", NULL, "Make it again", .run = ask_redo},
    {"reset", NULL, "Drop all filters, grouping, zoom and search", .run = ask_reset},

    {"relative", NULL, "Give percentages of all, or of what the filters keep", "Show",
     .run = show_relative},
    {"full-names", NULL, "Show full or short names", .run = show_full_names},
    {"sort", NULL, "Sort the table by the next column", .action = ACTION_SORT},
    {"upward", NULL, "Draw the flame graph upward or as an icicle", .run = show_upward},
    {"colour", "BY", "Colour by origin, package or self cost", .run = show_colouring},
    {"chains", NULL, "Open or close all straight chains of calls", .run = show_chains},
    {"panes", NULL, "Hide or show the panes", .run = show_panes},
    {"theme", "NAME", "Change the theme", .run = show_theme},

    {"mark", NULL, "Take the selected label or range of time as one side", "Compare",
     .action = ACTION_MARK},
    {"compare-rest", NULL, "Compare the range of time with the rest",
     .action = ACTION_COMPARE_REST},
    {"layout", NULL, "Side by side, overlay or table", .run = show_layout},
    {"scale", "SCALE", "Compare absolute values, rates or shares", .run = ask_scale},
    {"swap", NULL, "Swap the sides", .run = ask_swap},
    {"next-culprit", NULL, "Go to the next culprit, or hot spot", .run = show_next_culprit},

    {"next-snapshot", NULL, "Show the next snapshot of a series", "Time", .run = ask_next_snapshot},
    {"previous-snapshot", NULL, "Show the previous snapshot", .run = ask_previous_snapshot},
    {"zoom-in", NULL, "Show less time, in more detail", .action = ACTION_ZOOM_IN},
    {"zoom-out", NULL, "Show more time", .action = ACTION_ZOOM_OUT},
    {"pan-left", NULL, "Show earlier time", .action = ACTION_PAN_LEFT},
    {"pan-right", NULL, "Show later time", .action = ACTION_PAN_RIGHT},
    {"next-call", NULL, "Go to the next call of the selected function", .action = ACTION_NEXT_CALL},
    {"previous-call", NULL, "Go to its previous call", .action = ACTION_PREVIOUS_CALL},
    {"longest-call", NULL, "Go to its longest call", .action = ACTION_LONGEST_CALL},
    {"next-thread", NULL, "Go to the next thread", .action = ACTION_NEXT_THREAD},
    {"previous-thread", NULL, "Go to the previous thread", .action = ACTION_PREVIOUS_THREAD},
    {"stack", NULL, "Stack the timeline by function, origin or a label", .action = ACTION_STACK},
    {"freeze", NULL, "Hold the screen still while data arrives, or go on", .run = show_frozen},

    {"top", "[-cum] REGEX", "Open Top, by self or by total, focused on the pattern if there is one",
     "As in pprof", .run = pprof_top},
    {"list", "REGEX", "Open Source on the costliest function that matches", .run = pprof_list},
    {"peek", "REGEX", "Open Callers on it", .run = pprof_peek},
    {"disasm", "REGEX", "Open its instructions", .run = pprof_disasm},

    {"save", "FILE", "Save the view as .pprof, .folded, .json, .svg or .dot", "Take away",
     .run = export_save},
    {"save!", "FILE", "Save it over a file that exists", .run = export_overwrite},
    {"copy", NULL, "Show and copy the command line for this view", .run = export_command_line},
    {"edit", NULL, "Open $EDITOR at the selected line", .action = ACTION_EDIT},
    {"prompt", "TEXT", "Type a command", .run = control_prompt, .needs_no_view = true,
     .suits_loading = true},
    {"redraw", NULL, "Paint the screen afresh", .run = control_redraw, .needs_no_profile = true},
    {"suspend", NULL, "Go to the shell; fg comes back", .run = control_suspend,
     .needs_no_profile = true},
    {"quit", NULL, "Quit", .run = control_quit, .needs_no_profile = true},
    {0},
};

void commands_visit(void (*visit)(void *context, const struct command *command), void *context) {
    for (const struct command *command = commands; command->name; command++) {
        if (*command->name)
            visit(context, command);
        for (const struct setting *setting = query_settings; !*command->name && setting->name;
             setting++)
            visit(context, &(struct command){setting->name, setting->argument, setting->help,
                                             .section = setting == query_settings ? command->section
                                                                                  : NULL});
    }
}

static const struct command *find_command(struct span name) {
    if (span_is(name, "q") || span_is(name, "q!"))
        name = SPAN("quit");
    if (span_is(name, "w"))
        name = SPAN("save");
    for (const struct command *command = commands; command->name; command++)
        if (*command->name && span_is(name, command->name))
            return command;
    return NULL;
}

static bool command_exists(struct span name) {
    return find_command(name) || query_find_setting(name);
}

void commands_configure(struct config *config) {
    config->is_command = command_exists;
    config_load_defaults(config);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        char *line = string_format("view %s", all_views[i]->name);
        if (all_views[i]->key)
            config_bind(config, all_views[i]->key, span_of(line));
        free(line);
    }
}

/* Returns the argument. */
static const char *split_line(const char *line, struct span *name) {
    struct span rest = span_of(line);
    *name = span_take_word(&rest);
    return rest.data + strspn(rest.data, " ");
}

bool commands_need_view(const char *line) {
    struct span name;
    split_line(line, &name);
    const struct command *command = find_command(name);
    return !command || !(command->needs_no_profile || command->needs_no_view);
}

static bool is_for_hidden_input(const struct session *session, const struct command *command,
                                const struct setting *setting) {
    return switching_is_waiting(session) &&
           (setting ||
            (command && command->run && !command->needs_no_profile && !command->suits_loading));
}

static enum action run_line(struct session *session, const char *line) {
    struct span name;
    const char *argument = split_line(line, &name);
    const struct command *command = find_command(name);
    const struct setting *setting = query_find_setting(name);
    struct error error;
    bool ok = true;
    if (!name.length ||
        (!session->answer && !(command && (command->needs_no_profile || command->action))))
        return ACTION_NONE;
    if (is_for_hidden_input(session, command, setting))
        ok = error_set(&error, "this input is still loading");
    else if (setting)
        ok = ask_setting(session, setting, argument, &error);
    else if (!command)
        ok = error_set(&error, "no command \"%.*s\"; %s lists them", SPAN_QUOTE(name),
                       session_key(session, "help").text);
    else if (*argument && !command->argument)
        ok = error_set(&error, "%s takes no argument", command->name);
    else if (command->run)
        ok = command->run(session, argument, &error);
    if (!ok)
        session_say(session, ROLE_ERROR, "%s", error.text);
    session_preview(session, NULL);
    return ok && command ? command->action : ACTION_NONE;
}

enum action commands_run(struct session *session, const char *line) {
    struct span name;
    split_line(line, &name);
    if (command_exists(name))
        return run_line(session, line);
    char *rewritten = pprof_word_rewrite(line);
    const enum action action = run_line(session, rewritten);
    free(rewritten);
    return action;
}

void commands_preview(struct session *session, const char *line) {
    struct span name;
    const char *argument = split_line(line, &name);
    const struct setting *setting = query_find_setting(name);
    struct error error;
    bool ok = true;
    if (span_is(name, "search")) {
        ok = session_set_search(session, argument, &error);
    } else if (setting && *argument && !span_ends_with(span_of(argument), "=")) {
        struct question question = question_copy(session_question(session));
        ok = query_set(&question.query, setting, argument, &error);
        if (ok)
            session_preview(session, &question);
        else
            question_release(&question);
    } else {
        session_preview(session, NULL);
    }
    if (!ok)
        session_say(session, ROLE_ERROR, "%s", error.text);
}
