#include "workspace/go_bench/go_run.h"

#include "base/buffer.h"
#include "base/units.h"
#include "model/join.h"

#include <math.h>

/* A benchmark with less than this share of what nameless closures cost is taken to be in them. */
#define STRAY_SHARE 0.05

static void choose_gauging_type(struct go_run *run) {
    const struct profile *profile = run->profile;
    run->gauging_type = profile_default_type(profile);
    run->metric = GO_METRIC_COUNT;
    run->metric_size = 1;
    for (uint32_t i = 0; i < profile->types.count; i++) {
        const struct sample_type *type = &profile->types.items[i];
        const struct span name = profile_string(profile, type->name);
        const struct unit unit = unit_lookup(profile_string(profile, type->unit));
        const bool is_cpu = unit.family == UNIT_TIME && span_starts_with(name, "cpu");
        if (!is_cpu && !(unit.family == UNIT_MEMORY && span_is(name, "alloc_space")))
            continue;
        run->gauging_type = i;
        run->metric = is_cpu ? GO_NANOSECONDS : GO_BYTES;
        run->metric_size = (double)unit.size / (double)power_of_ten(type->places);
    }
}

void go_run_init(struct go_run *run, const struct profile *profile) {
    *run = (struct go_run){.builder = builder_copy(profile)};
    run->profile = profile = builder_profile(run->builder);
    choose_gauging_type(run);
    run->sites = go_sites_find(profile);
    run->uses = allocate_zeroed(go_run_site_count(run), sizeof *run->uses);
    for (size_t i = 0; run->gauging_type != NO_TYPE && i < profile->samples.count; i++) {
        const struct go_place place = run->sites.places[profile->samples.node[i]];
        const double amount =
            fabs((double)profile_values(profile, run->gauging_type)[i]) * run->metric_size;
        run->uses[place.site].amounts[place.phase] += amount;
        run->uses[place.site].allocating += place.allocates ? amount : 0;
    }
    for (uint32_t site = 0; site < go_run_site_count(run); site++)
        run->uses[site].part = NO_PART;
    run->uses[GO_SITE_UNTIMED].is_untimed = true;
}

struct go_benchmark *go_run_find(const struct go_run *run, const char *name) {
    for (size_t i = 0; i < run->benchmarks.count; i++)
        if (strcmp(run->benchmarks.items[i].name, name) == 0)
            return &run->benchmarks.items[i];
    return NULL;
}

/* Rounds grow a hundredfold until the time is in reach. A round count, short of Go's limit, was
 * asked for with -benchtime 5000x, which has only the first round before it. */
static double sure_trials(double count) {
    const double step = pow(10, fmax(floor(log10(count)) - 1, 2));
    if (fmod(count, step) == 0 && count != 1e9)
        return 1;
    double trials = 0;
    for (int round = 0; pow(100, round) < count; round++)
        trials += pow(100, round);
    return trials;
}

void go_run_add_result(struct go_run *run, const struct go_result *result) {
    if (!go_run_find(run, result->name))
        VECTOR_PUSH(run->benchmarks, (struct go_benchmark){result->name, .part = NO_PART});
    struct go_benchmark *benchmark = go_run_find(run, result->name);
    benchmark->results++;
    benchmark->processors += result->processors;
    benchmark->count += result->count;
    benchmark->trials += sure_trials(result->count);
    for (size_t metric = 0; metric < GO_METRIC_COUNT; metric++)
        benchmark->totals[metric] +=
            result->metrics[metric] < 0 ? -INFINITY : result->count * result->metrics[metric];
}

static struct go_function function_at(const struct go_run *run, uint32_t site) {
    return go_function_parse(profile_string(run->profile, go_run_site(run, site)->function));
}

static struct span family_of(const struct go_benchmark *benchmark) {
    struct span name = span_of(benchmark->name);
    return span_take_until(&name, '/');
}

