/* The table of functions: self and total, or their changes; under each group if grouped. */
#include "ui/widgets/cells.h"
#include "ui/widgets/culprits.h"
#include "ui/widgets/origins.h"
#include "ui/widgets/top_lines.h"
#include "ui/widgets/type_columns.h"

#include <math.h>

enum { NAME_WIDTH = 34, LEAST_NAME_WIDTH = 24, SHORT_BAR = 8, LONG_BAR = 24, BAR_MARGINS = 3 };

#define THICK "▆"
#define THIN "▂"
#define BAR_KEY THICK " self " THIN " total"

static const char *const cost_titles[] = {[COST_SELF] = "self", [COST_TOTAL] = "total"};

struct top {
    struct list list;
    const struct top_lines *shown;
    string_vector toggled; /* a group's name for each time */
    bool seeks_line;       /* when next shown, rather than the selection */
    size_t sought_line;
    int cost_widths[COST_COUNT], bar_width; /* as last drawn; 0 for what has no room */
};

static const struct list_ops top_list;

static void plan_top(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    const struct top *top = state;
    struct top_lines *table = prepared;
    table->ordering = session->display.order;
    for (size_t i = 0; i < top->toggled.count; i++) {
        const char *name = top->toggled.items[i];
        ++*id_vector_slot(&table->toggles, intern(&table->toggled, name, strlen(name)));
    }
}

static void prepare_top(const struct view_input *input, void *prepared) {
    struct top_lines *lines = prepared;
    lines->columns = type_columns_choose(input->answer->analysis,
                                         input->width - 1 - COST_COUNT * PLAIN_COST_WIDTH -
                                             SHORT_BAR - BAR_MARGINS - NAME_WIDTH);
    top_lines_fill(lines, input);
}

static void release_prepared_top(void *prepared) {
    top_lines_release(prepared);
}

static const struct top_line *line_at(const struct top *top, size_t index) {
    return &top->shown->all.items[index];
}

static const struct top_ordering *ordering_of(const struct top *top) {
    return &top_orderings[top->shown->ordering];
}

static bool is_heading(const struct top_line *line) {
    return !line->costs && !line->change;
}

static const int64_t *cost_of(const struct top_line *line, enum cost cost) {
    return line->change        ? line->change->costs[cost].raw
           : cost == COST_SELF ? line->costs->self
                               : line->costs->total;
}

static uint32_t top_row_at(const struct session *session, const void *state, size_t index) {
    const struct top_line *line = line_at(state, index);
    if (!is_heading(line))
        return line->change ? line->change->row : line->costs->row;
    const struct group_rows group = analysis_group(session->answer->analysis, line->group->group);
    return group.rows[group.count - 1];
}

static void follow_selection(struct session *session, struct top *top, bool is_entering) {
    const size_t count = top->list.count;
    size_t line = 0;
    while (line < count && top_row_at(session, top, line) != session->selection.row)
        line++;
    if (line < count && top_row_at(session, top, top->list.cursor) != session->selection.row)
        top->list.cursor = line;
    top->list.must_centre = is_entering;
    if (!session->preview)
        list_move_to(&top_list, session, top, top->list.cursor);
}

static bool show_top(struct session *session, void *state, void *prepared, bool is_entering) {
    struct top *top = state;
    top->shown = prepared;
    list_set_count(&top->list, top->shown->all.count);
    if (top->seeks_line && !is_entering)
        list_move_to(&top_list, session, top, top->sought_line);
    else
        follow_selection(session, top, is_entering);
    top->seeks_line = false;
    return true;
}

static void lay_out(const struct session *session, struct top *top, int width) {
    const struct top_lines *lines = top->shown;
    const bool compares = session->answer->comparison != NULL;
    const bool has_both =
        width >= COST_COUNT * cost_width(session) + (compares ? NAME_WIDTH : LEAST_NAME_WIDTH);
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++) {
        top->cost_widths[cost] =
            has_both || cost == ordering_of(top)->cost ? cost_width(session) : 0;
        width -= top->cost_widths[cost];
    }
    for (size_t i = 0; i < lines->columns.count; i++)
        width -= type_column_width(session->answer->analysis, lines->columns.items[i]);
    const int spare = width - BAR_MARGINS - SHORT_BAR - NAME_WIDTH;
    top->bar_width = spare < (compares ? 0 : LEAST_NAME_WIDTH - NAME_WIDTH)
                         ? 0
                         : MIN(SHORT_BAR + MAX(spare, 0) / 4, LONG_BAR);
}

static struct area take_bar(const struct top *top, struct area *row) {
    area_take_left(row, top->bar_width ? BAR_MARGINS - 1 : 1);
    const struct area bar = area_take_left(row, top->bar_width);
    area_take_left(row, 1);
    return bar;
}

static void draw_type_banner(const struct session *session, struct area banner) {
    const char *name = session->answer->analysis->type.name;
    const struct style faint = session_style(session, ROLE_FAINT);
    area_take_left(&banner, 2);
    area_repeat(banner, "─", faint);
    area_take_left(&banner, (banner.width - columns_of(span_of(name)) - 2) / 2);
    area_printf(&banner, faint, " %s ", name);
}

