#include "workspace/go_bench/go_weighing.h"

#include "base/buffer.h"
#include "base/units.h"

#include <math.h>

/* CPU time this near to that of the known rounds shows that there were no others. */
#define CPU_TOLERANCE 0.06
/* Starting and stopping the profiler can take this long. */
#define PROFILER_NS 2.5e8
/* Results that took longer than this many times the recording are not its own. */
#define MOST_OVERRUN 1.25
/* Decimal places that let a weighed count of 1 keep its worth. */
enum { WEIGHED_PLACES = 4 };
/* Printed figures are cut to whole numbers, so smaller ones say little. */
enum { LEAST_BYTES = 8 };

struct weighing {
    struct go_run *run;
    struct go_part *parts;
    double *batches; /* by part: how many the profile holds */
};

static double known_ns(const struct go_part *part) {
    return part->printed[GO_NANOSECONDS] + (go_part_has_rounds(part) ? part->trial_ns : 0);
}

/* The least time in which it could have used its CPU time. */
static double busy_ns(const struct go_part *part) {
    return part->amounts[GO_FIRST_ROUND] + part->amounts[GO_LATER_ROUNDS] +
           part->amounts[GO_PARALLEL] * part->results / part->processors;
}

static double least_ns(const struct go_part *part) {
    return go_part_has_rounds(part) ? fmax(known_ns(part), busy_ns(part)) : known_ns(part);
}

/* It slept, lost time to other jobs, or repeated a round that fell short. */
static bool is_in_doubt(const struct go_part *part) {
    return go_part_has_rounds(part) && fabs(busy_ns(part) / known_ns(part) - 1) > CPU_TOLERANCE;
}

/* Time of the recording that nothing accounts for goes to the parts in doubt, up to a round each.
 */
static void count_by_time(struct weighing *weighing) {
    const struct go_run *run = weighing->run;
    double spare_ns = (double)run->profile->meta.duration_ns;
    double doubted_ns = 0;
    for (uint32_t site = 0; site < go_run_site_count(run); site++)
        spare_ns -= run->uses[site].is_untimed ? go_site_amount(&run->uses[site]) : 0;
    for (uint32_t id = 0; id < run->part_count; id++) {
        const struct go_part *part = &weighing->parts[id];
        spare_ns -= part->count > 0 ? least_ns(part) : 0;
        doubted_ns += part->count > 0 && is_in_doubt(part) ? least_ns(part) : 0;
    }
    for (uint32_t id = 0; id < run->part_count; id++) {
        const struct go_part *part = &weighing->parts[id];
        if (part->batches == 0)
            continue;
        double time_ns = least_ns(part);
        if (spare_ns > PROFILER_NS && is_in_doubt(part))
            time_ns = fmax(time_ns, fmin(time_ns + spare_ns * time_ns / doubted_ns,
                                         known_ns(part) + part->printed[GO_NANOSECONDS]));
        weighing->batches[id] = time_ns / part->per_batch[GO_NANOSECONDS];
    }
}

/* The fraction of a site outside the benchmarks that is put down to a part: the collector's work
 * by what each allocates, and the rest by size. */
static double share_of_site(const struct weighing *weighing, uint32_t site, uint32_t id) {
    double allocating = 0;
    double amount = 0;
    double time_ns = 0;
    for (uint32_t i = 0; i < weighing->run->part_count; i++) {
        allocating += weighing->parts[i].allocating;
        amount += weighing->parts[i].amount;
        time_ns += weighing->parts[i].printed[GO_NANOSECONDS];
    }
    const struct go_part *part = &weighing->parts[id];
    return site == GO_SITE_COLLECTOR && allocating > 0 ? part->allocating / allocating
           : weighing->run->metric == GO_BYTES && amount > 0
               ? part->amount / amount
               : part->printed[GO_NANOSECONDS] / time_ns;
}

