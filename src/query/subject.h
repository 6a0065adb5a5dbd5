/* What a query is asked of: one profile, or the runs on the two sides of a comparison. */
#pragma once

#include "model/dataset.h"
#include "query/query.h"

/* A lone profile is on the base side. */
enum side { SIDE_BASE, SIDE_NEW, SIDE_COUNT };

static inline int64_t larger_side(const int64_t values[SIDE_COUNT]) {
    return MAX(magnitude(values[SIDE_BASE]), magnitude(values[SIDE_NEW]));
}

struct run {
    struct dataset *dataset;
    enum side side;
    /* Which part of the dataset the run is: its type, label filters and times apply before the
     * total is taken. This is how the two sides can come from one profile. */
    struct query scope;
};

/* A zeroed subject has no runs. */
struct subject {
    VECTOR(struct run) runs;
};

/* Retains the dataset and copies the scope, which may be NULL. */
void subject_add(struct subject *subject, struct dataset *dataset, enum side side,
                 const struct query *scope);
struct subject subject_copy(const struct subject *subject);
void subject_release(struct subject *subject);

size_t subject_run_count(const struct subject *subject, enum side side);
bool subject_is_comparison(const struct subject *subject);
/* Appends what to call a side: its file and scope, or how many runs it has. */
void subject_add_side_name(const struct subject *subject, enum side side, struct buffer *out);
