#include "ui/widgets/timeline/growth_table.h"

#include "query/time/sparkline.h"
#include "ui/widgets/cells.h"

enum { SPARKLINE_WIDTH = 20 };

static const struct growth *growth_at(const struct growth_table *table, size_t line) {
    return &plots_last(table->plots)->growths->ranked.items[line];
}

const struct row *growth_table_row(const struct growth_table *table, size_t line) {
    return growth_at(table, line)->row;
}

void growth_table_list(struct growth_table *table, struct session *session,
                       const struct plots *plots) {
    const struct growths *growths = plots_last(plots)->growths;
    table->plots = plots;
    list_set_count(&table->list, growths ? growths->ranked.count : 0);
    for (size_t i = 0; table->name && i < table->list.count; i++)
        if (span_is(growth_table_row(table, i)->name, table->name))
            table->list.cursor = i;
    if (table->name || session->selection.row == ROW_ALL)
        list_move_to(&growth_list, session, table, table->list.cursor);
}

static void draw_growth_heading(struct session *session, void *state, struct area *area) {
    const struct growth_table *table = state;
    struct area row = area_take_top(area, 1);
    const size_t columns = plots_last(table->plots)->whole->count;
    const bool has_sides = table->plots->count == SIDE_COUNT;
    if (has_sides)
        area_write_column(&row, 14, session_style(session, ROLE_FAINT), "growth before");
    area_write_column(&row, 9, session_style(session, ROLE_TITLE),
                      has_sides ? "▾after" : "▾growth");
    area_printf(&row, session_style(session, ROLE_FAINT), "%7s%9s  %-*s  function or label",
                "steady", "latest", (int)MIN(columns, SPARKLINE_WIDTH), columns > 4 ? "trend" : "");
}

static void draw_rise(const struct pen *pen, const struct analysis *analysis,
                      const struct growth *growth, int width, struct area *row) {
    char *text = string_format("%s%s", growth->rise > 0 ? "+" : "",
                               analysis_format(analysis, growth->rise).text);
    area_write_column(
        row, width,
        pen_style(pen, growth->rise > 0 && growth->steadiness >= 0.5 ? ROLE_GREW : ROLE_FAINT),
        text);
    free(text);
}

static void draw_growth_line(const struct pen *pen, void *state, size_t line, struct area row) {
    const struct growth_table *table = state;
    const struct analysis *analysis = plots_last(table->plots)->whole->analysis;
    const size_t columns = plots_last(table->plots)->whole->count;
    const struct growth *growth = growth_at(table, line);
    struct buffer text = {0};
    if (table->plots->count == SIDE_COUNT)
        draw_rise(pen, analysis, &table->plots->of_runs[SIDE_BASE].growths->ranked.items[line], 14,
                  &row);
    draw_rise(pen, analysis, growth, 9, &row);
    area_printf(&row, pen_style(pen, ROLE_FAINT), "%6.0f%%", growth->steadiness * 100);
    area_write_column(&row, 9, pen_style(pen, ROLE_TEXT),
                      analysis_format(analysis, (double)growth->points[columns - 1]).text);
    sparkline_add(&text, growth->points, columns, SPARKLINE_WIDTH);
    area_printf(&row, pen_style(pen, growth->steadiness >= 0.5 ? ROLE_METER : ROLE_FAINT), "  %s  ",
                buffer_text(&text));
    buffer_clear(&text);
    add_display_name(pen->session, growth_table_row(table, line), &text);
    area_write(&row,
               pen_style(pen, pen->is_match                                      ? ROLE_MATCH
                              : growth_table_row(table, line)->role == ROW_GROUP ? ROLE_ACCENT
                                                                                 : ROLE_TEXT),
               buffer_span(&text));
    if (growth->through) {
        buffer_clear(&text);
        add_display_name(pen->session, growth->through, &text);
        area_write(&row, pen_style(pen, ROLE_FAINT), SPAN("  through "));
        area_write(&row, pen_style(pen, ROLE_FAINT), buffer_span(&text));
    }
    buffer_release(&text);
}

static void growth_text_at(const struct session *session, const void *state, size_t line,
                           struct buffer *text) {
    (void)session;
    buffer_add(text, growth_table_row(state, line)->name);
}

static void growth_moved(struct session *session, void *state) {
    struct growth_table *table = state;
    const struct row *row = growth_table_row(table, table->list.cursor);
    const uint32_t shown = rows_find(&session->answer->analysis->rows, row->role, row->name);
    selection_set_row(&session->selection, session->answer, shown == INTERN_NONE ? ROW_ALL : shown);
    if (row->role == ROW_GROUP)
        selection_set_group(&session->selection, row);
    string_replace(&table->name, row->name.data);
}

const struct list_ops growth_list = {.draw_heading = draw_growth_heading,
                                     .draw_line = draw_growth_line,
                                     .text_at = growth_text_at,
                                     .moved = growth_moved};
