#include "query/compare/blame.h"

#include <math.h>

/* In standard errors. */
#define NOTICEABLE 2.0
/* In squared standard errors: by how much a caller must beat its callee, which chance allows it. */
#define LEAST_LEAD 5.0
/* A function whose parts depart from its own ratio by more of its change than this has not one
 * cause but several. */
#define MOST_DEPARTURE 0.25
/* Nor does it answer for a change of which this much only moved to it from elsewhere. */
#define MOST_MOVED 0.15
#define MOST_OF_ONE_CALLER 0.85
#define LEAST_KEPT_STRENGTH 0.8
#define LEAST_SAMPLES_MOVED 2.5
/* A library answers for itself if it changed by this much more than any of the user's functions. */
#define LIBRARY_HANDICAP 1.5

static struct change change_of(const struct ledger *ledger, const struct part *part) {
    return comparison_scale(ledger->comparison, part->raw);
}

static struct change rest_of(const struct ledger *ledger, const struct part *whole,
                             const struct part *part) {
    return comparison_scale(ledger->comparison,
                            (int64_t[]){whole->raw[SIDE_BASE] - part->raw[SIDE_BASE],
                                        whole->raw[SIDE_NEW] - part->raw[SIDE_NEW]});
}

static double amount_of(const struct ledger *ledger, const struct part *part) {
    const struct change change = change_of(ledger, part);
    return change_amount(&change);
}

/* A zeroed one is that of an empty part. */
struct weighing {
    int64_t raw[SIDE_COUNT];
    double strength; /* the square of its score, which adds up over parts */
    bool stands_out, knows_moved;
    int64_t whole[SIDE_COUNT]; /* what it was part of when `moved` was found */
    double moved;
};

struct blame blame_new(const struct ledger *ledger) {
    return (struct blame){ledger, allocate_zeroed(ledger->parts.count, sizeof(struct weighing))};
}

void blame_release(struct blame *blame) {
    free(blame->weighings);
}

static struct weighing *weigh(const struct blame *blame, const struct part *part) {
    struct weighing *weighing = &blame->weighings[part - blame->ledger->parts.items];
    if (memcmp(weighing->raw, part->raw, sizeof part->raw) == 0)
        return weighing;
    const struct noise *noise = &blame->ledger->comparison->noise;
    const struct change change = change_of(blame->ledger, part);
    const double score = noise_score(noise, change.value);
    *weighing = (struct weighing){{part->raw[SIDE_BASE], part->raw[SIDE_NEW]},
                                  score * change_amount(&change) > 0 ? score * score : 0,
                                  .stands_out = noise_judge(noise, &change, part_cost(part)) !=
                                                SIGNIFICANCE_NOISE};
    return weighing;
}

static bool is_clearly_stronger(double strength, double other) {
    return strength > 1.02 * other + LEAST_LEAD;
}

/* How much of a change another makes up for, if that is at least half. */
static double made_up_for(const struct ledger *ledger, double amount, const struct change *other) {
    const double opposite = change_amount(other) * (amount > 0 ? -1 : 1);
    if (!(opposite >= fabs(amount) / 2))
        return 0;
    const bool is_real = !other->raw[amount > 0 ? SIDE_NEW : SIDE_BASE] ||
                         fabs(noise_score(&ledger->comparison->noise, other->value)) > NOTICEABLE;
    return is_real ? fmin(opposite, fabs(amount)) : 0;
}

/* A callee that is reached by another way, or a library call that replaces another. */
static double find_moved(const struct ledger *ledger, const struct part *part,
                         const struct part *whole) {
    const struct change rest = rest_of(ledger, whole, part);
    const double amount = amount_of(ledger, part);
    /* A callee whose every call has moved here changed for reasons of its own. */
    const enum side from = amount > 0 ? SIDE_BASE : SIDE_NEW;
    const bool has_moved_whole =
        part->kind == PART_CALL && !part->raw[from] && !rest.raw[!from] &&
        rest.value[from] >= LEAST_SAMPLES_MOVED * ledger->comparison->noise.sample_worth[from];
    return has_moved_whole ? fabs(amount) : made_up_for(ledger, amount, &rest);
}

