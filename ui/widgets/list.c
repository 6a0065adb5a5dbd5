#include "ui/widgets/list.h"

enum { SCROLL_MARGIN = 2, WHEEL_LINES = 3 };

struct style pen_style(const struct pen *pen, enum role role) {
    return pen->is_selected ? (struct style){0} : session_style(pen->session, role);
}

void list_set_count(struct list *list, size_t count) {
    list->count = count;
    list->cursor = MIN(list->cursor, count ? count - 1 : 0);
}

void list_move_to(const struct list_ops *ops, struct session *session, void *state, size_t line) {
    struct list *list = state;
    if (!list->count)
        return;
    list->cursor = MIN(line, list->count - 1);
    if (ops->moved)
        ops->moved(session, state);
    else if (ops->row_at)
        selection_set_row(&session->selection, session->answer,
                          ops->row_at(session, state, list->cursor));
}

static bool line_matches(const struct list_ops *ops, struct session *session, const void *state,
                         size_t line) {
    const struct row_search *search = session_search(session);
    if (!search)
        return false;
    if (!ops->text_at)
        return ops->row_at && search->is_match[ops->row_at(session, state, line)];
    struct buffer text = {0};
    ops->text_at(session, state, line, &text);
    const bool matches = regex_matches(session->matches->regex, buffer_span(&text));
    buffer_release(&text);
    return matches;
}

static void scroll_to_cursor(const struct list_ops *ops, struct list *list) {
    const size_t height = (size_t)MAX(list->shown.height, 1);
    const size_t margin = MIN(SCROLL_MARGIN, (height - 1) / 2);
    if (list->must_centre)
        list->top = list->cursor - MIN(list->cursor, height / 2);
    if (ops->has_no_cursor)
        list->top = list->cursor;
    else if (list->cursor < list->top + margin)
        list->top = list->cursor - MIN(list->cursor, margin);
    else if (list->cursor + margin >= list->top + height)
        list->top = list->cursor + margin + 1 - height;
    list->top = MIN(list->top, list->count - MIN(list->count, height));
    if (ops->has_no_cursor)
        list->cursor = list->top;
    list->must_centre = false;
}

static void draw_scroll_bar(const struct session *session, const struct list *list,
                            struct area column) {
    const size_t height = (size_t)column.height;
    if (!list->count || list->count <= height)
        return;
    const size_t length = MAX(height * height / list->count, 1);
    const size_t start = (list->top * (height - MIN(length, height)) + (list->count - height) / 2) /
                         (list->count - height);
    area_repeat(area_part(column, 0, (int)start, 1, (int)length), "│",
                session_style(session, ROLE_FAINT));
}

void list_draw(const struct list_ops *ops, struct session *session, void *state, struct area area) {
    struct list *list = state;
    const struct area scroll_column = area_take_right(&area, 1);
    if (ops->draw_heading)
        ops->draw_heading(session, state, &area);
    list->shown = area;
    scroll_to_cursor(ops, list);
    for (size_t line = list->top; line < MIN(list->count, list->top + (size_t)area.height);
         line++) {
        const struct pen pen = {session, line == list->cursor && !ops->has_no_cursor,
                                line_matches(ops, session, state, line)};
        const struct area row = area_row(area, (int)(line - list->top));
        if (pen.is_selected)
            area_fill(row, session_style(session, ROLE_SELECTED));
        ops->draw_line(&pen, state, line, row);
    }
    draw_scroll_bar(session, list,
                    area_part(scroll_column, 0, area.y - scroll_column.y, 1, area.height));
}

static void go_to_match(const struct list_ops *ops, struct session *session, void *state,
                        bool forwards) {
    const struct list *list = state;
    for (size_t step = 1; step <= list->count; step++) {
        const size_t line = (list->cursor + (forwards ? step : list->count - step)) % list->count;
        if (line_matches(ops, session, state, line)) {
            list_move_to(ops, session, state, line);
            return;
        }
    }
    session_say(session, ROLE_WARNING, "No line here matches.");
}

bool list_act(const struct list_ops *ops, struct session *session, void *state,
              enum action action) {
    const struct list *list = state;
    const size_t step =
        action == ACTION_UP || action == ACTION_DOWN ? 1 : (size_t)MAX(list->shown.height - 1, 1);
    switch (action) {
    case ACTION_UP:
    case ACTION_PAGE_UP:
        list_move_to(ops, session, state, list->cursor - MIN(list->cursor, step));
        return true;
    case ACTION_DOWN:
    case ACTION_PAGE_DOWN:
        list_move_to(ops, session, state, list->cursor + step);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        list_move_to(ops, session, state, action == ACTION_FIRST ? 0 : SIZE_MAX);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        go_to_match(ops, session, state, action == ACTION_NEXT_MATCH);
        return true;
    default:
        return false;
    }
}

enum action list_point(const struct list_ops *ops, struct session *session, void *state,
                       const struct event *event) {
    const struct list *list = state;
    const int y = event->y - list->shown.y;
    if (event->kind == EVENT_WHEEL_UP)
        list_move_to(ops, session, state, list->cursor - MIN(list->cursor, WHEEL_LINES));
    if (event->kind == EVENT_WHEEL_DOWN)
        list_move_to(ops, session, state, list->cursor + WHEEL_LINES);
    if (event->kind != EVENT_PRESS || ops->has_no_cursor)
        return ACTION_NONE;
    if (y == -1 && ops->press_heading)
        return ops->press_heading(session, state, event->x - list->shown.x);
    if (y == -1 && ops->draw_heading)
        return ACTION_SORT;
    if (y < 0 || y >= list->shown.height || list->top + (size_t)y >= list->count)
        return ACTION_NONE;
    if (list->top + (size_t)y == list->cursor)
        return ACTION_ENTER;
    list_move_to(ops, session, state, list->top + (size_t)y);
    return ACTION_NONE;
}
