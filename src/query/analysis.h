/* A query applied to a run set: what every table, tree, report and view is derived from.
 * It never changes once made, and keeps its profiles alive.
 *
 * Wherever a result has values by side, a lone profile uses SIDE_BASE, and a side with several
 * runs holds their sum. Values are scaled by 10^type.places. */
#pragma once

#include "query/aliases.h"
#include "query/measures.h"
#include "query/recorded_calls.h"
#include "query/row_names.h"

struct analysis {
    struct run_set run_set;
    struct query query;
    bool is_comparison;
    struct common_type type;
    const struct row_names *names;
    const struct functions *functions; /* of those */
    struct rows rows;                  /* likewise, and those that groups and comparing add */
    struct intern_table groups; /* each an array of rows; without grouping, only the empty one */
    filtered_run_vector filtered_runs; /* one per run */
    alias_vector aliases;
    /* Sums of absolute values, before the filters; of a difference that pprof saved, its base's. */
    int64_t whole[SIDE_COUNT];
    int64_t kept[SIDE_COUNT]; /* of absolute values, after the filters */
};

/* Copies the run set, which has at least one run, and the query. NULL on failure. */
const struct analysis *analysis_new(const struct run_set *run_set, const struct query *query,
                                    struct error *error);
/* The same, but faster if `earlier` is of the same runs. It may be NULL. */
const struct analysis *analysis_new_reusing(const struct run_set *run_set,
                                            const struct query *query,
                                            const struct row_names *earlier, struct error *error);
/* The same again, but a gauge keeps all its readings. Its totals mean nothing. */
const struct analysis *analysis_new_over_time(const struct run_set *run_set,
                                              const struct query *query,
                                              const struct row_names *earlier, struct error *error);
void analysis_free(const struct analysis *analysis);

static inline struct decimal analysis_decimal(const struct analysis *analysis, int64_t value) {
    return (struct decimal){value, analysis->type.places};
}

/* A value as people read it, such as "1.21s". */
struct short_text analysis_format(const struct analysis *analysis, double value);

struct group_rows {
    const uint32_t *rows;
    size_t count;
};

static inline struct group_rows analysis_group(const struct analysis *analysis, uint32_t group) {
    return (struct group_rows){intern_get(&analysis->groups, group),
                               intern_span(&analysis->groups, group).length / sizeof(uint32_t)};
}

/* Appends "tenant=acme,route=/pay". */
void analysis_add_group_name(const struct analysis *analysis, uint32_t group, struct buffer *out);

/* See recorded_calls_caveat. */
static inline const char *analysis_caveat(const struct analysis *analysis, enum basis needed) {
    return recorded_calls_caveat(&analysis->filtered_runs, &analysis->query, needed);
}

/* Whether the row's total is an estimate among totals that are exact. */
bool analysis_estimates_total(const struct analysis *analysis, uint32_t row);
/* What follows the name of such a row. */
#define ESTIMATE_MARK " (estimate)"

/* Appends why there is nothing to show, if that is so; else false. */
bool analysis_explain_emptiness(const struct analysis *analysis, struct buffer *out);

/* Whether some run is only the start of a file that is being read. */
bool analysis_is_of_glimpse(const struct analysis *analysis);
