/* Each label key, with the cost of its values. */
#include "base/units.h"
#include "ui/widgets/cells.h"

enum { VALUES_AT_FIRST = 8 };

struct label_line {
    enum { LINE_KEY, LINE_VALUE, LINE_MORE, LINE_WITHOUT } kind;
    uint32_t key, value;
};

struct prepared_labels {
    const struct label_totals *totals;
};

struct labels_view {
    struct list list;
    const struct label_totals *totals;
    VECTOR(struct label_line) lines;
    struct intern_table keys;
    id_vector is_expanded; /* by id in `keys` */
    char *cursor_text;     /* finds the line again in another answer */
};

static const struct list_ops labels_list;

static uint32_t *expansion_of(struct labels_view *view, const struct key_totals *key) {
    return id_vector_slot(&view->is_expanded, intern(&view->keys, key->key.data, key->key.length));
}

static void labels_text_at(const struct session *session, const void *state, size_t index,
                           struct buffer *text) {
    (void)session;
    const struct labels_view *view = state;
    const struct label_line line = view->lines.items[index];
    const struct key_totals *key = &view->totals->keys.items[line.key];
    if (line.kind == LINE_MORE)
        return;
    buffer_add(text, key->key);
    if (line.kind == LINE_KEY)
        return;
    buffer_add_byte(text, '=');
    if (line.kind == LINE_VALUE)
        label_total_add_text(key, &key_totals_shown(key)->items[line.value], text);
    else
        buffer_add_text(text, "(none)");
}

static void list_lines(struct labels_view *view) {
    view->lines.count = 0;
    for (uint32_t i = 0; i < view->totals->keys.count; i++) {
        const struct key_totals *key = &view->totals->keys.items[i];
        const size_t count = key_totals_shown(key)->count;
        const size_t shown =
            *expansion_of(view, key) || key->ranges.count || count <= VALUES_AT_FIRST + 1
                ? count
                : VALUES_AT_FIRST;
        VECTOR_PUSH(view->lines, (struct label_line){LINE_KEY, i, 0});
        for (uint32_t value = 0; value < shown; value++)
            VECTOR_PUSH(view->lines, (struct label_line){LINE_VALUE, i, value});
        if (shown < count)
            VECTOR_PUSH(view->lines, (struct label_line){LINE_MORE, i, (uint32_t)shown});
        if (key->without[SIDE_BASE] || key->without[SIDE_NEW])
            VECTOR_PUSH(view->lines, (struct label_line){LINE_WITHOUT, i, 0});
    }
    list_set_count(&view->list, view->lines.count);
}

static void prepare_labels(const struct view_input *input, void *prepared) {
    ((struct prepared_labels *)prepared)->totals = memo_labels(input->memo);
}

static bool show_labels(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    struct labels_view *view = state;
    struct buffer text = {0};
    view->totals = ((const struct prepared_labels *)prepared)->totals;
    list_lines(view);
    for (size_t i = 0; view->cursor_text && i < view->lines.count; i++) {
        buffer_clear(&text);
        labels_text_at(session, view, i, &text);
        if (text.length && span_is(buffer_span(&text), view->cursor_text)) {
            view->list.cursor = i;
            break;
        }
    }
    buffer_release(&text);
    /* A line that a filter hides is gone back to when the filter is undone. */
    char *wanted = view->cursor_text;
    view->cursor_text = NULL;
    list_move_to(&labels_list, session, view, view->list.cursor);
    if (wanted)
        string_replace(&view->cursor_text, wanted);
    free(wanted);
    return true;
}

static void labels_moved(struct session *session, void *state) {
    struct labels_view *view = state;
    const struct label_line line = view->lines.items[view->list.cursor];
    const struct key_totals *key = &view->totals->keys.items[line.key];
    struct buffer text = {0};
    if (line.kind == LINE_VALUE)
        label_total_add_filter(key, &key_totals_shown(key)->items[line.value], &text);
    if (line.kind == LINE_WITHOUT)
        buffer_printf(&text, "%.*s=.*", (int)key->key.length, key->key.data);
    selection_set_label(&session->selection, key->key, text.length ? buffer_text(&text) : NULL,
                        line.kind == LINE_WITHOUT);
    buffer_clear(&text);
    labels_text_at(session, view, view->list.cursor, &text);
    free(view->cursor_text);
    view->cursor_text = buffer_detach(&text);
}

static const int64_t *total_at(const struct labels_view *view, struct label_line line) {
    const struct key_totals *key = &view->totals->keys.items[line.key];
    return line.kind == LINE_VALUE     ? key_totals_shown(key)->items[line.value].total
           : line.kind == LINE_WITHOUT ? key->without
                                       : key->covered;
}

