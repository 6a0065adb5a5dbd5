/* The line editor, with history and completion. Readline and libedit need the terminal to
 * themselves, so neither can draw into a canvas. A zeroed prompt is closed. */
#pragma once

#include "ui/commands/complete.h"
#include "ui/screen/canvas.h"

struct prompt {
    bool is_open;
    bool quotes_paste; /* the paste that opened it is a name to find, not a pattern */
    struct buffer line;
    size_t cursor; /* in bytes */
    size_t fixed;  /* this much of the start is shown as "/", and cannot be edited */
    string_vector history;
    size_t recalled; /* in `history`; its count while the line is the user's own */
    char *own_line;  /* what was typed before recalling */
    struct completions completions;
    size_t chosen; /* in `completions`; SIZE_MAX if none is */
};

enum prompt_outcome { PROMPT_UNCHANGED, PROMPT_CHANGED, PROMPT_ACCEPTED, PROMPT_CANCELLED };

void prompt_open(struct prompt *prompt, const struct session *session, const char *line);
/* Accepting or cancelling closes it; the line stays readable. */
enum prompt_outcome prompt_key(struct prompt *prompt, const struct session *session, uint32_t key);
/* Inserts the key of an EVENT_PASTE. A closed prompt opens as a search for the text. */
enum prompt_outcome prompt_paste(struct prompt *prompt, const struct session *session,
                                 uint32_t character);
void prompt_release(struct prompt *prompt);

void prompt_draw(const struct prompt *prompt, const struct session *session, struct area row);
/* Over the bottom of `area`. */
void prompt_draw_completions(const struct prompt *prompt, const struct session *session,
                             struct area area);