static int compare_closures(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

typedef VECTOR(uint64_t) closure_vector;

static size_t find_closure(const closure_vector *closures, uint64_t closure) {
    size_t index = 0;
    while (index < closures->count && closures->items[index] != closure)
        index++;
    return index;
}

/* Gives parts to a Benchmark function and its sub-benchmarks. Stacks do not hold the names of
 * those, but where each has a closure of its own, the closures are numbered in their order. */
static void divide_family(struct go_run *run, const struct go_benchmark *head, double nameless) {
    const struct span family = family_of(head);
    id_vector members = {0};
    for (uint32_t i = 0; i < run->benchmarks.count; i++)
        if (span_equals(family_of(&run->benchmarks.items[i]), family))
            VECTOR_PUSH(members, i);
    const bool has_subs = strchr(head->name, '/');
    closure_vector closures = {0};
    double amount = 0;
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++) {
        const struct go_function function = function_at(run, site);
        struct go_site_use *use = &run->uses[site];
        if (!span_equals(function.benchmark, family))
            continue;
        use->is_untimed = has_subs && !function.closure; /* it only calls b.Run */
        amount += use->is_untimed ? 0 : go_site_amount(use);
        if (!use->is_untimed && go_site_amount(use) > use->amounts[GO_ELSEWHERE] &&
            find_closure(&closures, function.closure) == closures.count)
            VECTOR_PUSH(closures, function.closure);
    }
    VECTOR_SORT(closures, compare_closures);
    const bool is_nameless = amount < nameless * STRAY_SHARE;
    const bool is_split = has_subs && !is_nameless && closures.count == members.count;
    const uint32_t first = is_nameless ? 0 : run->part_count;
    run->part_count += is_split ? (uint32_t)members.count : !is_nameless;
    for (uint32_t i = 0; i < members.count; i++)
        run->benchmarks.items[members.items[i]].part = first + (is_split ? i : 0);
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++) {
        const struct go_function function = function_at(run, site);
        const size_t index = is_split ? find_closure(&closures, function.closure) : 0;
        if (span_equals(function.benchmark, family) && (!is_split || index < closures.count))
            run->uses[site].part = first + (uint32_t)index;
    }
    VECTOR_RELEASE(closures);
    VECTOR_RELEASE(members);
}

static bool lists_family(const struct go_run *run, struct span family) {
    for (size_t i = 0; i < run->benchmarks.count; i++)
        if (span_equals(family_of(&run->benchmarks.items[i]), family))
            return true;
    return false;
}

static bool leave_out_unlisted(struct go_run *run, struct error *error) {
    struct span unlisted = SPAN("");
    double listed = 0;
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++) {
        const struct span family = function_at(run, site).benchmark;
        if (!family.length || lists_family(run, family)) {
            listed += go_site_amount(&run->uses[site]);
        } else if (go_site_amount(&run->uses[site]) > 0) {
            run->uses[site].is_untimed = true;
            unlisted = family;
            VECTOR_PUSH(run->remarks, string_format("%.*s has no printed result, so it is left out",
                                                    SPAN_QUOTE(family)));
        }
    }
    return listed > 0 || !unlisted.length ||
           error_set(error, "the profile is of %.*s, but the results are of %s",
                     SPAN_QUOTE(unlisted), run->benchmarks.items[0].name);
}

bool go_run_divide(struct go_run *run, struct error *error) {
    /* Part 0 has the closures of helpers, whose names do not say which benchmark they serve. */
    run->part_count = 1;
    double nameless = 0;
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++)
        nameless += function_at(run, site).benchmark.length ? 0 : go_site_amount(&run->uses[site]);
    for (size_t i = 0; i < run->benchmarks.count; i++)
        if (run->benchmarks.items[i].part == NO_PART)
            divide_family(run, &run->benchmarks.items[i], nameless);
    const uint32_t part = go_run_part(run, 0).count > 0 ? 0 : run->part_count == 2 ? 1 : NO_PART;
    for (uint32_t site = GO_FIRST_BENCHMARK_SITE; site < go_run_site_count(run); site++)
        if (!function_at(run, site).benchmark.length)
            run->uses[site].part = part;
    return leave_out_unlisted(run, error);
}

struct go_part go_run_part(const struct go_run *run, uint32_t part) {
    struct go_part sums = {0};
    for (size_t i = 0; i < run->benchmarks.count; i++) {
        const struct go_benchmark *benchmark = &run->benchmarks.items[i];
        if (benchmark->part != part)
            continue;
        sums.results += benchmark->results;
        sums.processors += benchmark->processors;
        sums.count += benchmark->count;
        sums.batches += benchmark->batch;
        sums.trial_ns += benchmark->trials * go_benchmark_metric(benchmark, GO_NANOSECONDS);
        for (enum go_metric metric = 0; metric < GO_METRIC_COUNT; metric++) {
            sums.printed[metric] += benchmark->totals[metric];
            if (benchmark->batch > 0)
                sums.per_batch[metric] += benchmark->batch * go_benchmark_metric(benchmark, metric);
        }
    }
    for (uint32_t site = 0; site < go_run_site_count(run); site++) {
        const struct go_site_use *use = &run->uses[site];
        if (use->part != part || use->is_untimed)
            continue;
        for (size_t phase = 0; phase < GO_PHASE_COUNT; phase++)
            sums.amounts[phase] += use->amounts[phase];
        sums.amount += go_site_amount(use);
        sums.allocating += use->allocating;
    }
    return sums;
}

void go_run_release(struct go_run *run) {
    builder_free(run->builder);
    VECTOR_RELEASE(run->benchmarks);
    go_sites_release(&run->sites);
    free(run->uses);
    string_vector_release(&run->remarks);
}
