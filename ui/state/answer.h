/* The answer to one question. Its parts are made when first asked for; those that the current view
 * needs are made in advance, on the solver's thread. */
#pragma once

#include "query/compare/culprits.h"
#include "query/results/calltree.h"
#include "query/results/label_totals.h"
#include "query/results/totals.h"
#include "query/time/timeline.h"
#include "ui/state/question.h"

enum need {
    NEED_CALLS = 1 << 0,
    NEED_TABLES = 1 << 1,
    NEED_LABELS = 1 << 2,
    NEED_TIMELINE = 1 << 3
};

struct needs {
    unsigned parts; /* enum need */
    int width, height;
};

/* This many groups start out open in a table. */
enum { GROUPS_OPEN_AT_FIRST = 4 };

/* The functions of one group: as totals, or in a comparison as changes. */
struct table {
    struct totals totals;
    struct comparison *comparison;
};

struct answer {
    struct question question;
    struct analysis *analysis;
    struct calltree *tree;
    string_vector concerns;
    struct comparison *comparison; /* NULL unless it is one */
    culprit_vector culprits;

    group_totals groups;
    VECTOR(struct table *) tables; /* by place in `groups` */
    struct label_totals *labels;
    struct timeline *timeline;
    int timeline_width;
    struct error timeline_failure;
};

/* NULL on failure. */
struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                          struct needs needs, struct error *error);
void answer_free(struct answer *answer);

const group_totals *answer_groups(struct answer *answer);
struct table *answer_table(struct answer *answer, size_t place);
const struct label_totals *answer_labels(struct answer *answer);
/* For a screen this wide; NULL, with `timeline_failure`, if there is none. */
struct timeline *answer_timeline(struct answer *answer, int width);

enum { TIMELINE_AXIS_WIDTH = 9 };
