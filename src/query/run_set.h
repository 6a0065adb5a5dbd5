/* What a query is asked of: one profile, or the runs on the two sides of a comparison. */
#pragma once

#include "model/indexed_profile.h"
#include "query/query.h"

/* A lone profile is on the base side. */
enum side { SIDE_BASE, SIDE_NEW, SIDE_COUNT };

static inline int64_t larger_side(const int64_t values[SIDE_COUNT]) {
    return MAX(magnitude(values[SIDE_BASE]), magnitude(values[SIDE_NEW]));
}

struct run {
    const struct indexed_profile *indexed;
    enum side side;
    /* Which part of the indexed profile the run is: its type, label filters and times apply before
     * the total is taken. This is how the two sides can come from one profile. */
    struct query scope;
    double operations;      /* that it did; 0 if unknown */
    bool allocates_nothing; /* by its printed results, so it is empty but did not fail */
    string_vector remarks;  /* on how those were counted, for a comparison's warnings */
};

/* A zeroed run set has no runs. */
struct run_set {
    VECTOR(struct run) runs;
};

/* Retains the indexed profile and copies the scope, which may be NULL. */
void run_set_add(struct run_set *run_set, const struct indexed_profile *indexed, enum side side,
                 const struct query *scope);
/* Copies a run of another set. */
void run_set_add_copy(struct run_set *run_set, const struct run *run, enum side side);
struct run_set run_set_copy(const struct run_set *run_set);
void run_set_release(struct run_set *run_set);

size_t run_set_count(const struct run_set *run_set, enum side side);
bool run_set_is_comparison(const struct run_set *run_set);
/* Appends what to call a side: its file and scope, or how many runs it has. */
void run_set_add_side_name(const struct run_set *run_set, enum side side, struct buffer *out);
