/* The table of functions: self and total, or their changes; under each group if grouped. */
#include "ui/widgets/cells.h"
#include "ui/widgets/culprits.h"

enum { ROWS_OF_OPEN_GROUP = 5 };
#define GROUP_LINE UINT32_MAX

static const struct ordering {
    enum cost cost;
    enum total_order alone;
    enum change_order compared;
} orderings[] = {
    {COST_SELF, ORDER_SELF, CHANGE_BY_AMOUNT},
    {COST_TOTAL, ORDER_TOTAL, CHANGE_BY_AMOUNT},
    {COST_SELF, ORDER_NAME, CHANGE_BY_NAME},
    /* Only in a comparison: */
    {COST_SELF, ORDER_SELF, CHANGE_BY_RATIO},
    {COST_TOTAL, ORDER_TOTAL, CHANGE_BY_RATIO},
};

struct top_line {
    uint32_t place; /* of its group */
    uint32_t index; /* in the group's table, or GROUP_LINE */
};

struct top {
    struct list list;
    enum table_order ordering;
    VECTOR(struct top_line) lines;
    struct intern_table toggled; /* names of groups */
    id_vector toggles;           /* how often, for each */
    int64_t largest;             /* in the sorted column */
};

static const struct list_ops top_list;

static uint32_t *toggles_of(struct top *top, struct answer *answer, size_t place, bool must_exist) {
    struct buffer name = {0};
    analysis_add_group_name(answer->analysis, answer_groups(answer)->items[place].group, &name);
    const uint32_t id = must_exist ? intern(&top->toggled, name.data, name.length)
                                   : intern_find(&top->toggled, name.data, name.length);
    buffer_release(&name);
    return id == INTERN_NONE ? NULL : id_vector_slot(&top->toggles, id);
}

/* A group shows nothing, a few rows or all of them, in turn. */
static size_t rows_wanted(struct top *top, struct answer *answer, size_t place) {
    static const size_t counts[] = {0, ROWS_OF_OPEN_GROUP, SIZE_MAX};
    if (!answer->analysis->query.group_by)
        return SIZE_MAX;
    const uint32_t *toggles = top->toggles.count ? toggles_of(top, answer, place, false) : NULL;
    return counts[((place < GROUPS_OPEN_AT_FIRST) + (toggles ? *toggles : 0)) % COUNT_OF(counts)];
}

static void add_table(struct top *top, struct answer *answer, uint32_t place, size_t wanted) {
    const struct ordering *ordering = &orderings[top->ordering];
    struct table *table = answer_table(answer, place);
    if (table->comparison)
        comparison_sort(table->comparison, ordering->cost, ordering->compared);
    else
        totals_sort(&table->totals, ordering->alone, wanted);
    const size_t count =
        MIN(table->comparison ? table->comparison->rows.count : table->totals.rows.count, wanted);
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(top->lines, (struct top_line){place, i});
        if (!table->comparison)
            top->largest =
                MAX(top->largest, magnitude((ordering->cost == COST_SELF
                                                 ? table->totals.rows.items[i].self
                                                 : table->totals.rows.items[i].total)[SIDE_BASE]));
    }
}

static uint32_t top_row_at(const struct session *session, const void *state, size_t index) {
    const struct top_line line = ((const struct top *)state)->lines.items[index];
    struct answer *answer = session->answer;
    if (line.index == GROUP_LINE) {
        const struct group_rows group =
            analysis_group(answer->analysis, answer_groups(answer)->items[line.place].group);
        return group.rows[group.count - 1];
    }
    const struct table *table = answer_table(answer, line.place);
    return table->comparison ? table->comparison->rows.items[line.index].row
                             : table->totals.rows.items[line.index].row;
}

static enum table_order order_count(const struct answer *answer) {
    return answer->comparison ? TABLE_AS_FITS : TABLE_BY_SELF_RATIO;
}

static void list_lines(struct session *session, struct top *top) {
    struct answer *answer = session->answer;
    /* A comparison starts by total, as a change is mostly in what a function calls. */
    top->ordering = session->display.order < order_count(answer) ? session->display.order
                    : answer->comparison                         ? TABLE_BY_TOTAL
                                                                 : TABLE_BY_SELF;
    top->lines.count = 0;
    top->largest = 0;
    for (uint32_t place = 0; place < answer_groups(answer)->count; place++) {
        const size_t wanted = rows_wanted(top, answer, place);
        if (answer->analysis->query.group_by)
            VECTOR_PUSH(top->lines, (struct top_line){place, GROUP_LINE});
        if (wanted)
            add_table(top, answer, place, wanted);
    }
    list_set_count(&top->list, top->lines.count);
}

static void rebuild_top(struct session *session, void *state, bool is_entering) {
    struct top *top = state;
    list_lines(session, top);
    size_t line = 0;
    while (line < top->lines.count && top_row_at(session, top, line) != session->selection.row)
        line++;
    const bool stays =
        top->lines.count && top_row_at(session, top, top->list.cursor) == session->selection.row;
    if (line < top->lines.count && !stays)
        top->list.cursor = line;
    top->list.must_centre = is_entering;
    if (!session->preview)
        list_move_to(&top_list, session, top, top->list.cursor);
}