static void draw_top_heading(struct session *session, void *state, struct area *area) {
    struct top *top = state;
    const struct top_ordering *ordering = ordering_of(top);
    const struct style faint = session_style(session, ROLE_FAINT);
    const bool is_by_name = ordering->alone == ORDER_NAME;
    lay_out(session, top, area->width);
    if (session->answer->comparison)
        culprits_draw(session, area);
    struct area upper = area_take_top(area, top->shown->columns.count > 0);
    struct area row = area_take_top(area, 1);
    draw_type_banner(session, area_take_left(&upper, top->cost_widths[COST_SELF] +
                                                         top->cost_widths[COST_TOTAL]));
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++)
        if (top->cost_widths[cost])
            draw_ranked_heading(session, &row, cost_titles[cost],
                                cost != ordering->cost || is_by_name    ? RANKED_NOT
                                : ordering->compared == CHANGE_BY_RATIO ? RANKED_BY_RATIO
                                                                        : RANKED_BY_AMOUNT);
    draw_type_headings(session, &top->shown->columns, cost_titles[ordering->cost], &upper, &row);
    struct area key = take_bar(top, &row);
    if (!session->answer->comparison && key.width >= columns_of(SPAN(BAR_KEY)))
        area_write(&key, faint, SPAN(BAR_KEY));
    area_printf(&row, session_style(session, is_by_name ? ROLE_TITLE : ROLE_FAINT), "%s%s",
                is_by_name ? "▾" : "",
                granularity_names[session->answer->analysis->query.granularity]);
    if (session->answer->comparison)
        area_printf(&row, faint, "; " NOISE_MARK " marks noise");
}

static int bar_cells(const struct top *top, double value) {
    const double share = top->shown->largest > 0 ? fabs(value) / top->shown->largest : 0;
    return (int)lround(MIN(share, 2) * top->bar_width);
}

/* The sorted column sets the scale, so a total may run off the end. */
static void draw_bar(const struct pen *pen, const struct top *top, const struct top_line *line,
                     struct area bar) {
    if (line->change) {
        const struct change *change = &line->change->costs[ordering_of(top)->cost];
        area_repeat(area_take_left(&bar, bar_cells(top, change_amount(change))),
                    change_role(change) == ROLE_FAINT ? THIN : THICK,
                    pen_style(pen, change_role(change)));
        return;
    }
    const enum origin origin =
        rows_get(&pen->session->answer->analysis->rows, line->costs->row)->origin;
    const struct style style =
        pen->is_selected ? (struct style){0} : origin_style(pen->session, origin);
    const int self = bar_cells(top, (double)line->costs->self[SIDE_BASE]);
    const int total = MAX(bar_cells(top, (double)line->costs->total[SIDE_BASE]), 1);
    const bool runs_off = total > bar.width && self < bar.width;
    area_repeat(area_part(bar, 0, 0, total, 1), THIN, style);
    area_repeat(area_part(bar, 0, 0, self, 1), THICK, style);
    area_repeat(area_take_right(&bar, runs_off), "›", style);
}

static void draw_further_types(const struct pen *pen, const struct top *top,
                               const struct top_line *line, struct area *row) {
    const further_columns *columns = &top->shown->columns;
    const enum cost cost = ordering_of(top)->cost;
    int64_t values[MOST_TYPE_COLUMNS] = {0};
    for (size_t i = 0; i < columns->count; i++) {
        if (columns->items[i].rule)
            continue;
        const struct type_cost *costs =
            &line->table->of_types[columns->items[i].type][line->costs->row];
        values[i] = cost == COST_SELF ? costs->self : costs->total;
    }
    draw_type_cells(pen, columns, values, cost_of(line, cost)[SIDE_BASE], row);
}

static void draw_group_line(const struct pen *pen, const struct top *top, size_t index,
                            struct area row) {
    const struct answer *answer = pen->session->answer;
    const struct group_total *group = line_at(top, index)->group;
    const bool is_open = index + 1 < top->list.count && !is_heading(line_at(top, index + 1));
    struct buffer text = {0};
    analysis_add_group_name(answer->analysis, group->group, &text);
    area_write(&row, pen_style(pen, ROLE_FAINT), is_open ? SPAN(" ▾ ") : SPAN(" ▸ "));
    area_write(&row,
               style_over(pen_style(pen, pen->is_match ? ROLE_MATCH : ROLE_ACCENT),
                          session_style(pen->session, ROLE_TITLE)),
               buffer_span(&text));
    buffer_clear(&text);
    describe_cost(pen->session, "", ROW_ALL, group->total, &text);
    area_printf(&row, pen_style(pen, ROLE_TEXT), " %s", buffer_text(&text));
    buffer_release(&text);
}

