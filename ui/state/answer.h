/* What every view needs of the answer to one question. It never changes once made, but for the call
 * tree, which opens as it is explored. */
#pragma once

#include "query/compare/culprits.h"
#include "query/results/calltree.h"
#include "ui/state/question.h"

struct answer {
    struct question question;
    const struct analysis *analysis;
    struct calltree *tree;
    string_vector concerns;
    const struct comparison *comparison; /* NULL unless it is one */
    culprit_vector culprits;
};

/* NULL on failure. */
const struct answer *answer_new(const struct run_set *loaded, const struct question *question,
                                struct error *error);
void answer_free(const struct answer *answer);
