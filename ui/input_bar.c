#include "ui/input_bar.h"

#include "base/timestamp.h"

#include <inttypes.h>

static char *label_of(const struct shelf_item *item, bool is_wanted) {
    const int64_t left_ns =
        item->is_live ? feed_monitor(item->feed)->answer_due_ns - monotonic_ns() : 0;
    const char *mark = is_wanted ? "▸" : " ";
    if (left_ns > 0)
        return string_format("%s%s %" PRId64 "s ", mark, item->name,
                             left_ns / NANOSECONDS_PER_SECOND + 1);
    return string_format("%s%s%s ", mark, item->name,
                         shelf_item_has_failed(item)                 ? " !"
                         : item->is_live && !item->loaded.runs.count ? "…"
                                                                     : "");
}

static struct style style_of(const struct session *session, const struct shelf_item *item) {
    if (item == session->wanted)
        return session_style(session, ROLE_TAB_ACTIVE);
    return session_style(session, shelf_item_has_failed(item) ? ROLE_WARNING
                                  : item->loaded.runs.count   ? ROLE_TEXT
                                  : item->is_live             ? ROLE_ACCENT
                                                              : ROLE_FAINT);
}

/* The first to draw, so that the wanted one is in sight. */
static size_t find_first(const struct session *session, int width) {
    struct shelf_item *const *items = session->shelf.items.items;
    size_t first = 0;
    while (items[first] != session->wanted)
        first++;
    for (size_t at = first + 1; at--;) {
        char *label = label_of(items[at], false);
        width -= items[at]->is_listed ? columns_of(span_of(label)) : 0;
        free(label);
        first = width >= 0 ? at : first;
    }
    return first;
}

static void draw_hint(const struct session *session, struct area *row, const char *keys,
                      const char *label) {
    const int width = columns_of(span_of(keys)) + columns_of(span_of(label)) + 3;
    struct area hint = area_take_right(row, width <= row->width ? width : 0);
    area_printf(&hint, session_style(session, ROLE_KEY), " %s", keys);
    area_printf(&hint, session_style(session, ROLE_FAINT), " %s", label);
}

static void draw_keys(const struct session *session, struct area *row) {
    char *keys = string_format("%s %s", session_key(session, "previous-input").text,
                               session_key(session, "next-input").text);
    draw_hint(session, row, keys, "input");
    draw_hint(session, row, session_key(session, "fetch-again").text, "refetch");
    free(keys);
}

void input_bar_draw(struct session *session, struct area *area, button_vector *buttons) {
    const struct shelf *shelf = &session->shelf;
    size_t listed = 0;
    for (size_t i = 0; i < shelf->items.count; i++)
        listed += shelf->items.items[i]->is_listed;
    if (listed < 2)
        return;
    struct area row = area_take_top(area, 1);
    const size_t first = find_first(session, row.width);
    for (size_t i = 0, number = 0; i < shelf->items.count; i++) {
        const struct shelf_item *item = shelf->items.items[i];
        number += item->is_listed;
        if (!item->is_listed || i < first)
            continue;
        const struct area start = row;
        char *label = label_of(item, item == session->wanted);
        area_write(&row, style_of(session, item), span_of(label));
        buttons_add(buttons, start, row, "input",
                    decimal_format((struct decimal){(int64_t)number, 0}).text);
        free(label);
    }
    draw_keys(session, &row);
}
