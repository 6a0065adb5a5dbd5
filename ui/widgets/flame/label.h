/* The names on one bar of a flame graph: each is readable, or is left out. */
#pragma once

#include "ui/state/view.h"
#include "ui/widgets/flame/chains.h"

enum { MOST_LABEL_NAMES = 12 };

struct bar_label {
    struct label_name {
        uint32_t call;
        char *text;
    } names[MOST_LABEL_NAMES]; /* from caller to callee */
    size_t count;
    bool hides_before, hides_after; /* further calls of the chain, which a mark stands for */
    int width;
};

/* For the caller to free; NULL if it would not be readable. */
char *bar_fitted_name(const struct session *session, const struct call *call, int room);

/* Of a chain, as many names around `focus` as fit, while `spared` columns stay free. */
struct bar_label bar_label_new(const struct session *session, const struct calltree *tree,
                               struct chain calls, uint32_t focus, int room, int spared);
void bar_label_release(struct bar_label *label);

/* Takes the columns used off the area. The names that are not the focus get the second style. */
void bar_label_draw(const struct bar_label *label, const struct calltree *tree, uint32_t focus,
                    const struct style styles[2], struct area *area);
/* The call whose name is at a column of the label, or NO_CALL. */
uint32_t bar_label_call_at(const struct bar_label *label, int x);
