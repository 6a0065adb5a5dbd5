/* One profile of `go test -bench` beside the results that were printed for it. */
#pragma once

#include "model/builder.h"
#include "workspace/go_bench/go_results.h"
#include "workspace/go_bench/go_sites.h"

#define NO_PART UINT32_MAX

/* The results of one name, added over -count and -cpu. */
struct go_benchmark {
    const char *name;
    uint32_t part;
    /* How many of its operations count as one of the comparison; 0 leaves it out. */
    double batch;
    double results, processors; /* the second is a sum */
    double count, trials;       /* operations: as printed, and in rounds that surely came before */
    double totals[GO_METRIC_COUNT]; /* of the printed operations; negative if not printed */
};

static inline double go_benchmark_metric(const struct go_benchmark *benchmark,
                                         enum go_metric metric) {
    return benchmark->totals[metric] / benchmark->count;
}

struct go_site_use {
    uint32_t part; /* or NO_PART */
    bool is_untimed;
    double amounts[GO_PHASE_COUNT]; /* of the gauging type */
    double allocating;              /* as much of them as is in the allocator */
};

/* A part is as many benchmarks as the stacks cannot tell apart: usually one. */
struct go_run {
    struct builder *builder; /* a copy, to be weighed */
    const struct profile *profile;
    /* The type that shows how much was done: CPU time, else bytes allocated, else the default. */
    uint32_t gauging_type;
    enum go_metric metric; /* that it matches, or GO_METRIC_COUNT */
    double metric_size;    /* of one of its values, in nanoseconds or bytes */
    VECTOR(struct go_benchmark) benchmarks;
    uint32_t part_count;
    struct go_sites sites;
    struct go_site_use *uses; /* by site */
    string_vector remarks;
};

void go_run_init(struct go_run *run, const struct profile *profile);
/* Borrows its name. */
void go_run_add_result(struct go_run *run, const struct go_result *result);
/* Gives benchmarks and sites their parts. Fails if the results are of other benchmarks. */
bool go_run_divide(struct go_run *run, struct error *error);
void go_run_release(struct go_run *run);

/* NULL if it has none of that name. */
struct go_benchmark *go_run_find(const struct go_run *run, const char *name);

static inline uint32_t go_run_site_count(const struct go_run *run) {
    return intern_count(&run->sites.sites);
}

static inline const struct go_site *go_run_site(const struct go_run *run, uint32_t site) {
    return intern_get(&run->sites.sites, site);
}

static inline double go_site_amount(const struct go_site_use *use) {
    return use->amounts[GO_FIRST_ROUND] + use->amounts[GO_LATER_ROUNDS] +
           use->amounts[GO_PARALLEL] + use->amounts[GO_ELSEWHERE];
}

/* The sums over a part's benchmarks and its timed sites. */
struct go_part {
    double results, processors, count;
    double printed[GO_METRIC_COUNT];   /* what the printed operations cost; negative if unknown */
    double trial_ns;                   /* what the sure trial rounds took */
    double per_batch[GO_METRIC_COUNT]; /* what one batch of each benchmark costs */
    double batches;                    /* the operations in those */
    double amounts[GO_PHASE_COUNT], amount, allocating;
};
struct go_part go_run_part(const struct go_run *run, uint32_t part);

/* Whether it ran in rounds, as with b.N, and not once, as with b.Loop. */
static inline bool go_part_has_rounds(const struct go_part *part) {
    return part->amounts[GO_LATER_ROUNDS] > 0 || part->amounts[GO_PARALLEL] > 0;
}
