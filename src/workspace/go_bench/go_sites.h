/* Sorts the stacks of a profile of `go test` by the place in a benchmark that they pass through. */
#pragma once

#include "model/profile.h"

/* What started a stack's goroutine. */
enum go_phase {
    GO_FIRST_ROUND, /* of one operation with b.N; the only one with b.Loop */
    GO_LATER_ROUNDS,
    GO_PARALLEL, /* b.RunParallel */
    GO_ELSEWHERE,
    GO_PHASE_COUNT,
};

/* The sites that every profile has, which are in no benchmark. */
enum { GO_SITE_BACKGROUND, GO_SITE_COLLECTOR, GO_SITE_UNTIMED, GO_FIRST_BENCHMARK_SITE };

enum { GO_SITE_DEPTH = 4 };

/* A line of a benchmark, or of a helper in its file, and what that calls. Interned by its bytes. */
struct go_site {
    uint32_t function;            /* the outermost that is not of package testing */
    uint32_t callee;              /* or 0 */
    int32_t lines[GO_SITE_DEPTH]; /* outermost first, from the start of each function; then 0 */
};

struct go_place {
    uint32_t site;
    uint8_t phase;
    bool allocates; /* it is in the allocator */
};

struct go_sites {
    struct intern_table sites;
    struct go_place *places; /* by node */
};

struct go_sites go_sites_find(const struct profile *profile);
void go_sites_release(struct go_sites *sites);

/* "example.com/rows.BenchmarkSort.func2.1" is of BenchmarkSort, in its closure 2. */
struct go_function {
    struct span benchmark; /* empty if the name has none */
    uint64_t closure;      /* 0 for the benchmark itself */
};
struct go_function go_function_parse(struct span name);
