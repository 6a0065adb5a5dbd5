/* The best pairing is the one that leaves the fewest and smallest changes to explain. A change
 * counts as the square root of its share of the function, so one large change is a better
 * explanation than two of half the size. Each place where lines were put in or taken out counts
 * too, so lines stay where they are unless there is evidence. */
#include "query/source/match_costs.h"

#include <math.h>

enum { MOST_CELLS = 1 << 18 };
#define SHIFT_PENALTY 0.2
#define SAME_CALL_REWARD 0.5
/* What reruns differ by: a part of the line's cost, and deviations of the count of its samples. */
#define USUAL_DRIFT 0.15
#define USUAL_DEVIATIONS 2.5

struct version {
    const struct listing_line *lines; /* those that have a number */
    size_t count;
    uint32_t *sole_calls; /* by line: its main callee, if no other line calls that; else 0 */
    double *alone;        /* by line: what is to explain if it has no partner */
};

struct matcher {
    struct version sides[SIDE_COUNT];
    const struct functions *functions;
    uint32_t function;
    int32_t last_line; /* sampled on the new side */
    const double *factors;
    double whole, sample_worth;
};

/* A pairing of the lines down to two that it pairs. */
struct chain {
    double gain;
    uint32_t previous; /* its cell; 0 for none */
};

static double sample_worth(const struct analysis *analysis, const double factors[SIDE_COUNT]) {
    double worth = 0;
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        const struct sample_type *types = filtered->profile->types.items;
        const struct sample_type *type = &types[filtered->measure.type];
        if (type->counted_by != NO_TYPE && types[type->counted_by].total)
            worth = fmax(worth, factors[filtered->run->side] * (double)filtered->measure.factor *
                                    (double)type->total / (double)types[type->counted_by].total);
    }
    return worth;
}

static double surprise(const struct matcher *matcher, int64_t raw_base, int64_t raw_new) {
    const double base = fabs((double)raw_base) * matcher->factors[SIDE_BASE];
    const double new = fabs((double)raw_new) * matcher->factors[SIDE_NEW];
    const double usual = USUAL_DRIFT * fmin(base, new) +
                         USUAL_DEVIATIONS * sqrt(matcher->sample_worth * (base + new));
    return sqrt(fmax(fabs(new - base) - usual, 0) / matcher->whole);
}

static double distance(const struct matcher *matcher, const struct listing_line *base,
                       const struct listing_line *new) {
    double sum = surprise(matcher, base->self[SIDE_BASE], new->self[SIDE_NEW]);
    for (size_t i = 0; i < base->callees.count; i++) {
        const uint32_t row = base->callees.items[i].row;
        sum += surprise(matcher, listing_call_total(base, row, SIDE_BASE),
                        listing_call_total(new, row, SIDE_NEW));
    }
    for (size_t i = 0; i < new->callees.count; i++)
        if (!listing_call_total(base, new->callees.items[i].row, SIDE_BASE))
            sum += surprise(matcher, 0, new->callees.items[i].total[SIDE_NEW]);
    return sum;
}

/* An interrupt or an allocation may turn up on any line. */
static uint32_t sole_call(const struct analysis *analysis, const struct version *version,
                          size_t index, enum side side) {
    if (!version->lines[index].callees.count)
        return 0;
    const uint32_t row = version->lines[index].callees.items[0].row;
    for (size_t i = 0; i < version->count; i++)
        if (i != index && listing_call_total(&version->lines[i], row, side))
            return 0;
    const enum origin origin = rows_get(&analysis->rows, row)->origin;
    return origin == ORIGIN_OWN || origin == ORIGIN_LIBRARY ? row : 0;
}

static void describe_lines(struct matcher *matcher, const struct analysis *analysis,
                           enum side side) {
    static const struct listing_line none = {0};
    struct version *version = &matcher->sides[side];
    version->sole_calls = allocate(version->count, sizeof *version->sole_calls);
    version->alone = allocate(version->count, sizeof *version->alone);
    for (size_t i = 0; i < version->count; i++) {
        version->sole_calls[i] = sole_call(analysis, version, i, side);
        version->alone[i] = side == SIDE_BASE ? distance(matcher, &version->lines[i], &none)
                                              : distance(matcher, &none, &version->lines[i]);
    }
}

