/* Costly results of one answer, each made when a view's `prepare` first asks for it and kept for
 * the next. They never change or move, and last as long as the memo. */
#pragma once

#include "query/results/label_totals.h"
#include "query/results/totals.h"
#include "ui/state/answer.h"

struct activity;
struct chart;

/* The functions of one group: as totals, or in a comparison as changes. */
struct table {
    struct totals totals;
    const struct comparison *comparison;
    struct type_cost *
        *of_types; /* by sample type, then row; of those that memo_add_type was given */
};

/* Borrows the answer. */
struct memo *memo_new(const struct answer *answer);
void memo_free(struct memo *memo);
void memo_discard(struct memo *memo, struct discards *discards);

const group_totals *memo_groups(struct memo *memo);
/* By place in the groups. Threads may ask for different places at once. */
const struct table *memo_table(struct memo *memo, size_t place);
/* After this, threads may also ask for that table and add different types to it, all at once. */
void memo_make_room(struct memo *memo, size_t place);
/* Not for a comparison. */
void memo_add_type(struct memo *memo, size_t place, uint32_t type);
const struct label_totals *memo_labels(struct memo *memo);
/* What timeline_analyse gives. Asking for other columns may free it, with its activities. */
const struct analysis *memo_over_time(struct memo *memo, size_t most_columns, struct error *error);
/* Of a run of that, which must have been made. */
const struct activity *memo_activity(struct memo *memo, size_t run);
/* NULL, with the reason, if there is none. */
const struct chart *memo_chart(struct memo *memo, struct error *error);