static double moved_part(const struct blame *blame, const struct part *part) {
    const struct part *whole = part->kind == PART_CALL
                                   ? ledger_part(blame->ledger, PART_TOTAL, part->callee)
                                   : ledger_part(blame->ledger, PART_OWNED, part->row);
    struct weighing *weighing = weigh(blame, part);
    if (!weighing->knows_moved || memcmp(weighing->whole, whole->raw, sizeof whole->raw) != 0) {
        memcpy(weighing->whole, whole->raw, sizeof whole->raw);
        weighing->moved = find_moved(blame->ledger, part, whole);
        weighing->knows_moved = true;
    }
    return weighing->moved;
}

bool *blame_find_inlined(const struct ledger *ledger) {
    const uint32_t row_count = rows_count(&ledger->comparison->analysis->rows);
    double *in_callers = allocate_zeroed(row_count, sizeof *in_callers);
    bool *is_inlined = NULL;
    for (size_t i = 0; i < ledger->parts.count; i++) {
        const struct part *call = &ledger->parts.items[i];
        if (call->kind != PART_CALL)
            continue;
        const struct part *total = ledger_part(ledger, PART_TOTAL, call->callee);
        if (total->raw[SIDE_BASE] && total->raw[SIDE_NEW])
            continue;
        const struct change caller = change_of(ledger, ledger_part(ledger, PART_OWNED, call->row));
        in_callers[call->callee] += made_up_for(ledger, amount_of(ledger, call), &caller);
        if (in_callers[call->callee] > fabs(amount_of(ledger, total)) / 2) {
            is_inlined = is_inlined ? is_inlined : allocate_zeroed(row_count, sizeof *is_inlined);
            is_inlined[call->callee] = true;
        }
    }
    free(in_callers);
    return is_inlined;
}

/* What a function's parts say of its total. */
struct makeup {
    double departure, moved;
    double strongest_callee;
};

/* How far a part is, beyond chance, from having changed in the same proportion as the whole. */
static double departure(const struct ledger *ledger, const struct part *part,
                        const struct part *whole) {
    const struct change all = change_of(ledger, whole);
    if (all.value[SIDE_BASE] <= 0 || all.value[SIDE_NEW] <= 0)
        return 0;
    const double *worth = ledger->comparison->noise.sample_worth;
    const double base = (double)part->raw[SIDE_BASE] / (double)whole->raw[SIDE_BASE];
    const double new = (double)part->raw[SIDE_NEW] / (double)whole->raw[SIDE_NEW];
    const double share = (base + new) / 2;
    const double error =
        sqrt(fmax(share * (1 - share), 0) *
             (worth[SIDE_BASE] / all.value[SIDE_BASE] + worth[SIDE_NEW] / all.value[SIDE_NEW]));
    return fmax(fabs(new - base) - NOTICEABLE * error, 0) *
           fmax(all.value[SIDE_BASE], all.value[SIDE_NEW]);
}

static struct makeup *find_makeups(const struct blame *blame) {
    const struct ledger *ledger = blame->ledger;
    struct makeup *makeups =
        allocate_zeroed(rows_count(&ledger->comparison->analysis->rows), sizeof *makeups);
    for (size_t i = 0; i < ledger->parts.count; i++) {
        const struct part *part = &ledger->parts.items[i];
        if (part->kind != PART_CALL && part->kind != PART_OWNED)
            continue;
        const struct changed_row *row = comparison_find(ledger->comparison, part->row);
        if (!row || !change_stands_out(&row->costs[COST_TOTAL]))
            continue;
        const struct part *total = ledger_part(ledger, PART_TOTAL, part->row);
        struct makeup *makeup = &makeups[part->row];
        makeup->departure += departure(ledger, part, total);
        if (part->kind != PART_CALL || amount_of(ledger, part) * amount_of(ledger, total) <= 0)
            continue;
        makeup->moved += moved_part(blame, part);
        makeup->strongest_callee = fmax(makeup->strongest_callee, weigh(blame, part)->strength);
    }
    return makeups;
}

/* Had the callee itself changed, its other callers would show it too, if it has enough of them. */
static bool changed_under_this_caller(const struct blame *blame, const struct part *call,
                                      double strength) {
    const struct ledger *ledger = blame->ledger;
    const struct part *total = ledger_part(ledger, PART_TOTAL, call->callee);
    const enum side before = amount_of(ledger, call) > 0 ? SIDE_BASE : SIDE_NEW;
    return (double)call->raw[before] <= MOST_OF_ONE_CALLER * (double)total->raw[before] &&
           is_clearly_stronger(strength, weigh(blame, total)->strength);
}