static bool make_same_call(const struct matcher *matcher, size_t i, size_t j) {
    const uint32_t row = matcher->sides[SIDE_BASE].sole_calls[i];
    return row && row == matcher->sides[SIDE_NEW].sole_calls[j];
}

static double gain_of(const struct matcher *matcher, size_t i, size_t j) {
    const struct version *base = &matcher->sides[SIDE_BASE];
    const struct version *new = &matcher->sides[SIDE_NEW];
    return base->alone[i] + new->alone[j] - distance(matcher, &base->lines[i], &new->lines[j]) +
           (make_same_call(matcher, i, j) ? SAME_CALL_REWARD : 0);
}

static int64_t shift_of(const struct matcher *matcher, size_t i, size_t j) {
    return (int64_t)matcher->sides[SIDE_NEW].lines[j].number -
           matcher->sides[SIDE_BASE].lines[i].number;
}

static uint32_t better(const struct chain *chains, uint32_t a, uint32_t b) {
    return chains[b].gain > chains[a].gain ? b : a;
}

static uint32_t *last_with_shift(struct intern_table *shifts, id_vector *cells, int64_t shift) {
    return id_vector_slot(cells, intern(shifts, &shift, sizeof shift));
}

/* Cell (i + 1) * width + j + 1 is for base line i and new line j. Returns the best chain's. */
static uint32_t fill_chains(const struct matcher *matcher, const int32_t starts[SIDE_COUNT],
                            struct chain *chains) {
    const struct version *base = &matcher->sides[SIDE_BASE];
    const struct version *new = &matcher->sides[SIDE_NEW];
    const size_t width = new->count + 1;
    uint32_t *best = allocate_zeroed((base->count + 1) * width, sizeof *best);
    struct intern_table shifts = {0};
    id_vector cells = {0};
    for (size_t i = 0; i < base->count; i++)
        for (size_t j = 0; j < new->count; j++) {
            const uint32_t cell = (uint32_t)((i + 1) * width + j + 1);
            const int64_t shift = shift_of(matcher, i, j);
            uint32_t *in_step = last_with_shift(&shifts, &cells, shift);
            const uint32_t any = best[cell - width - 1];
            struct chain chain = {chains[any].gain - SHIFT_PENALTY, any};
            if ((*in_step || shift == (int64_t)starts[SIDE_NEW] - starts[SIDE_BASE]) &&
                chains[*in_step].gain >= chain.gain)
                chain = (struct chain){chains[*in_step].gain, *in_step};
            chain.gain += gain_of(matcher, i, j);
            chains[cell] = chain;
            *in_step = cell;
            best[cell] = better(chains, better(chains, best[cell - 1], best[cell - width]), cell);
        }
    const uint32_t last = best[(base->count + 1) * width - 1];
    free(best);
    intern_release(&shifts);
    VECTOR_RELEASE(cells);
    return last;
}

static int compare_pairs(const void *left, const void *right) {
    const struct line_pair *a = left;
    const struct line_pair *b = right;
    return COMPARE(a->numbers[SIDE_BASE], b->numbers[SIDE_BASE]);
}

static void add_pair(const struct matcher *matcher, size_t i, size_t j, bool is_anchor,
                     line_map *map) {
    const struct line_pair pair = {
        {matcher->sides[SIDE_BASE].lines[i].number, matcher->sides[SIDE_NEW].lines[j].number},
        is_anchor};
    for (size_t at = 0; at < map->count; at++)
        if (map->items[at].numbers[SIDE_BASE] == pair.numbers[SIDE_BASE] ||
            map->items[at].numbers[SIDE_NEW] == pair.numbers[SIDE_NEW])
            return;
    VECTOR_PUSH(*map, pair);
}

