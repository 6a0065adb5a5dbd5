#include "query/renames.h"

#include "base/key_table.h"
#include "names/shorten.h"

#include <math.h>

enum {
    MOST_CANDIDATES = 128, /* on each side */
    MOST_ROUNDS = 8,       /* each pairs the callees of what the last one paired */
    LEAST_SAMPLES = 5,     /* a rarer function may be missing from a side by chance */
};
/* Of its side's total. */
#define LEAST_SHARE 0.002

enum direction { CALLERS, CALLEES, DIRECTION_COUNT };

struct neighbour {
    uint32_t row;
    double weight;
};
typedef VECTOR(struct neighbour) neighbour_vector;

struct candidate {
    uint32_t row;
    enum side side;
    double cost; /* in the side's mean run */
    neighbour_vector neighbours[DIRECTION_COUNT];
};

struct matcher {
    struct alignment *alignment;
    const uint8_t *sides;
    VECTOR(struct candidate) candidates;
    uint32_t *partners; /* by row, on both sides; 0 until it is paired */
};

static uint32_t row_at(const struct filtered_run *filtered, uint32_t node) {
    return node ? filtered->frame_rows[filtered->tree.nodes[node].frame] : ROW_ALL;
}

struct lone_call {
    uint32_t caller, callee;
    double weight;
};

/* The calls to and from functions that only one side has. */
struct calls {
    struct key_table ids;
    VECTOR(struct lone_call) all;
    double *costs; /* by row */
};

static void gather_calls(const struct matcher *matcher, const struct filtered_run *filtered,
                         struct calls *calls) {
    const double runs = (double)run_set_count(matcher->alignment->run_set, filtered->run->side);
    int64_t *weights = filtered_run_node_weights(filtered);
    uint32_t *ends = allocate_zeroed(rows_count(matcher->alignment->rows), sizeof *ends);
    for (uint32_t node = 1; node < filtered->tree.count; node++) {
        const uint32_t callee = row_at(filtered, node);
        const uint32_t caller = row_at(filtered, filtered->tree.nodes[node].parent);
        if ((matcher->sides[caller] & matcher->sides[callee]) == ON_BOTH_SIDES || !weights[node] ||
            caller == callee)
            continue;
        const double weight = (double)weights[node] / runs;
        if (node >= ends[callee]) { /* not within a call of itself */
            calls->costs[callee] += weight;
            ends[callee] = filtered->tree.nodes[node].end;
        }
        uint32_t *id = key_table_pair(&calls->ids, caller, callee);
        if (*id == KEY_TABLE_NEW) {
            *id = (uint32_t)calls->all.count;
            VECTOR_PUSH(calls->all, (struct lone_call){caller, callee, 0});
        }
        calls->all.items[*id].weight += weight;
    }
    free(ends);
    free(weights);
}

/* The least cost at which a function's absence from the other side means something. */
static double least_cost(const struct alignment *alignment, enum side side) {
    double least = LEAST_SHARE * (double)alignment->whole[side];
    for (size_t i = 0; i < alignment->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &alignment->filtered_runs.items[i];
        const struct sample_type *types = filtered->profile->types.items;
        const struct sample_type *type = &types[filtered->measure.type];
        if (filtered->run->side == side && type->counted_by != NO_TYPE &&
            types[type->counted_by].total)
            least =
                fmax(least, LEAST_SAMPLES * (double)type->total * (double)filtered->measure.factor /
                                (double)types[type->counted_by].total);
    }
    return least / (double)run_set_count(alignment->run_set, side);
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(a->row, b->row);
}

