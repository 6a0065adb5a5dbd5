/* What a line at the prompt could become. */
#pragma once

#include "ui/state/session.h"

struct completion {
    char *line; /* the whole line, completed */
    char *label;
    const char *help; /* may be NULL */
};

struct completions {
    VECTOR(struct completion) all;
    bool is_menu; /* a few fixed choices, worth showing before they are asked for */
};

/* Unless they are asked for, there are none but those of a menu. */
struct completions completions_new(const struct session *session, const char *line, bool is_asked);
void completions_release(struct completions *completions);
