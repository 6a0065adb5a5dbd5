/* What is used of ncursesw, loaded on first use. */
#pragma once

#include "base/system/dynamic_library.h"

#include <curses.h>

/* clang-format off */
#define LIBCURSES_SYMBOLS(X) \
    X(COLS) X(LINES) X(stdscr) X(curs_set) X(delscreen) X(endwin) X(getmouse) X(is_term_resized) \
    X(keypad) X(mouseinterval) X(mousemask) X(newterm) X(nodelay) X(noecho) X(nonl) X(raw) \
    X(reset_prog_mode) X(resize_term) X(set_escdelay) X(tigetflag) X(tigetnum) X(tigetstr) \
    X(tiparm) X(wget_wch) X(wrefresh)
/* clang-format on */

struct libcurses {
    LIBCURSES_SYMBOLS(DYNAMIC_MEMBER)
};

const struct libcurses *libcurses(void);