static void choose_candidates(struct matcher *matcher, const struct calls *calls) {
    const struct rows *rows = matcher->alignment->rows;
    const double least[] = {least_cost(matcher->alignment, SIDE_BASE),
                            least_cost(matcher->alignment, SIDE_NEW)};
    for (uint32_t row = 0; row < rows_count(rows); row++) {
        const enum side side = matcher->sides[row] == ON_BASE_ONLY ? SIDE_BASE : SIDE_NEW;
        if (matcher->sides[row] != ON_BOTH_SIDES && calls->costs[row] > 0 &&
            calls->costs[row] >= least[side] && rows_get(rows, row)->function.length &&
            rows_get(rows, row)->origin == ORIGIN_OWN)
            VECTOR_PUSH(matcher->candidates,
                        (struct candidate){.row = row, .side = side, .cost = calls->costs[row]});
    }
    VECTOR_SORT(matcher->candidates, compare_candidates);
    uint32_t *index_plus_one = allocate_zeroed(rows_count(rows), sizeof *index_plus_one);
    struct candidate *candidates = matcher->candidates.items;
    size_t counts[SIDE_COUNT] = {0};
    uint32_t kept = 0;
    for (size_t i = 0; i < matcher->candidates.count; i++) {
        if (counts[candidates[i].side]++ >= MOST_CANDIDATES)
            continue;
        candidates[kept++] = candidates[i];
        index_plus_one[candidates[i].row] = kept;
    }
    matcher->candidates.count = kept;
    for (size_t i = 0; kept && i < calls->all.count; i++) {
        const struct lone_call *call = &calls->all.items[i];
        if (index_plus_one[call->callee])
            VECTOR_PUSH(candidates[index_plus_one[call->callee] - 1].neighbours[CALLERS],
                        (struct neighbour){call->caller, call->weight});
        if (index_plus_one[call->caller])
            VECTOR_PUSH(candidates[index_plus_one[call->caller] - 1].neighbours[CALLEES],
                        (struct neighbour){call->callee, call->weight});
    }
    free(index_plus_one);
}

/* What a row is called on the new side; INTERN_NONE if it is on one side only, so far. */
static uint32_t common_row(const struct matcher *matcher, uint32_t row) {
    if (matcher->sides[row] == ON_BOTH_SIDES)
        return row;
    if (!matcher->partners[row])
        return INTERN_NONE;
    return matcher->sides[row] == ON_BASE_ONLY ? matcher->partners[row] : row;
}

/* How much of the weight of some neighbours is at rows that both sides have, and at `others`. */
struct overlap {
    double all, comparable, shared;
};

static struct overlap overlap_with(const struct matcher *matcher, const neighbour_vector *own,
                                   const neighbour_vector *others, bool *marks) {
    struct overlap overlap = {0};
    for (size_t i = 0; i < others->count; i++)
        if (common_row(matcher, others->items[i].row) != INTERN_NONE)
            marks[common_row(matcher, others->items[i].row)] = true;
    for (size_t i = 0; i < own->count; i++) {
        const uint32_t row = common_row(matcher, own->items[i].row);
        overlap.all += own->items[i].weight;
        overlap.comparable += row != INTERN_NONE ? own->items[i].weight : 0;
        overlap.shared += row != INTERN_NONE && marks[row] ? own->items[i].weight : 0;
    }
    for (size_t i = 0; i < others->count; i++)
        if (common_row(matcher, others->items[i].row) != INTERN_NONE)
            marks[common_row(matcher, others->items[i].row)] = false;
    return overlap;
}

/* The part of the longer name, after its package or class, that both start or end with. */
static double name_likeness(const struct row *first, const struct row *second) {
    struct span a = name_without_arguments(first->function);
    struct span b = name_without_arguments(second->function);
    size_t start = 0;
    size_t qualifier = 0;
    for (; start < MIN(a.length, b.length) && a.data[start] == b.data[start]; start++)
        if (a.data[start] == '.' || a.data[start] == ':')
            qualifier = start + 1;
    size_t end = 0;
    while (start + end < MIN(a.length, b.length) &&
           a.data[a.length - 1 - end] == b.data[b.length - 1 - end])
        end++;
    return (double)(start - qualifier + end) / (double)MAX(MAX(a.length, b.length) - qualifier, 1);
}

