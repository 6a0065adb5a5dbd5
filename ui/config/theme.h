/* Views draw with roles; a theme says what each looks like. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "ui/screen/style.h"

/* clang-format off */
#define THEME_ROLES(X) \
    X(TEXT, "text") X(FAINT, "faint") X(TITLE, "title") X(ACCENT, "accent") \
    X(WARNING, "warning") X(ERROR, "error") X(HEADER, "header") X(TAB, "tab") \
    X(TAB_ACTIVE, "tab-active") X(FILTER, "filter") X(KEY, "key") X(SELECTED, "selected") \
    X(MATCH, "match") X(METER, "meter") X(HEAT, "heat") X(GREW, "grew") X(SHRANK, "shrank") \
    X(MENU, "menu") X(BAR, "bar") X(BAR_SELECTED, "bar-selected") X(BAR_MATCH, "bar-match") \
    X(BAR_QUIET, "bar-quiet") X(BAR_GROUP, "bar-group") X(BAR_KERNEL, "bar-kernel") \
    X(BAR_LIBRARY, "bar-library") X(BAR_JIT, "bar-jit") X(BAR_GPU, "bar-gpu") \
    X(BAR_THREAD, "bar-thread") X(BAR_BUILTIN, "bar-builtin") \
    X(BAR_DERIVATION, "bar-derivation") X(BAR_GREW, "bar-grew") X(BAR_SHRANK, "bar-shrank") \
    X(BAR_OWN, "bar-own") X(BAR_RUNTIME, "bar-runtime") X(BAR_MEMORY, "bar-memory") \
    X(BAR_HOT, "bar-hot") X(HOT_LINE, "hot-line") X(SYNTAX_KEYWORD, "syntax-keyword") \
    X(SYNTAX_STRING, "syntax-string") X(SYNTAX_NUMBER, "syntax-number") \
    X(SYNTAX_COMMENT, "syntax-comment") X(TYPE, "type")
/* clang-format on */

#define ROLE_CONSTANT(constant, name) ROLE_##constant,
enum role { THEME_ROLES(ROLE_CONSTANT) ROLE_COUNT };

enum { PALETTE_SIZE = 32 };

struct palette {
    uint32_t colours[PALETTE_SIZE];
    size_t count;
};

struct theme {
    struct style styles[ROLE_COUNT];
    struct palette bars;       /* backgrounds, one for each package */
    struct palette series;     /* for the parts of a chart */
    bool is_named[ROLE_COUNT]; /* by a line since theme_forget_names */
};

/* What follows "color" on a line: ROLE [COLOUR] [on COLOUR] [ATTRIBUTE]... */
bool theme_set_style(struct theme *theme, struct span words, struct error *error);
/* What follows "palette": bars|series [COLOUR]... */
bool theme_set_palette(struct theme *theme, struct span words, struct error *error);

/* Makes what is set so far the default, which gives way to what is derived. */
void theme_forget_names(struct theme *theme);
/* A role that no line has named takes after a related one that a line has. So a theme that is older
 * than a role keeps its character, and one without colour gains none. */
void theme_derive_roles(struct theme *theme);
