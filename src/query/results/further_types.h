/* The other sample types that are worth a column beside an analysis's own, and their ratios. */
#pragma once

#include "query/analysis.h"

struct ratio_rule {
    const char *over, *under;     /* names, in which one * stands for the same text in both */
    const char *title, *subtitle; /* without a title, it is that of the type above the line */
    enum { RATIO_PLAIN, RATIO_PERCENT, RATIO_PER_THOUSAND, RATIO_AMOUNT } form;
};

struct further_column {
    uint32_t type;
    uint32_t under;                /* for a ratio; else NO_TYPE */
    const struct ratio_rule *rule; /* the same; else NULL */
};
typedef VECTOR(struct further_column) further_columns;

/* The most telling first. A ratio follows the types that it is of, one of which may be the
 * analysis's own. Left out are counts of samples, types that are empty or a multiple of one before
 * them, and those whose samples are not the analysis's, as a level's are not a counter's in a
 * series. A comparison has none. */
further_columns further_columns_choose(const struct analysis *analysis, size_t most);

const char *further_column_title(const struct analysis *analysis, struct further_column column);
/* From raw values; `under` is only for a ratio. Empty if there is nothing to say. */
struct short_text further_column_format(const struct analysis *analysis,
                                        struct further_column column, int64_t value, int64_t under);