/* 0 if they are not one function; else higher the more alike they are. */
static double likeness(const struct matcher *matcher, const struct candidate *gone,
                       const struct candidate *new, bool *marks) {
    const struct candidate *pair[] = {gone, new};
    double callers = 1;
    double callees = 0;
    bool calls_known_code = false;
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        const neighbour_vector *own = pair[i]->neighbours;
        const neighbour_vector *others = pair[!i]->neighbours;
        const struct overlap above = overlap_with(matcher, &own[CALLERS], &others[CALLERS], marks);
        callers = fmin(callers, above.shared / above.all);
        if (callers < 0.5)
            return 0;
        const struct overlap below = overlap_with(matcher, &own[CALLEES], &others[CALLEES], marks);
        /* The better side counts, since the same change may have added or removed a callee. */
        calls_known_code |= below.comparable >= 0.1 * pair[i]->cost;
        if (below.shared >= 0.1 * pair[i]->cost)
            callees = fmax(callees, below.shared / below.comparable);
    }
    const struct row *a = rows_get(matcher->alignment->rows, gone->row);
    const struct row *b = rows_get(matcher->alignment->rows, new->row);
    const double names = name_likeness(a, b);
    const double costs = fmin(gone->cost, new->cost) / fmax(gone->cost, new->cost);
    const bool is_same_place = a->line && a->line == b->line && a->file.length &&
                               span_equals(span_basename(a->file), span_basename(b->file));
    /* Any leaf could replace another, so without callees to go by it takes more evidence. */
    const bool matches =
        calls_known_code ? callees >= 0.7 : is_same_place || (names >= 0.5 && costs >= 0.7);
    return matches ? callers + callees + names + costs + is_same_place : 0;
}

/* The candidate that is clearly the most like one whose likenesses these are; else `count`. */
static size_t clear_best(const double *likenesses, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = likenesses[i] > likenesses[best] ? i : best;
    for (size_t i = 0; i < count; i++)
        if (i != best && likenesses[i] > likenesses[best] - 0.1)
            return count;
    return best;
}

/* False if it paired none. */
static bool pair_round(struct matcher *matcher) {
    const size_t count = matcher->candidates.count;
    const struct candidate *candidates = matcher->candidates.items;
    double *table = allocate_zeroed(count * count, sizeof *table);
    bool *marks = allocate_zeroed(rows_count(matcher->alignment->rows), sizeof *marks);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (candidates[i].side == SIDE_BASE && candidates[j].side == SIDE_NEW &&
                !matcher->partners[candidates[i].row] && !matcher->partners[candidates[j].row])
                table[i * count + j] = table[j * count + i] =
                    likeness(matcher, &candidates[i], &candidates[j], marks);
    bool found = false;
    for (size_t i = 0; count > 1 && i < count; i++) {
        const size_t j = clear_best(&table[i * count], count);
        if (candidates[i].side != SIDE_BASE || j == count ||
            clear_best(&table[j * count], count) != i)
            continue;
        matcher->partners[candidates[i].row] = candidates[j].row;
        matcher->partners[candidates[j].row] = candidates[i].row;
        VECTOR_PUSH(matcher->alignment->aliases,
                    (struct alias){candidates[j].row, candidates[i].row,
                                   rows_get(matcher->alignment->rows, candidates[i].row)->name,
                                   true});
        found = true;
    }
    free(marks);
    free(table);
    return found;
}

void renames_find(struct alignment *alignment, const uint8_t *sides) {
    const uint32_t row_count = rows_count(alignment->rows);
    struct matcher matcher = {.alignment = alignment,
                              .sides = sides,
                              .partners = allocate_zeroed(row_count, sizeof(uint32_t))};
    struct calls calls = {.costs = allocate_zeroed(row_count, sizeof(double))};
    for (size_t i = 0; i < alignment->filtered_runs.count; i++)
        gather_calls(&matcher, &alignment->filtered_runs.items[i], &calls);
    choose_candidates(&matcher, &calls);
    for (size_t round = 0; round < MOST_ROUNDS && pair_round(&matcher); round++)
        continue;
    for (size_t i = 0; i < matcher.candidates.count; i++)
        for (size_t direction = 0; direction < DIRECTION_COUNT; direction++)
            VECTOR_RELEASE(matcher.candidates.items[i].neighbours[direction]);
    VECTOR_RELEASE(matcher.candidates);
    free(matcher.partners);
    key_table_release(&calls.ids);
    VECTOR_RELEASE(calls.all);
    free(calls.costs);
}
