/* What `go test -bench` prints, as text or with -json. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* What a result measures for each operation. */
enum go_metric { GO_NANOSECONDS, GO_BYTES, GO_ALLOCATIONS, GO_METRIC_COUNT };

/* One line, such as "BenchmarkSort/small-2  5526  433557 ns/op". */
struct go_result {
    char *name;                      /* without the "-2" */
    double processors;               /* the 2 */
    double count;                    /* of operations in the last round, which alone was timed */
    double metrics[GO_METRIC_COUNT]; /* negative if not printed */
    size_t invocation; /* of `go test`, counted from 0 among those that have results */
};
typedef VECTOR(struct go_result) go_result_vector;

/* Appends those of a file or pipe. Fails if it has none, or reports a failure. */
bool go_results_read(const char *path, go_result_vector *results, struct error *error);
void go_results_release(go_result_vector *results);
