#include "ui/widgets/type_columns.h"

#include "ui/widgets/cells.h"

enum { LEAST_WIDTH = 7, MOST_WIDTH = 22, GAP = 2, PARTS_OF_A_SOUND_RATIO = 200 };

int type_column_width(const struct analysis *analysis, struct further_column column) {
    const int title = columns_of(span_of(further_column_title(analysis, column)));
    const int subtitle = column.rule ? columns_of(span_of(column.rule->subtitle)) : 0;
    return GAP + MIN(MAX(MAX(title, subtitle), LEAST_WIDTH), MOST_WIDTH);
}

further_columns type_columns_choose(const struct analysis *analysis, int width) {
    const int most = MIN(MAX(width, 0) / (LEAST_WIDTH + GAP), MOST_TYPE_COLUMNS);
    further_columns columns = further_columns_choose(analysis, (size_t)most);
    for (size_t i = 0; i < columns.count; i++) {
        width -= type_column_width(analysis, columns.items[i]);
        if (width < 0)
            columns.count = i;
    }
    return columns;
}

void draw_type_headings(const struct session *session, const further_columns *columns,
                        const char *cost, struct area *upper, struct area *lower) {
    const struct analysis *analysis = session->answer->analysis;
    const struct style faint = session_style(session, ROLE_FAINT);
    for (size_t i = 0; i < columns->count; i++) {
        const struct further_column column = columns->items[i];
        const int width = type_column_width(analysis, column);
        area_take_left(upper, GAP);
        area_write_column(upper, width - GAP, faint, further_column_title(analysis, column));
        area_write_column(lower, width, faint, column.rule ? column.rule->subtitle : cost);
    }
}

static int64_t value_of(const further_columns *columns, const int64_t *values, int64_t own,
                        uint32_t type) {
    for (size_t i = 0; i < columns->count; i++)
        if (!columns->items[i].rule && columns->items[i].type == type)
            return values[i];
    return own;
}

/* Events that are sampled apart give a small function any ratio. */
static bool is_sound(const struct analysis *analysis, struct further_column column, int64_t under) {
    if (!column.rule || column.rule->form == RATIO_AMOUNT)
        return true;
    const struct sample_type *type =
        &analysis->filtered_runs.items[0].profile->types.items[column.under];
    return type->counted_by == NO_TYPE || under >= type->total / PARTS_OF_A_SOUND_RATIO;
}

void draw_type_cells(const struct pen *pen, const further_columns *columns, const int64_t *values,
                     int64_t own, struct area *row) {
    const struct analysis *analysis = pen->session->answer->analysis;
    for (size_t i = 0; i < columns->count; i++) {
        const struct further_column column = columns->items[i];
        const int64_t under = value_of(columns, values, own, column.under);
        const struct short_text text = further_column_format(
            analysis, column, value_of(columns, values, own, column.type), under);
        area_write_column(row, type_column_width(analysis, column),
                          pen_style(pen, *text.text && is_sound(analysis, column, under)
                                             ? ROLE_TEXT
                                             : ROLE_FAINT),
                          *text.text ? cell_of(NULL, text).text : "·");
    }
}