/* Whether the next function in the file moved just as this one did, which so kept its length. */
static bool has_kept_its_length(const struct matcher *matcher, const int32_t starts[SIDE_COUNT]) {
    const struct functions *functions = matcher->functions;
    const struct sightings *seen = &functions->sightings;
    const struct span file = functions->all.items[matcher->function].file;
    const struct sighting *next = NULL;
    if (!matcher->function || !starts[SIDE_NEW])
        return false;
    int32_t *base_starts = allocate_zeroed(functions->all.count, sizeof *base_starts);
    for (size_t i = 0; i < seen->all.count; i++)
        if (seen->all.items[i].side == SIDE_BASE)
            base_starts[seen->all.items[i].function] = seen->all.items[i].start_line;
    for (const struct sighting *at = seen->all.items; at < seen->all.items + seen->all.count; at++)
        if (at->side == SIDE_NEW && at->start_line > matcher->last_line &&
            base_starts[at->function] && (!next || at->start_line < next->start_line) &&
            span_equals(functions->all.items[at->function].file, file))
            next = at;
    const bool has_kept = next && (int64_t)next->start_line - base_starts[next->function] ==
                                      (int64_t)starts[SIDE_NEW] - starts[SIDE_BASE];
    free(base_starts);
    return has_kept;
}

static void add_pairs(const struct matcher *matcher, const int32_t starts[SIDE_COUNT],
                      line_map *map) {
    const size_t count = matcher->sides[SIDE_BASE].count;
    const size_t width = matcher->sides[SIDE_NEW].count + 1;
    struct chain *chains = allocate_zeroed((count + 1) * width, sizeof *chains);
    uint32_t cell = fill_chains(matcher, starts, chains);
    if (cell &&
        shift_of(matcher, cell / width - 1, cell % width - 1) !=
            (int64_t)starts[SIDE_NEW] - starts[SIDE_BASE] &&
        has_kept_its_length(matcher, starts))
        cell = 0;
    for (; cell; cell = chains[cell].previous)
        if (gain_of(matcher, cell / width - 1, cell % width - 1) > 0)
            add_pair(matcher, cell / width - 1, cell % width - 1, true, map);
    free(chains);
    /* Calls that changed places. */
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j + 1 < width; j++)
            if (make_same_call(matcher, i, j))
                add_pair(matcher, i, j, false, map);
    VECTOR_SORT(*map, compare_pairs);
}

void match_by_costs(const struct analysis *analysis, const double factors[SIDE_COUNT],
                    struct listing_part *const sides[SIDE_COUNT], line_map *map) {
    const bool has_starts = sides[SIDE_BASE]->start_line && sides[SIDE_NEW]->start_line;
    const int32_t starts[SIDE_COUNT] = {has_starts ? sides[SIDE_BASE]->start_line : 0,
                                        has_starts ? sides[SIDE_NEW]->start_line : 0};
    if (has_starts)
        VECTOR_PUSH(*map, (struct line_pair){{starts[SIDE_BASE], starts[SIDE_NEW]}, true});
    struct matcher matcher = {.functions = analysis->functions,
                              .function = sides[SIDE_NEW]->function,
                              .last_line = VECTOR_LAST(sides[SIDE_NEW]->lines).number,
                              .factors = factors,
                              .sample_worth = sample_worth(analysis, factors)};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        struct version *version = &matcher.sides[side];
        *version = (struct version){sides[side]->lines.items, .count = sides[side]->lines.count};
        for (; version->count && version->lines->number <= starts[side]; version->count--)
            version->lines++;
        double sum = 0;
        for (size_t i = 0; i < version->count; i++)
            sum += fabs((double)version->lines[i].total[side]) * factors[side];
        matcher.whole = fmax(matcher.whole, sum);
    }
    if (matcher.whole == 0 ||
        matcher.sides[SIDE_BASE].count * matcher.sides[SIDE_NEW].count > MOST_CELLS)
        return;
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        describe_lines(&matcher, analysis, side);
    add_pairs(&matcher, starts, map);
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        free(matcher.sides[side].sole_calls);
        free(matcher.sides[side].alone);
    }
}
