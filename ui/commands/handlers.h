/* The functions behind the table of commands. */
#pragma once

#include "ui/state/view.h"

typedef bool command_handler(struct session *session, const char *argument, struct error *error);

/* asking.c: those that change the question. */
/* Without an argument, a filter takes the selection, a switch flips and a choice moves on. */
bool ask_setting(struct session *session, const struct setting *setting, const char *argument,
                 struct error *error);
command_handler ask_group, ask_invert, ask_remove, ask_undo, ask_redo, ask_reset, ask_scale,
    ask_swap, ask_next_snapshot, ask_previous_snapshot;
/* Appends a pattern for just this row, on both sides of a comparison. False if it is no frame. */
bool pattern_of_row(const struct analysis *analysis, uint32_t row, struct buffer *pattern);

/* showing.c: those that change how it is shown. */
command_handler show_view, show_next_view, show_previous_view, show_help, show_search,
    show_search_selection, show_relative, show_full_names, show_upward, show_layout,
    show_next_culprit, show_colouring, show_chains, show_panes, show_theme, show_frozen;

/* opening.c: those that change the input. */
command_handler open_input, open_comparison, open_again, open_named, open_next, open_previous;
/* Trimmed, and with "~/" as in a shell. The caller frees it. */
char *typed_path(const char *argument);

/* pprof_words.c: those of pprof's own prompt. */
command_handler pprof_top, pprof_list, pprof_peek, pprof_disasm;
/* Our spelling of a line such as "top10" or "sample_index=1", for the caller to free. */
char *pprof_word_rewrite(const char *line);

/* exporting.c: those that take what is shown out of the viewer. */
command_handler export_save, export_overwrite, export_command_line;

/* controlling.c: those that work the viewer itself. */
command_handler control_prompt, control_redraw, control_suspend, control_quit;
