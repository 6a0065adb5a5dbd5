#include "ui/widgets/panes/pane.h"

enum { LEAST_GRAPH_ROWS = 8, MOST_CLAIMED_ROWS = 16, LEAST_WIDTH = 40, HEIGHT_FOR_RULE = 9 };

void pane_draw_title(const struct session *session, struct area row, bool has_focus,
                     const char *title, const char *remark) {
    const struct style faint = session_style(session, ROLE_FAINT);
    area_write(&row, faint, SPAN("─"));
    area_printf(&row, session_style(session, has_focus ? ROLE_TAB_ACTIVE : ROLE_TITLE), " %s ",
                title);
    if (*remark && columns_of(span_of(remark)) + 2 <= row.width)
        area_printf(&row, faint, "%s%s ", has_focus ? " " : "", remark);
    area_repeat(row, "─", faint);
}

struct area pane_take_rows(const struct session *session, struct area *area, int wanted) {
    return pane_take_rows_at_least(
        session, area, wanted, MAX(MIN(area->height * 2 / 5, MOST_CLAIMED_ROWS), LEAST_PANE_ROWS));
}

struct area pane_take_rows_at_least(const struct session *session, struct area *area, int wanted,
                                    int claimed) {
    const bool fits = !session->display.hides_panes && area->width >= LEAST_WIDTH &&
                      area->height >= LEAST_GRAPH_ROWS + LEAST_PANE_ROWS;
    struct area panes = area_take_bottom(area, fits ? MAX(area->height - wanted - 1, claimed) : 0);
    if (panes.height >= HEIGHT_FOR_RULE)
        area_repeat(area_take_bottom(&panes, 1), "─", session_style(session, ROLE_FAINT));
    return panes;
}

bool pane_step(enum action action, size_t count, int shown, size_t *line) {
    const size_t page = (size_t)MAX(shown - 1, 1);
    const size_t last = count - (count > 0);
    if (action == ACTION_UP || action == ACTION_PAGE_UP)
        *line -= MIN(*line, action == ACTION_UP ? 1 : page);
    else if (action == ACTION_DOWN || action == ACTION_PAGE_DOWN)
        *line = MIN(*line + (action == ACTION_DOWN ? 1 : page), last);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        *line = action == ACTION_FIRST ? 0 : last;
    else
        return false;
    return true;
}