static bool shows_cost(const struct session *session, const struct top *top, enum cost cost,
                       int width) {
    return cost == orderings[top->ordering].cost || width >= 2 * cost_width(session) + 24;
}

static void draw_top_heading(struct session *session, void *state, struct area *area) {
    const struct top *top = state;
    const struct ordering *ordering = &orderings[top->ordering];
    if (session->answer->comparison)
        culprits_draw(session, area);
    struct area row = area_take_top(area, 1);
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++)
        if (shows_cost(session, top, cost, area->width))
            draw_cost_heading(session, &row, cost == COST_SELF ? "self" : "total",
                              cost == ordering->cost && ordering->alone != ORDER_NAME);
    skip_meter(session, &row);
    area_printf(&row,
                session_style(session, ordering->alone == ORDER_NAME ? ROLE_TITLE : ROLE_FAINT),
                "%s%s", ordering->alone == ORDER_NAME ? "▾" : "",
                granularity_names[session->answer->analysis->query.granularity]);
    if (session->answer->comparison)
        area_printf(&row, session_style(session, ROLE_FAINT), "%s; noise is in brackets",
                    ordering->compared == CHANGE_BY_RATIO ? ", by ratio" : "");
}

static void draw_group_line(const struct pen *pen, const struct top *top, size_t index,
                            struct area row) {
    struct answer *answer = pen->session->answer;
    const struct group_total *group = &answer_groups(answer)->items[top->lines.items[index].place];
    const bool is_open =
        index + 1 < top->lines.count && top->lines.items[index + 1].index != GROUP_LINE;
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
    const struct top_line line = top->lines.items[index];
    if (line.index == GROUP_LINE) {
        draw_group_line(pen, top, index, row);
        return;
    }
    const struct table *table = answer_table(pen->session->answer, line.place);
    const struct row_costs costs =
        table->comparison ? (struct row_costs){0} : table->totals.rows.items[line.index];
    const int width = row.width;
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++) {
        if (!shows_cost(pen->session, top, cost, width))
            continue;
        if (table->comparison)
            draw_change(pen, &row, &table->comparison->rows.items[line.index].costs[cost]);
        else
            draw_cost(pen, &row, costs.row, cost == COST_SELF ? costs.self : costs.total);
    }
    draw_meter(pen, &row, orderings[top->ordering].cost == COST_SELF ? costs.self : costs.total,
               top->largest);
    draw_row_name(pen, &row, top_row_at(pen->session, top, index), marks[costs.inlining]);
}

static bool act_top(struct session *session, void *state, enum action action) {
    struct top *top = state;
    if (!top->lines.count)
        return false;
    const struct top_line line = top->lines.items[top->list.cursor];
    if (action == ACTION_SORT) {
        session->display.order = (top->ordering + 1) % order_count(session->answer);
        list_lines(session, top);
        list_move_to(&top_list, session, top, 0);
    } else if (action == ACTION_TOGGLE && session->answer->analysis->query.group_by) {
        ++*toggles_of(top, session->answer, line.place, true);
        const size_t heading = top->list.cursor - (line.index == GROUP_LINE ? 0 : line.index + 1);
        list_lines(session, top);
        list_move_to(&top_list, session, top, heading);
    } else if (action == ACTION_ENTER) {
        if (!session_filter_label(session, true))
            session_open_view(session, VIEW_CALLERS);
    } else {
        return false;
    }
    return true;
}

static void describe_top(struct session *session, void *state, struct detail *detail) {
    const struct top *top = state;
    if (!top->lines.count)
        return;
    const struct top_line line = top->lines.items[top->list.cursor];
    const uint32_t row = top_row_at(session, top, top->list.cursor);
    describe_row(session, row, detail);
    if (line.index == GROUP_LINE) {
        buffer_printf(&detail->numbers,
                      "%s keeps only these samples; %s lists more or fewer functions",
                      session_key(session, "enter").text, session_key(session, "toggle").text);
        return;
    }
    const struct table *table = answer_table(session->answer, line.place);
    describe_cost(session, "total", row,
                  table->comparison
                      ? table->comparison->rows.items[line.index].costs[COST_TOTAL].raw
                      : table->totals.rows.items[line.index].total,
                  &detail->numbers);
    describe_cost(session, "self", row,
                  table->comparison ? table->comparison->rows.items[line.index].costs[COST_SELF].raw
                                    : table->totals.rows.items[line.index].self,
                  &detail->numbers);
}

static void release_top(void *state) {
    struct top *top = state;
    VECTOR_RELEASE(top->lines);
    VECTOR_RELEASE(top->toggles);
    intern_release(&top->toggled);
}

static const struct list_ops top_list = {
    .draw_heading = draw_top_heading, .draw_line = draw_top_line, .row_at = top_row_at};

const struct view view_top = {
    .title = "Top",
    .hints = {{"enter", "callers"},
              {"sort", "sort"},
              {"search", "search"},
              {"focus", "focus"},
              {"ignore", "ignore"},
              {"group", "group by"},
              {"undo", "undo"},
              {"granularity", "granularity"}},
    .needs = NEED_TABLES,
    .state_size = sizeof(struct top),
    .rebuild = rebuild_top,
    .release = release_top,
    .act = act_top,
    .describe = describe_top,
    .list = &top_list,
};
