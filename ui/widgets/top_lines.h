/* The lines of the table of functions, as they are made off the key thread. */
#pragma once

#include "query/results/further_types.h"
#include "ui/state/view.h"

struct top_ordering {
    enum cost cost;
    enum total_order alone;
    enum change_order compared;
};
/* By enum table_order. */
extern const struct top_ordering top_orderings[];

/* A group's heading has neither costs nor a change. */
struct top_line {
    const struct group_total *group;
    const struct table *table;
    const struct row_costs *costs;
    const struct changed_row *change; /* instead, in a comparison */
};

struct top_lines {
    /* What is wanted. */
    enum table_order ordering;
    struct intern_table toggled; /* names of groups */
    id_vector toggles;           /* how often, for each */
    further_columns columns;

    VECTOR(struct top_line) all;
    double largest; /* value or change, in the sorted column */
};

/* The orders that suit an answer are those below this. */
enum table_order top_order_count(const struct answer *answer);

void top_lines_fill(struct top_lines *lines, const struct view_input *input);
void top_lines_release(struct top_lines *lines);
