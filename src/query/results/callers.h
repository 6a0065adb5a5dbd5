/* One function's direct callers and callees. Each pair counts once per stack, and a function that
 * calls itself is not listed as its own caller, as in pprof's -peek. */
#pragma once

#include "query/analysis.h"

struct edge {
    uint32_t row;
    int64_t total[SIDE_COUNT];
    int64_t count[SIDE_COUNT]; /* of calls; 0 unless they were recorded */
    bool is_estimate;
};
typedef VECTOR(struct edge) edge_vector;

struct callers {
    uint32_t row;
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    edge_vector callers, callees; /* the largest first */
};

/* Fills one result per row, in a single pass; `group` may be ALL_GROUPS. */
void callers_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                  size_t count, struct callers *results);
/* Appends what follows its name: "  12 calls (estimate)", as far as either holds. */
void edge_add_marks(const struct edge *edge, struct buffer *out);
void callers_release(struct callers *callers);
