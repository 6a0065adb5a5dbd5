#include "ui/widgets/top_lines.h"

#include "base/pool.h"

#include <math.h>

enum { GROUPS_OPEN_AT_FIRST = 4, ROWS_OF_OPEN_GROUP = 5 };

const struct top_ordering top_orderings[] = {
    {COST_SELF, ORDER_SELF, CHANGE_BY_AMOUNT},
    {COST_TOTAL, ORDER_TOTAL, CHANGE_BY_AMOUNT},
    {COST_SELF, ORDER_NAME, CHANGE_BY_NAME},
    /* Only in a comparison: */
    {COST_SELF, ORDER_SELF, CHANGE_BY_RATIO},
    {COST_TOTAL, ORDER_TOTAL, CHANGE_BY_RATIO},
};

enum table_order top_order_count(const struct answer *answer) {
    return answer->comparison ? TABLE_AS_FITS : TABLE_BY_SELF_RATIO;
}

static uint32_t toggles_of(const struct top_lines *lines, const struct analysis *analysis,
                           uint32_t group) {
    struct buffer name = {0};
    analysis_add_group_name(analysis, group, &name);
    const uint32_t id =
        intern_find(&lines->toggled, buffer_text(&name), strlen(buffer_text(&name)));
    buffer_release(&name);
    return id == INTERN_NONE ? 0 : lines->toggles.items[id];
}

struct open_group {
    size_t place, wanted;
    const struct table *table;
    id_vector order;
};

struct opening {
    struct memo *memo;
    const struct top_ordering *ordering;
    const further_columns *columns;
    VECTOR(struct open_group) groups;
};

/* A group shows nothing, a few rows or all of them, in turn. */
static void choose_open_groups(const struct top_lines *lines, const struct analysis *analysis,
                               struct opening *opening) {
    static const size_t counts[] = {0, ROWS_OF_OPEN_GROUP, SIZE_MAX};
    const group_totals *groups = memo_groups(opening->memo);
    for (size_t place = 0; place < groups->count; place++) {
        const uint32_t toggles =
            lines->toggles.count ? toggles_of(lines, analysis, groups->items[place].group) : 0;
        const size_t wanted =
            analysis->query.group_by
                ? counts[((place < GROUPS_OPEN_AT_FIRST) + toggles) % COUNT_OF(counts)]
                : SIZE_MAX;
        if (!wanted)
            continue;
        memo_make_room(opening->memo, place);
        VECTOR_PUSH(opening->groups, (struct open_group){.place = place, .wanted = wanted});
    }
}

static void open_group(const struct opening *opening, size_t index) {
    const struct top_ordering *ordering = opening->ordering;
    struct open_group *group = &opening->groups.items[index];
    group->table = memo_table(opening->memo, group->place);
    group->order =
        group->table->comparison
            ? comparison_order(group->table->comparison, ordering->cost, ordering->compared)
            : totals_order(&group->table->totals, ordering->alone, group->wanted);
}

/* Each group has a step for its table, and one for each further column. */
static void take_step(void *context, size_t step) {
    const struct opening *opening = context;
    const size_t group = step / (1 + opening->columns->count);
    const size_t column = step % (1 + opening->columns->count);
    if (!column)
        open_group(opening, group);
    else if (!opening->columns->items[column - 1].rule)
        memo_add_type(opening->memo, opening->groups.items[group].place,
                      opening->columns->items[column - 1].type);
}

static void add_rows(struct top_lines *lines, const struct group_total *group,
                     const struct open_group *open) {
    const enum cost cost = top_orderings[lines->ordering].cost;
    for (size_t i = 0; i < MIN(open->order.count, open->wanted); i++) {
        struct top_line line = {.group = group, .table = open->table};
        if (open->table->comparison) {
            line.change = &open->table->comparison->rows.items[open->order.items[i]];
            lines->largest = MAX(lines->largest, fabs(change_amount(&line.change->costs[cost])));
        } else {
            line.costs = &open->table->totals.rows.items[open->order.items[i]];
            lines->largest =
                MAX(lines->largest,
                    (double)magnitude(
                        (cost == COST_SELF ? line.costs->self : line.costs->total)[SIDE_BASE]));
        }
        VECTOR_PUSH(lines->all, line);
    }
}

static bool has_any(const struct top_lines *lines, uint32_t type) {
    for (size_t i = 0; i < lines->all.count; i++) {
        const struct top_line *line = &lines->all.items[i];
        if (line->costs && line->table->of_types[type][line->costs->row].total)
            return true;
    }
    return false;
}

/* Types that were recorded apart, such as waits beside CPU time, may have nothing in these rows. */
static void drop_empty_columns(struct top_lines *lines, uint32_t own_type) {
    size_t kept = 0;
    for (size_t i = 0; i < lines->columns.count; i++) {
        const struct further_column column = lines->columns.items[i];
        if ((column.type == own_type || has_any(lines, column.type)) &&
            (!column.rule || column.under == own_type || has_any(lines, column.under)))
            lines->columns.items[kept++] = column;
    }
    lines->columns.count = kept;
}

void top_lines_fill(struct top_lines *lines, const struct view_input *input) {
    const struct answer *answer = input->answer;
    /* A comparison starts by total, as a change is mostly in what a function calls. */
    if (lines->ordering >= top_order_count(answer))
        lines->ordering = answer->comparison ? TABLE_BY_TOTAL : TABLE_BY_SELF;
    struct opening opening = {.memo = input->memo,
                              .ordering = &top_orderings[lines->ordering],
                              .columns = &lines->columns};
    choose_open_groups(lines, answer->analysis, &opening);
    pool_for_each(opening.groups.count * (1 + lines->columns.count), take_step, &opening);
    const group_totals *groups = memo_groups(input->memo);
    for (size_t place = 0, next = 0; place < groups->count; place++) {
        if (answer->analysis->query.group_by)
            VECTOR_PUSH(lines->all, (struct top_line){.group = &groups->items[place]});
        if (next < opening.groups.count && opening.groups.items[next].place == place)
            add_rows(lines, &groups->items[place], &opening.groups.items[next++]);
    }
    for (size_t i = 0; i < opening.groups.count; i++)
        VECTOR_RELEASE(opening.groups.items[i].order);
    VECTOR_RELEASE(opening.groups);
    drop_empty_columns(lines, answer->analysis->filtered_runs.items[0].measure.type);
}

void top_lines_release(struct top_lines *lines) {
    intern_release(&lines->toggled);
    VECTOR_RELEASE(lines->toggles);
    VECTOR_RELEASE(lines->columns);
    VECTOR_RELEASE(lines->all);
}
