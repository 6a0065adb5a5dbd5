#include "ui/state/memo.h"

#include "query/chart/chart.h"
#include "query/time/activity.h"

struct memo {
    const struct answer *answer;
    group_totals groups;
    struct table **tables; /* by place in `groups` */
    bool has_labels;
    struct label_totals labels;
    const struct analysis *over_time;
    size_t most_columns;                           /* that it was made for */
    const struct activity *activities[SIDE_COUNT]; /* by run of that */
    const struct chart *chart;
};

struct memo *memo_new(const struct answer *answer) {
    struct memo *memo = allocate_zeroed(1, sizeof *memo);
    memo->answer = answer;
    return memo;
}

static size_t type_count(const struct memo *memo) {
    return memo->answer->analysis->filtered_runs.items[0].profile->types.count;
}

static void forget_time(struct memo *memo) {
    for (size_t run = 0; run < SIDE_COUNT; run++) {
        activity_free(memo->activities[run]);
        memo->activities[run] = NULL;
    }
    analysis_free(memo->over_time);
    memo->over_time = NULL;
}

void memo_free(struct memo *memo) {
    if (!memo)
        return;
    for (size_t i = 0; i < memo->groups.count; i++) {
        struct table *table = memo->tables[i];
        if (!table)
            continue;
        totals_release(&table->totals);
        if (table->comparison != memo->answer->comparison)
            comparison_free(table->comparison);
        for (size_t type = 0; type < type_count(memo); type++)
            free(table->of_types[type]);
        free(table->of_types);
        free(table);
    }
    free(memo->tables);
    VECTOR_RELEASE(memo->groups);
    label_totals_release(&memo->labels);
    forget_time(memo);
    chart_free(memo->chart);
    free(memo);
}

static void free_discarded(void *memo) {
    memo_free(memo);
}

void memo_discard(struct memo *memo, struct discards *discards) {
    discards_add(discards, free_discarded, memo);
}

const group_totals *memo_groups(struct memo *memo) {
    if (!memo->tables) {
        memo->groups = group_totals_new(memo->answer->analysis);
        memo->tables = allocate_zeroed(memo->groups.count, sizeof(struct table *));
    }
    return &memo->groups;
}

void memo_make_room(struct memo *memo, size_t place) {
    memo_groups(memo);
    if (memo->tables[place])
        return;
    memo->tables[place] = allocate_zeroed(1, sizeof(struct table));
    memo->tables[place]->of_types = allocate_zeroed(type_count(memo), sizeof(struct type_cost *));
}

void memo_add_type(struct memo *memo, size_t place, uint32_t type) {
    struct type_cost **costs = &memo->tables[place]->of_types[type];
    if (!*costs)
        *costs = type_costs_new(memo->answer->analysis, memo->groups.items[place].group, type);
}

const struct table *memo_table(struct memo *memo, size_t place) {
    const struct answer *answer = memo->answer;
    const uint32_t group = memo_groups(memo)->items[place].group;
    memo_make_room(memo, place);
    struct table *table = memo->tables[place];
    if (table->totals.analysis)
        return table;
    table->totals.analysis = answer->analysis;
    if (!answer->comparison)
        totals_fill(&table->totals, group);
    else if (answer->analysis->query.group_by)
        table->comparison = comparison_of_group(answer->comparison, group);
    else
        table->comparison = answer->comparison;
    return table;
}

const struct label_totals *memo_labels(struct memo *memo) {
    if (!memo->has_labels)
        memo->labels = label_totals_new(memo->answer->analysis);
    memo->has_labels = true;
    return &memo->labels;
}

const struct analysis *memo_over_time(struct memo *memo, size_t most_columns, struct error *error) {
    if (memo->over_time && memo->over_time->filtered_runs.items[0].profile->fuller &&
        most_columns != memo->most_columns)
        forget_time(memo);
    memo->most_columns = most_columns;
    if (!memo->over_time)
        memo->over_time = timeline_analyse(memo->answer->analysis, most_columns, error);
    return memo->over_time;
}

const struct activity *memo_activity(struct memo *memo, size_t run) {
    if (!memo->activities[run])
        memo->activities[run] = activity_new(memo->over_time, run);
    return memo->activities[run];
}

const struct chart *memo_chart(struct memo *memo, struct error *error) {
    if (!memo->chart)
        memo->chart = chart_new(memo->answer->analysis, CHART_CUT_TO_RANGE, error);
    return memo->chart;
}
