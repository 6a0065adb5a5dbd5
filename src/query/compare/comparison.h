/* The two sides of an analysis at one scale: what changed, and whether that is more than noise.
 *
 * Making one costs as much as filling totals. verdict.h completes and explains it, and the analysis
 * lists the functions that were lined up across names. */
#pragma once

#include "query/compare/noise.h"

struct comparison {
    const struct analysis *analysis; /* borrowed */
    enum scale scale;                /* absolute if the one asked for fails scale_check */
    uint32_t group;                  /* or ALL_GROUPS */
    double factors[SIDE_COUNT];      /* from a raw value of a side to the scale; a share is 0..1 */
    struct noise noise;
    struct change whole;             /* before the filters */
    struct change kept;              /* after them, in the group */
    VECTOR(struct changed_row) rows; /* the functions, by the change of self */
    size_t significant_count;        /* of rows */
    bool is_quiet;                   /* the verdict found nothing, so no part stands out */
    uint32_t *index_plus_one;        /* in `rows`, by row */
};

/* These three are the steps of verdict_new, which is what others call. */
struct comparison *comparison_new(const struct analysis *analysis, enum scale scale);
/* Marks a culprit's row, whose total may hide in noise what a part of it shows. */
void comparison_confirm(struct comparison *comparison, uint32_t row, enum trend trend);
void comparison_conclude(struct comparison *comparison, bool has_net_change, bool has_any_change);

/* One group of a comparison, held to the same noise. */
const struct comparison *comparison_of_group(const struct comparison *all, uint32_t group);
/* Those of all groups in turn, largest first, for as long as `visit` is true. */
void comparison_visit_groups(const struct comparison *all,
                             bool (*visit)(void *context, const struct comparison *group),
                             void *context);
void comparison_free(const struct comparison *comparison);

/* Scales and judges any pair of raw totals, such as a call's, an edge's or a label's. `row` says
 * whose spread between runs applies: that of the function, or for any other row that of all. */
struct change comparison_change(const struct comparison *comparison, uint32_t row,
                                const int64_t raw[SIDE_COUNT]);
/* Only scales them. */
struct change comparison_scale(const struct comparison *comparison, const int64_t raw[SIDE_COUNT]);

/* NULL if the function is on neither side.  */
const struct changed_row *comparison_find(const struct comparison *comparison, uint32_t row);
/* Significant if its self or its total is. */
enum significance changed_row_significance(const struct changed_row *row);

/* By change and by ratio, what is within noise comes last. */
enum change_order {
    CHANGE_BY_AMOUNT,
    CHANGE_BY_RATIO,
    CHANGE_BY_BASE,
    CHANGE_BY_NEW,
    CHANGE_BY_NAME
};
/* Indexes into `rows`, for the caller to release. */
id_vector comparison_order(const struct comparison *comparison, enum cost cost,
                           enum change_order order);

/* A scaled value: "1.21s", "390ms/s" or "12.6%". */
struct short_text comparison_format(const struct comparison *comparison, double value);
/* A difference of scaled values: "+1.21s", "-390ms/s", "+2.5pp" (percentage points) or "0". */
struct short_text comparison_format_change(const struct comparison *comparison, double amount);
/* What a table puts before a change within noise. */
#define NOISE_MARK "~"
/* The same for a table, with the mark unless it reads "0". */
struct short_text comparison_format_marked(const struct comparison *comparison,
                                           const struct change *change);
/* What a sentence says of it instead: ", within noise" or "". */
const char *change_noise_remark(const struct change *change);
/* "2.31x", "0.50x", "new", "gone", or "" if both are 0 or their signs differ. */
struct short_text change_format_ratio(const struct change *change);

/* A sentence for each reason to distrust the comparison at its scale, the weightiest first. */
string_vector comparison_warnings(const struct comparison *comparison);

/* Whether its base is all the time but a range. */
static inline bool comparison_is_against_rest(const struct comparison *comparison) {
    const struct filtered_run *first = comparison->analysis->filtered_runs.items;
    return first->run->side == SIDE_BASE && !time_range_is_empty(first->gap);
}