static double fraction_in_part(const struct weighing *weighing, uint32_t site, uint32_t part) {
    const struct go_site_use *use = &weighing->run->uses[site];
    return use->is_untimed        ? 0
           : use->part == NO_PART ? share_of_site(weighing, site, part)
                                  : use->part == part;
}

/* Go counts what every goroutine allocates, so this has a share of the background. */
static double *sum_by_part(const struct weighing *weighing, uint32_t type) {
    const struct go_run *run = weighing->run;
    const struct profile *profile = run->profile;
    double *by_site = allocate_zeroed(go_run_site_count(run), sizeof *by_site);
    for (size_t i = 0; i < profile->samples.count; i++)
        by_site[run->sites.places[profile->samples.node[i]].site] +=
            (double)profile_values(profile, type)[i];
    const double size = type == run->gauging_type
                            ? run->metric_size
                            : 1 / (double)power_of_ten(profile->types.items[type].places);
    double *sums = allocate_zeroed(run->part_count, sizeof *sums);
    for (uint32_t part = 0; part < run->part_count; part++)
        for (uint32_t site = 0; site < go_run_site_count(run); site++)
            sums[part] += by_site[site] * size * fraction_in_part(weighing, site, part);
    free(by_site);
    return sums;
}

/* Moves each count as far as it takes for the cost to agree with the printed one. */
static void fit_to_printed(const struct weighing *weighing, uint32_t type, enum go_metric metric,
                           double *batches) {
    double *sums = sum_by_part(weighing, type);
    for (uint32_t id = 0; id < weighing->run->part_count; id++) {
        const struct go_part *part = &weighing->parts[id];
        const double printed = part->per_batch[metric];
        if (batches[id] == 0 || sums[id] <= 0 || printed <= 0)
            continue;
        const bool is_exact = metric != GO_BYTES || printed >= LEAST_BYTES * part->batches;
        const double most = printed + (is_exact ? 0 : part->batches);
        batches[id] = sums[id] / fmin(fmax(sums[id] / batches[id], printed), most);
    }
    free(sums);
}

static void count_by_known_rounds(struct weighing *weighing) {
    struct go_run *run = weighing->run;
    bool is_rough = false;
    for (uint32_t id = 0; id < run->part_count; id++) {
        const struct go_part *part = &weighing->parts[id];
        if (part->batches > 0)
            weighing->batches[id] = known_ns(part) / part->per_batch[GO_NANOSECONDS];
        is_rough |= part->batches > 0 && go_part_has_rounds(part) &&
                    (run->metric != GO_BYTES || part->printed[GO_BYTES] < 0);
    }
    if (is_rough)
        VECTOR_PUSH(
            run->remarks,
            string_format("a repeated trial round would go unseen, and add up to 80%% to a "
                          "run; %s",
                          run->metric == GO_BYTES ? "record with -benchmem" : "use b.Loop"));
    if (run->metric == GO_BYTES)
        fit_to_printed(weighing, run->gauging_type, GO_BYTES, weighing->batches);
}

static double *site_weights(const struct weighing *weighing, const double *batches,
                            double operations) {
    const struct go_run *run = weighing->run;
    double *weights = allocate_zeroed(go_run_site_count(run), sizeof *weights);
    for (uint32_t site = 0; site < go_run_site_count(run); site++)
        for (uint32_t part = 0; part < run->part_count; part++)
            if (batches[part] > 0)
                weights[site] +=
                    fraction_in_part(weighing, site, part) * operations / batches[part];
    return weights;
}

static bool weigh_type(struct go_run *run, uint32_t type, const double *weights, bool may_round,
                       struct error *error) {
    const struct sample_type *described = builder_type(run->builder, type);
    const struct samples *samples = &run->profile->samples;
    bool needs_places = false;
    for (uint32_t site = 0; site < go_run_site_count(run); site++)
        needs_places |= weights[site] != 0 && weights[site] != 1;
    needs_places &= !may_round && described->places + WEIGHED_PLACES <= DECIMAL_MAX_PLACES;
    const double factor = needs_places ? (double)power_of_ten(WEIGHED_PLACES) : 1;
    double *factors = allocate(samples->count, sizeof *factors);
    for (size_t i = 0; i < samples->count; i++)
        factors[i] = factor * weights[run->sites.places[samples->node[i]].site];
    const bool ok = builder_weigh_samples(run->builder, type, factors, error);
    if (needs_places)
        builder_set_places(run->builder, type, described->places + WEIGHED_PLACES);
    free(factors);
    return ok;
}