enum standing { CLEARED, LAST_RESORT, SUSPECTED };

static enum standing standing_of(const struct blame *blame, const struct part *part,
                                 double strength, const struct makeup *makeups) {
    const struct ledger *ledger = blame->ledger;
    const struct makeup *makeup = &makeups[part->row];
    const double size = fabs(amount_of(ledger, part));
    const struct changed_row *row = comparison_find(ledger->comparison, part->row);
    switch (part->kind) {
    case PART_TOTAL:
        if (!row || !change_stands_out(&row->costs[COST_TOTAL]) ||
            makeup->moved > MOST_MOVED * size || ledger_is_transparent(ledger, part->row))
            return CLEARED;
        return makeup->departure < MOST_DEPARTURE * size &&
                       is_clearly_stronger(strength, makeup->strongest_callee)
                   ? SUSPECTED
                   : LAST_RESORT;
    case PART_CALL:
        return changed_under_this_caller(blame, part, strength) && moved_part(blame, part) == 0
                   ? SUSPECTED
                   : CLEARED;
    case PART_DIRECT:
        /* All that a function owns is the plainer answer, unless it blurs this part. */
        if (moved_part(blame, part) > 0)
            return CLEARED;
        return strength * LEAST_KEPT_STRENGTH >
                       weigh(blame, ledger_part(ledger, PART_OWNED, part->row))->strength
                   ? SUSPECTED
                   : LAST_RESORT;
    default:
        return part->kind == PART_ALLOCATION ? CLEARED : SUSPECTED;
    }
}

struct suspect {
    uint32_t part, depth;
    enum standing standing;
    bool is_own;
    double strength, amount;
};

static bool is_more_telling(const struct suspect *a, const struct suspect *b) {
    if (a->standing != b->standing)
        return a->standing > b->standing;
    if (a->strength != b->strength)
        return a->strength > b->strength;
    return a->depth != b->depth ? a->depth > b->depth : a->part < b->part;
}

/* Only a few of thousands are wanted, so most cost one comparison. */
static id_vector list_most_telling(struct suspect *suspects, size_t count, size_t most) {
    for (size_t i = 1; i < count; i++) {
        const struct suspect next = suspects[i];
        size_t place = MIN(i, most);
        for (; place && is_more_telling(&next, &suspects[place - 1]); place--)
            suspects[place] = suspects[place - 1];
        suspects[place] = next;
    }
    id_vector parts = {0};
    for (size_t i = 0; i < MIN(count, most); i++)
        VECTOR_PUSH(parts, suspects[i].part);
    return parts;
}

id_vector blame_suspects(const struct blame *blame, const double least[2], size_t most) {
    const struct ledger *ledger = blame->ledger;
    const struct comparison *comparison = ledger->comparison;
    struct makeup *makeups = find_makeups(blame);
    VECTOR(struct suspect) suspects = {0};
    double largest_own[2] = {0};
    for (uint32_t i = 0; i < ledger->parts.count; i++) {
        const struct part *part = &ledger->parts.items[i];
        if (!part->raw[SIDE_BASE] && !part->raw[SIDE_NEW])
            continue;
        const double amount = amount_of(ledger, part);
        if (fabs(amount) <= least[amount > 0] || !weigh(blame, part)->stands_out)
            continue;
        const double strength = weigh(blame, part)->strength;
        const struct suspect suspect = {i,
                                        part->depth,
                                        standing_of(blame, part, strength, makeups),
                                        rows_get(&comparison->analysis->rows, part->row)->origin ==
                                            ORIGIN_OWN,
                                        strength,
                                        amount};
        if (suspect.standing != CLEARED)
            VECTOR_PUSH(suspects, suspect);
        if (suspect.standing == SUSPECTED && suspect.is_own && part->kind != PART_COLLECTOR)
            largest_own[amount > 0] = fmax(largest_own[amount > 0], fabs(amount));
    }
    for (size_t i = 0; i < suspects.count; i++) {
        struct suspect *suspect = &suspects.items[i];
        if (!suspect->is_own &&
            fabs(suspect->amount) <= LIBRARY_HANDICAP * largest_own[suspect->amount > 0])
            suspect->standing = LAST_RESORT;
    }
    const id_vector parts = list_most_telling(suspects.items, suspects.count, most);
    VECTOR_RELEASE(suspects);
    free(makeups);
    return parts;
}
