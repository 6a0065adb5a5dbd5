/* How one bar of a flame graph looks. */
#pragma once

#include "ui/widgets/flame/colours.h"
#include "ui/widgets/flame/layout.h"

/* Both sides at once. */
#define SIDE_BOTH SIDE_COUNT

struct bar_look {
    const struct session *session;
    const struct calltree *tree;
    const package_shares *packages;
    const struct bar *bar;
    size_t lane;
    enum side side;    /* whose value it is to show */
    uint32_t selected; /* the call, which it is or holds; NO_CALL if it has not the selection */
    const char *more;  /* a mark for callees that are off the screen, or NULL */
};

/* `row` is that of the whole lane. */
void flame_bar_draw(const struct bar_look *look, struct area row);
/* The call that a click on a column of the lane means. */
uint32_t flame_bar_call_at(const struct bar_look *look, int x);