/* The test for noise needs the numbers of samples that were taken, so these move to a new type. */
static void keep_counts(struct builder *builder) {
    const struct profile *profile = builder_profile(builder);
    const uint32_t count = (uint32_t)profile->types.count;
    if (count)
        builder_metadata(builder)->default_type =
            profile->types.items[profile_default_type(profile)].name;
    for (uint32_t counter = 0; counter < count; counter++) {
        if (profile->types.items[counter].counted_by != counter)
            continue;
        const uint32_t copy = builder_copy_type(builder, counter, "samples_taken");
        for (uint32_t type = 0; type < profile->types.count; type++)
            if (profile->types.items[type].counted_by == counter)
                builder_set_counter(builder, type, copy);
    }
}

static bool weigh_types(const struct weighing *weighing, double operations, struct error *error) {
    struct go_run *run = weighing->run;
    const uint32_t count = (uint32_t)run->profile->types.count;
    double *batches = allocate(run->part_count, sizeof *batches);
    keep_counts(run->builder);
    bool ok = true;
    for (uint32_t type = 0; ok && type < count; type++) {
        const struct sample_type *described = builder_type(run->builder, type);
        if (described->is_gauge)
            continue;
        memcpy(batches, weighing->batches, run->part_count * sizeof *batches);
        if (span_is(builder_string(run->builder, described->name), "alloc_objects"))
            fit_to_printed(weighing, type, GO_ALLOCATIONS, batches);
        double *weights = site_weights(weighing, batches, operations);
        const struct unit unit = unit_lookup(builder_string(run->builder, described->unit));
        ok = weigh_type(run, type, weights, unit.family >= UNIT_TIME && unit.size == 1, error);
        free(weights);
    }
    free(batches);
    return ok;
}

static bool check_duration(const struct weighing *weighing, struct error *error) {
    const double duration_ns = (double)weighing->run->profile->meta.duration_ns;
    double printed_ns = 0;
    for (uint32_t id = 0; id < weighing->run->part_count; id++)
        printed_ns += weighing->parts[id].printed[GO_NANOSECONDS];
    return duration_ns <= 0 || printed_ns <= duration_ns * MOST_OVERRUN ||
           error_set(
               error, "the results took %s, but the profile lasted %s, so they are not its own",
               quantity_format(printed_ns, "ns").text, quantity_format(duration_ns, "ns").text);
}

bool go_run_weigh(struct go_run *run, double *operations, struct error *error) {
    struct weighing weighing = {run, allocate(run->part_count, sizeof *weighing.parts),
                                allocate_zeroed(run->part_count, sizeof *weighing.batches)};
    for (uint32_t id = 0; id < run->part_count; id++)
        weighing.parts[id] = go_run_part(run, id);
    if (run->metric == GO_NANOSECONDS)
        count_by_time(&weighing);
    else
        count_by_known_rounds(&weighing);
    *operations = 0;
    for (uint32_t id = 0; id < run->part_count; id++)
        *operations = fmax(*operations, weighing.batches[id]);
    /* What little the runtime allocates by itself is no cost of an operation. */
    for (uint32_t id = 0; run->metric == GO_BYTES && id < run->part_count; id++)
        if (weighing.parts[id].per_batch[GO_BYTES] == 0)
            weighing.batches[id] = 0;
    const bool ok = check_duration(&weighing, error) && weigh_types(&weighing, *operations, error);
    free(weighing.parts);
    free(weighing.batches);
    return ok;
}
