/* The table of functions: self and total, or their changes; under each group if grouped. */
#include "base/pool.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/culprits.h"

enum { GROUPS_OPEN_AT_FIRST = 4, ROWS_OF_OPEN_GROUP = 5 };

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

/* A group's heading has neither costs nor a change. */
struct top_line {
    const struct group_total *group;
    const struct row_costs *costs;
    const struct changed_row *change; /* instead, in a comparison */
};

struct prepared_top {
    enum table_order ordering;
    struct intern_table toggled; /* names of groups */
    id_vector toggles;           /* how often, for each */
    VECTOR(struct top_line) lines;
    int64_t largest; /* in the sorted column */
};

struct top {
    struct list list;
    const struct prepared_top *shown;
    string_vector toggled; /* a group's name for each time */
    bool seeks_line;       /* when next shown, rather than the selection */
    size_t sought_line;
};

static const struct list_ops top_list;

static enum table_order order_count(const struct answer *answer) {
    return answer->comparison ? TABLE_AS_FITS : TABLE_BY_SELF_RATIO;
}

static void plan_top(struct session *session, void *state, void *prepared, bool is_entering) {
    (void)is_entering;
    const struct top *top = state;
    struct prepared_top *table = prepared;
    table->ordering = session->display.order;
    for (size_t i = 0; i < top->toggled.count; i++) {
        const char *name = top->toggled.items[i];
        ++*id_vector_slot(&table->toggles, intern(&table->toggled, name, strlen(name)));
    }
}

static uint32_t toggles_of(const struct prepared_top *table, const struct analysis *analysis,
                           uint32_t group) {
    struct buffer name = {0};
    analysis_add_group_name(analysis, group, &name);
    const uint32_t id =
        intern_find(&table->toggled, buffer_text(&name), strlen(buffer_text(&name)));
    buffer_release(&name);
    return id == INTERN_NONE ? 0 : table->toggles.items[id];
}

struct open_group {
    size_t place, wanted;
    const struct table *table;
    id_vector order;
};

struct opening {
    struct memo *memo;
    const struct ordering *ordering;
    VECTOR(struct open_group) groups;
};

/* A group shows nothing, a few rows or all of them, in turn. */
static void choose_open_groups(const struct prepared_top *table, const struct analysis *analysis,
                               struct opening *opening) {
    static const size_t counts[] = {0, ROWS_OF_OPEN_GROUP, SIZE_MAX};
    const group_totals *groups = memo_groups(opening->memo);
    for (size_t place = 0; place < groups->count; place++) {
        const uint32_t toggles =
            table->toggles.count ? toggles_of(table, analysis, groups->items[place].group) : 0;
        const size_t wanted =
            analysis->query.group_by
                ? counts[((place < GROUPS_OPEN_AT_FIRST) + toggles) % COUNT_OF(counts)]
                : SIZE_MAX;
        if (wanted)
            VECTOR_PUSH(opening->groups, (struct open_group){.place = place, .wanted = wanted});
    }
}

static void open_group(void *context, size_t index) {
    const struct opening *opening = context;
    const struct ordering *ordering = opening->ordering;
    struct open_group *group = &opening->groups.items[index];
    group->table = memo_table(opening->memo, group->place);
    group->order =
        group->table->comparison
            ? comparison_order(group->table->comparison, ordering->cost, ordering->compared)
            : totals_order(&group->table->totals, ordering->alone, group->wanted);
}

static void add_rows(struct prepared_top *table, const struct group_total *group,
                     const struct open_group *open) {
    const bool by_self = orderings[table->ordering].cost == COST_SELF;
    for (size_t i = 0; i < MIN(open->order.count, open->wanted); i++) {
        struct top_line line = {.group = group};
        if (open->table->comparison) {
            line.change = &open->table->comparison->rows.items[open->order.items[i]];
        } else {
            line.costs = &open->table->totals.rows.items[open->order.items[i]];
            table->largest =
                MAX(table->largest,
                    magnitude((by_self ? line.costs->self : line.costs->total)[SIDE_BASE]));
        }
        VECTOR_PUSH(table->lines, line);
    }
}

static void prepare_top(const struct view_input *input, void *prepared) {
    struct prepared_top *table = prepared;
    const struct answer *answer = input->answer;
    /* A comparison starts by total, as a change is mostly in what a function calls. */
    if (table->ordering >= order_count(answer))
        table->ordering = answer->comparison ? TABLE_BY_TOTAL : TABLE_BY_SELF;
    struct opening opening = {.memo = input->memo, .ordering = &orderings[table->ordering]};
    choose_open_groups(table, answer->analysis, &opening);
    pool_for_each(opening.groups.count, open_group, &opening);
    const group_totals *groups = memo_groups(input->memo);
    for (size_t place = 0, next = 0; place < groups->count; place++) {
        if (answer->analysis->query.group_by)
            VECTOR_PUSH(table->lines, (struct top_line){.group = &groups->items[place]});
        if (next < opening.groups.count && opening.groups.items[next].place == place)
            add_rows(table, &groups->items[place], &opening.groups.items[next++]);
    }
    for (size_t i = 0; i < opening.groups.count; i++)
        VECTOR_RELEASE(opening.groups.items[i].order);
    VECTOR_RELEASE(opening.groups);
}

static void release_prepared_top(void *prepared) {
    struct prepared_top *table = prepared;
    intern_release(&table->toggled);
    VECTOR_RELEASE(table->toggles);
    VECTOR_RELEASE(table->lines);
}

static const struct top_line *line_at(const struct top *top, size_t index) {
    return &top->shown->lines.items[index];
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
    list_set_count(&top->list, top->shown->lines.count);
    if (top->seeks_line && !is_entering)
        list_move_to(&top_list, session, top, top->sought_line);
    else
        follow_selection(session, top, is_entering);
    top->seeks_line = false;
    return true;
}

static bool shows_cost(const struct session *session, const struct top *top, enum cost cost,
                       int width) {
    return cost == orderings[top->shown->ordering].cost || width >= 2 * cost_width(session) + 24;
}

static void draw_top_heading(struct session *session, void *state, struct area *area) {
    const struct top *top = state;
    const struct ordering *ordering = &orderings[top->shown->ordering];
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
        area_printf(&row, session_style(session, ROLE_FAINT), "%s; " NOISE_MARK " marks noise",
                    ordering->compared == CHANGE_BY_RATIO ? ", by ratio" : "");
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
    const int width = row.width;
    for (enum cost cost = COST_SELF; cost < COST_COUNT; cost++) {
        if (!shows_cost(pen->session, top, cost, width))
            continue;
        if (line->change)
            draw_change(pen, &row, &line->change->costs[cost]);
        else
            draw_cost(pen, &row, id, cost_of(line, cost));
    }
    draw_meter(pen, &row, cost_of(line, orderings[top->shown->ordering].cost), top->shown->largest);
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

static bool act_top(struct session *session, void *state, enum action action) {
    struct top *top = state;
    if (!top->list.count)
        return false;
    if (action == ACTION_SORT) {
        session->display.order = (top->shown->ordering + 1) % order_count(session->answer);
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

static const struct list_ops top_list = {
    .draw_heading = draw_top_heading, .draw_line = draw_top_line, .row_at = top_row_at};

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
    .state_size = sizeof(struct top),
    .prepared_size = sizeof(struct prepared_top),
    .plan = plan_top,
    .prepare = prepare_top,
    .show = show_top,
    .release_prepared = release_prepared_top,
    .release = release_top,
    .act = act_top,
    .describe = describe_top,
    .list = &top_list,
};
