/* What every view needs of the answer to one question. It never changes once made, but for the call
 * tree, which opens as it is explored. */
#pragma once

#include "base/system/discards.h"
#include "query/compare/verdict.h"
#include "query/results/health.h"
#include "query/results/hot_spots.h"
#include "query/results/type_totals.h"
#include "ui/state/question.h"
#include "workspace/source/sources.h"

struct answer {
    struct question question;
    const struct analysis *analysis;
    struct calltree *tree;
    const struct short_names *short_names; /* by row; NULL if names are raw */
    string_vector concerns;
    struct hot_spots hot_spots;
    type_totals types;
    const struct verdict *verdict;       /* NULL unless it is a comparison */
    const struct comparison *comparison; /* this and the culprits are the verdict's */
    culprit_vector culprits;
    culprit_lines_vector culprit_lines;
};

/* What one answer leaves for the next, which is mostly about the same functions. Start zeroed. */
struct answer_memory {
    const struct row_names *names;
    const struct short_names *short_names;
    struct endings endings;
    health_memory health;
};

void answer_memory_release(struct answer_memory *memory);

/* Opens the calls that a view is about to draw, while the hot spots are being found. */
struct head_start {
    void (*open_calls)(struct calltree *tree, int width, int height); /* may be NULL */
    int width, height;
};

/* NULL on failure. */
const struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                                const struct source_folders *folders, struct head_start head_start,
                                struct answer_memory *memory, struct error *error);
void answer_free(const struct answer *answer);
void answer_discard(const struct answer *answer, struct discards *discards);

/* The row of the first culprit, or else of the first hot spot; ROW_ALL if there is neither. */
uint32_t answer_first_function(const struct answer *answer);
