#include "workspace/go_bench/go_benchmarks.h"

#include "base/units.h"
#include "workspace/go_bench/go_setup.h"
#include "workspace/go_bench/go_weighing.h"

#include <math.h>

enum { MOST_BATCHES_NAMED = 4 };
/* By which the printed times may have changed otherwise than CPU time, without a remark. */
#define MOST_DISAGREEMENT 1.25

struct go_runs {
    struct go_run *items;
    struct run **runs; /* that they stand for */
    size_t count;
};

/* The geometric mean over the runs; 0 if one lacks the benchmark. */
static double typical_ns(const struct go_runs *all, const char *name) {
    double logarithms = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct go_benchmark *benchmark = go_run_find(&all->items[i], name);
        if (!benchmark)
            return 0;
        logarithms += log(go_benchmark_metric(benchmark, GO_NANOSECONDS));
    }
    return exp(logarithms / (double)all->count);
}

static void remark_on_batches(struct go_run *run) {
    struct buffer list = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->benchmarks.count; i++) {
        const struct go_benchmark *benchmark = &run->benchmarks.items[i];
        if (benchmark->batch == 0)
            VECTOR_PUSH(run->remarks, string_format("%s is not in every run, so it is left out",
                                                    benchmark->name));
        if (benchmark->batch <= 1 || count++ >= MOST_BATCHES_NAMED)
            continue;
        buffer_separate(&list, ", ");
        buffer_printf(&list, "%s of %s", quantity_format(benchmark->batch, "count").text,
                      benchmark->name);
    }
    if (count > MOST_BATCHES_NAMED)
        buffer_printf(&list, ", and likewise of %zu more", count - MOST_BATCHES_NAMED);
    if (count)
        VECTOR_PUSH(run->remarks,
                    string_format("so that quick benchmarks weigh as much as slow ones, one "
                                  "operation stands for %s",
                                  buffer_text(&list)));
    buffer_release(&list);
}

/* Beside a benchmark of milliseconds, no change in one of nanoseconds would show or fail a gate.
 * So each counts in a batch that takes about as long: a power of ten, which keeps its digits. */
static bool choose_batches(const struct go_runs *all, struct error *error) {
    double slowest_ns = 0;
    bool has_one_each = true;
    for (size_t i = 0; i < all->items[0].benchmarks.count; i++)
        slowest_ns = fmax(slowest_ns, typical_ns(all, all->items[0].benchmarks.items[i].name));
    for (size_t i = 0; i < all->count; i++)
        has_one_each &= all->items[i].benchmarks.count == 1;
    if (slowest_ns == 0 && !has_one_each)
        return error_set(error, "no benchmark is in every run");
    for (size_t i = 0; i < all->count; i++) {
        struct go_run *run = &all->items[i];
        for (size_t j = 0; j < run->benchmarks.count; j++) {
            struct go_benchmark *benchmark = &run->benchmarks.items[j];
            const double time_ns = typical_ns(all, benchmark->name);
            benchmark->batch =
                time_ns > 0 ? pow(10, round(log10(slowest_ns / time_ns))) : has_one_each;
        }
        remark_on_batches(run);
    }
    return true;
}

/* A profile of CPU time cannot show that a benchmark waits longer. */
static void remark_on_waiting(const struct go_runs *all) {
    double printed[SIDE_COUNT] = {0};
    double profiled[SIDE_COUNT] = {0};
    double runs[SIDE_COUNT] = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct go_run *run = &all->items[i];
        const enum side side = all->runs[i]->side;
        if (run->metric != GO_NANOSECONDS)
            return;
        runs[side]++;
        for (uint32_t part = 0; part < run->part_count; part++)
            printed[side] += go_run_part(run, part).per_batch[GO_NANOSECONDS];
        profiled[side] +=
            (double)run->profile->types.items[run->gauging_type].total / all->runs[i]->operations;
    }
    if (profiled[SIDE_BASE] == 0 || profiled[SIDE_NEW] == 0)
        return;
    const double disagreement =
        printed[SIDE_NEW] / printed[SIDE_BASE] / (profiled[SIDE_NEW] / profiled[SIDE_BASE]);
    if (fmax(disagreement, 1 / disagreement) > MOST_DISAGREEMENT)
        VECTOR_PUSH(all->items[0].remarks,
                    string_format("the printed times (%s/op and %s/op) differ otherwise than CPU "
                                  "time, which leaves out waiting and a busy machine's delays",
                                  quantity_format(printed[SIDE_BASE] / runs[SIDE_BASE], "ns").text,
                                  quantity_format(printed[SIDE_NEW] / runs[SIDE_NEW], "ns").text));
}

static bool allocates_nothing(const struct go_run *run) {
    bool is_free = run->metric == GO_BYTES;
    for (uint32_t part = 0; is_free && part < run->part_count; part++)
        is_free = go_run_part(run, part).per_batch[GO_BYTES] == 0;
    return is_free;
}

static bool blame_run(const struct go_run *run, struct error *error) {
    return error_wrap(error, "%s", profile_text(run->profile, run->profile->meta.name));
}

static bool weigh_all(const struct go_runs *all, struct error *error) {
    for (size_t i = 0; i < all->count; i++)
        if (!go_run_divide(&all->items[i], error))
            return blame_run(&all->items[i], error);
    if (!choose_batches(all, error))
        return false;
    go_setup_leave_out(all->items, all->count);
    for (size_t i = 0; i < all->count; i++)
        if (!go_run_weigh(&all->items[i], &all->runs[i]->operations, error))
            return blame_run(&all->items[i], error);
    remark_on_waiting(all);
    return true;
}

bool go_benchmarks_apply(struct run_set *run_set, const go_result_vector *results,
                         struct error *error) {
    struct go_runs all = {allocate(run_set->runs.count, sizeof *all.items),
                          allocate(run_set->runs.count, sizeof(struct run *)), 0};
    for (size_t i = 0; i < run_set->runs.count; i++) {
        if (!results[i].count)
            continue;
        all.runs[all.count] = &run_set->runs.items[i];
        struct go_run *run = &all.items[all.count++];
        go_run_init(run, run_set->runs.items[i].indexed->profile);
        for (size_t j = 0; j < results[i].count; j++)
            go_run_add_result(run, &results[i].items[j]);
    }
    const bool ok = !all.count || weigh_all(&all, error);
    for (size_t i = 0; i < all.count; i++) {
        struct go_run *run = &all.items[i];
        for (size_t j = 0; ok && j < run->remarks.count; j++)
            VECTOR_PUSH(all.runs[i]->remarks, string_copy(run->remarks.items[j]));
        if (ok) {
            all.runs[i]->allocates_nothing = allocates_nothing(run);
            indexed_profile_release(all.runs[i]->indexed);
            all.runs[i]->indexed = indexed_profile_new(run->builder);
            run->builder = NULL;
        }
        go_run_release(run);
    }
    free(all.items);
    free(all.runs);
    return ok;
}