static void draw_top_line(const struct pen *pen, void *state, size_t index, struct area row) {
    static const char *const marks[] = {
        "", "", [INLINED_ALWAYS] = " (inline)", [INLINED_SOMETIMES] = " (partly inline)"};
    const struct top *top = state;
    const struct top_line *line = line_at(top, index);
    if (is_heading(line)) {
        draw_group_line(pen, top, index, row);
        return;
    }
    const uint32_t id = top_row_at(pen->session, top, index);
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++) {
        if (!top->cost_widths[cost])
            continue;
        if (line->change)
            draw_change(pen, &row, &line->change->costs[cost]);
        else
            draw_cost(pen, &row, id, cost_of(line, cost));
    }
    if (line->costs)
        draw_further_types(pen, top, line, &row);
    draw_bar(pen, top, line, take_bar(top, &row));
    if (analysis_estimates_total(pen->session->answer->analysis, id))
        draw_marked_name(pen, row, id, ESTIMATE_MARK);
    else
        draw_row_name(pen, &row, id, line->costs ? marks[line->costs->inlining] : "");
}

static void list_again(struct session *session, struct top *top, size_t cursor) {
    top->seeks_line = true;
    top->sought_line = cursor;
    session_refresh_view(session);
}

static void toggle_group(struct session *session, struct top *top) {
    size_t heading = top->list.cursor;
    while (!is_heading(line_at(top, heading)))
        heading--;
    struct buffer name = {0};
    analysis_add_group_name(session->answer->analysis, line_at(top, heading)->group->group, &name);
    VECTOR_PUSH(top->toggled, buffer_detach(&name));
    list_again(session, top, heading);
}

/* A further type becomes the one shown, and so is sorted by. */
static bool show_type_at(struct session *session, const struct top *top, int x) {
    const struct analysis *analysis = session->answer->analysis;
    const further_columns *columns = &top->shown->columns;
    size_t at = 0;
    while (at < columns->count && (x -= type_column_width(analysis, columns->items[at])) >= 0)
        at++;
    if (at < columns->count && !columns->items[at].rule) {
        struct question question = question_copy(session_question(session));
        string_replace(&question.query.type, further_column_title(analysis, columns->items[at]));
        session_ask(session, question);
    }
    return at < columns->count;
}

/* The column that the table is sorted by already leads on to the next order. */
static enum action press_heading(struct session *session, void *state, int x) {
    struct top *top = state;
    const int self_end = top->cost_widths[COST_SELF];
    const int total_end = self_end + top->cost_widths[COST_TOTAL];
    if (x >= total_end && show_type_at(session, top, x - total_end))
        return ACTION_NONE;
    const enum table_order order = x < self_end    ? TABLE_BY_SELF
                                   : x < total_end ? TABLE_BY_TOTAL
                                                   : TABLE_BY_NAME;
    if (order == top->shown->ordering)
        return ACTION_SORT;
    session->display.order = order;
    list_again(session, top, 0);
    return ACTION_NONE;
}

static bool act_top(struct session *session, void *state, enum action action) {
    struct top *top = state;
    if (!top->list.count)
        return false;
    if (action == ACTION_SORT) {
        session->display.order = (top->shown->ordering + 1) % top_order_count(session->answer);
        list_again(session, top, 0);
    } else if (action == ACTION_TOGGLE && session->answer->analysis->query.group_by) {
        toggle_group(session, top);
    } else if (action == ACTION_ENTER) {
        if (!session_filter_label(session, true))
            session_open_view(session, &view_callers);
    } else {
        return false;
    }
    return true;
}

static void describe_top(struct session *session, void *state, struct detail *detail) {
    const struct top *top = state;
    if (!top->list.count)
        return;
    const struct top_line *line = line_at(top, top->list.cursor);
    const uint32_t row = top_row_at(session, top, top->list.cursor);
    describe_row(session, row, detail);
    if (is_heading(line)) {
        buffer_printf(&detail->numbers,
                      "%s keeps only these samples; %s lists more or fewer functions",
                      session_key(session, "enter").text, session_key(session, "toggle").text);
        return;
    }
    describe_cost(session, "total", row, cost_of(line, COST_TOTAL), &detail->numbers);
    describe_cost(session, "self", row, cost_of(line, COST_SELF), &detail->numbers);
}

static void release_top(void *state) {
    string_vector_release(&((struct top *)state)->toggled);
}

static const struct list_ops top_list = {.draw_heading = draw_top_heading,
                                         .draw_line = draw_top_line,
                                         .row_at = top_row_at,
                                         .press_heading = press_heading};

const struct view view_top = {
    .name = "top",
    .title = "Top",
    .key = '2',
    .hints = {{"enter", "callers"},
              {"sort", "sort"},
              {"search", "search"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"group", "group by"},
              {"undo", "undo"},
              {"granularity", "granularity"}},
    .searches_functions = true,
    .shows_culprits = true,
    .prepares_for_width = true,
    .basis = BASIS_TOTALS,
    .state_size = sizeof(struct top),
    .prepared_size = sizeof(struct top_lines),
    .plan = plan_top,
    .prepare = prepare_top,
    .show = show_top,
    .release_prepared = release_prepared_top,
    .release = release_top,
    .act = act_top,
    .describe = describe_top,
    .list = &top_list,
};