static void draw_labels_heading(struct session *session, void *state, struct area *area) {
    struct area row = area_take_top(area, 1);
    if (!((struct labels_view *)state)->lines.count) {
        area_printf(&row, session_style(session, ROLE_FAINT), " No sample here has labels.");
        return;
    }
    draw_cost_heading(session, &row, "total", false);
    skip_meter(session, &row);
    area_printf(&row, session_style(session, ROLE_FAINT), "label");
}

static void draw_labels_line(const struct pen *pen, void *state, size_t index, struct area row) {
    const struct labels_view *view = state;
    const struct label_line line = view->lines.items[index];
    const struct key_totals *key = &view->totals->keys.items[line.key];
    const enum role name_role = pen->is_match             ? ROLE_MATCH
                                : line.kind == LINE_KEY   ? ROLE_KEY
                                : line.kind == LINE_VALUE ? ROLE_TEXT
                                                          : ROLE_FAINT;
    struct buffer text = {0};
    if (line.kind == LINE_MORE)
        area_take_left(&row, cost_width(pen->session));
    else
        draw_cost(pen, &row, ROW_ALL, total_at(view, line));
    if (line.kind == LINE_MORE || line.kind == LINE_KEY)
        skip_meter(pen->session, &row);
    else
        draw_meter(pen, &row, total_at(view, line),
                   pen->session->answer->analysis->kept[SIDE_BASE]);
    area_take_left(&row, line.kind == LINE_KEY ? 0 : 2);
    if (line.kind == LINE_KEY)
        buffer_add(&text, key->key);
    else if (line.kind == LINE_VALUE)
        label_total_add_text(key, &key_totals_shown(key)->items[line.value], &text);
    else if (line.kind == LINE_MORE)
        buffer_printf(&text, "… %s more",
                      quantity_format((double)(key->values.count - line.value), "").text);
    else
        buffer_add_text(&text, "(without this label)");
    area_write(&row, pen_style(pen, name_role), buffer_span(&text));
    if (line.kind == LINE_KEY)
        area_printf(&row, pen_style(pen, ROLE_FAINT), "  %s value%s",
                    quantity_format((double)key->values.count, "").text,
                    key->values.count == 1 ? "" : "s");
    buffer_release(&text);
}

static bool act_labels(struct session *session, void *state, enum action action) {
    struct labels_view *view = state;
    if (!view->lines.count || (action != ACTION_ENTER && action != ACTION_TOGGLE))
        return false;
    const struct label_line line = view->lines.items[view->list.cursor];
    if (action == ACTION_ENTER && session_filter_label(session, true))
        return true;
    uint32_t *is_expanded = expansion_of(view, &view->totals->keys.items[line.key]);
    *is_expanded = !*is_expanded;
    size_t cursor = view->list.cursor;
    while (!*is_expanded && view->lines.items[cursor].kind != LINE_KEY)
        cursor--;
    list_lines(view);
    list_move_to(&labels_list, session, view, cursor);
    return true;
}

static void describe_labels(struct session *session, void *state, struct detail *detail) {
    const struct labels_view *view = state;
    if (!view->lines.count)
        return;
    const struct label_line line = view->lines.items[view->list.cursor];
    labels_text_at(session, view, view->list.cursor, &detail->name);
    if (line.kind == LINE_MORE)
        buffer_printf(&detail->numbers, "%s lists every value", session_key(session, "enter").text);
    else
        describe_cost(session, line.kind == LINE_KEY ? "covers" : "total", ROW_ALL,
                      total_at(view, line), &detail->numbers);
}

static void release_labels(void *state) {
    struct labels_view *view = state;
    VECTOR_RELEASE(view->lines);
    VECTOR_RELEASE(view->is_expanded);
    intern_release(&view->keys);
    free(view->cursor_text);
}

static const struct list_ops labels_list = {.draw_heading = draw_labels_heading,
                                            .draw_line = draw_labels_line,
                                            .text_at = labels_text_at,
                                            .moved = labels_moved};

const struct view view_labels = {
    .name = "labels",
    .title = "Labels",
    .key = '5',
    .hints = {{"enter", "filter"},
              {"ignore", "exclude"},
              {"group", "group by"},
              {"mark", "compare"},
              {"undo", "undo"},
              {"search", "search"},
              {"toggle", "all values"}},
    .state_size = sizeof(struct labels_view),
    .prepared_size = sizeof(struct prepared_labels),
    .prepare = prepare_labels,
    .show = show_labels,
    .release = release_labels,
    .act = act_labels,
    .describe = describe_labels,
    .list = &labels_list,
};
