#include "query/compare/culprits.h"

#include "base/pool.h"
#include "query/compare/blame.h"
#include "query/walk.h"

#include <math.h>

enum { MOST_CULPRITS = 8 };
/* Of the largest culprit's change. */
#define LEAST_PART 0.1

struct account {
    int64_t charged[SIDE_COUNT];
    uint32_t culprit_plus_one;
};

/* What a culprit is charged through one call path, or through one callee. */
struct detail {
    uint32_t culprit;
    uint32_t callee; /* 0 for a path, and its own row for its self */
    const struct filtered_run *filtered;
    uint32_t node; /* where the path ends */
    double amount;
};

struct ledger {
    const struct comparison *comparison;
    uint8_t *blames;
    struct account *accounts; /* by row */
    struct intern_table detail_keys;
    VECTOR(struct detail) details;
};

static void add_detail(struct ledger *ledger, uint64_t path, struct detail detail) {
    const uint64_t key[] = {path, (uint64_t)detail.culprit << 32 | detail.callee};
    const uint32_t id = intern(&ledger->detail_keys, key, sizeof key);
    if (id == ledger->details.count)
        VECTOR_PUSH(ledger->details, detail);
    else
        ledger->details.items[id].amount += detail.amount;
}

static void post(struct ledger *ledger, const struct filtered_run *filtered,
                 const struct charge *charge, int64_t value) {
    const enum side side = filtered->run->side;
    struct account *account = &ledger->accounts[charge->row];
    account->charged[side] += value;
    if (!account->culprit_plus_one)
        return;
    struct detail detail = {account->culprit_plus_one - 1, 0, filtered, charge->node,
                            (double)value * ledger->comparison->factors[side] *
                                (side == SIDE_NEW ? 1 : -1)};
    add_detail(ledger, charge->path, detail);
    detail.callee = charge->callee ? charge->callee : charge->row;
    add_detail(ledger, 0, detail);
}

static void charge_segment(struct ledger *ledger, const struct filtered_run *filtered,
                           const struct segment *segment) {
    struct walk walk = {.filtered = filtered};
    VECTOR(struct charge) charges = {0}; /* after 0, 1, 2... steps of the walk */
    VECTOR_PUSH(charges, (struct charge){0});
    for (uint32_t entry = segment->first; entry < segment->end; entry++) {
        const uint32_t node = filtered->entries[entry].key;
        for (struct walk_step step; walk_leave(&walk, node, &step);)
            charges.count--;
        for (size_t i = walk_enter(&walk, node); i < walk.path.count; i++) {
            const struct charge charge = charge_extend(
                charges.items[i], ledger->blames, walk.path.items[i].row, walk.path.items[i].node);
            VECTOR_PUSH(charges, charge);
        }
        post(ledger, filtered, &VECTOR_LAST(charges), filtered_run_value(filtered, entry));
    }
    VECTOR_RELEASE(charges);
    VECTOR_RELEASE(walk.path);
}

/* Each side is charged in a ledger of its own. */
static void charge_side(void *ledgers, size_t side) {
    struct ledger *ledger = (struct ledger *)ledgers + side;
    const struct comparison *comparison = ledger->comparison;
    for (size_t i = 0; i < comparison->analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &comparison->analysis->filtered_runs.items[i];
        for (size_t j = 0; filtered->run->side == side && j < filtered->segments.count; j++)
            if (comparison->group == ALL_GROUPS ||
                filtered->segments.items[j].group == comparison->group)
                charge_segment(ledger, filtered, &filtered->segments.items[j]);
    }
}

static void charge_stacks(struct ledger *ledger) {
    const uint32_t count = rows_count(&ledger->comparison->analysis->rows);
    struct ledger sides[SIDE_COUNT] = {
        *ledger,
        {ledger->comparison, ledger->blames, .accounts = allocate(count, sizeof(struct account))}};
    struct ledger *new = &sides[SIDE_NEW];
    for (uint32_t row = 0; row < count; row++)
        new->accounts[row] = ledger->accounts[row] =
            (struct account){.culprit_plus_one = ledger->accounts[row].culprit_plus_one};
    pool_for_each(SIDE_COUNT, charge_side, sides);
    *ledger = sides[SIDE_BASE];
    for (uint32_t row = 0; row < count; row++)
        ledger->accounts[row].charged[SIDE_NEW] = new->accounts[row].charged[SIDE_NEW];
    for (uint32_t i = 0; i < new->details.count; i++)
        add_detail(ledger, *(const uint64_t *)intern_get(&new->detail_keys, i),
                   new->details.items[i]);
    VECTOR_RELEASE(new->details);
    intern_release(&new->detail_keys);
    free(new->accounts);
}

static double size_of(const struct change *change) {
    return change->significance == SIGNIFICANCE_NOISE ? 0 : fabs(change_amount(change));
}

static struct change charged_change(const struct ledger *ledger, uint32_t row) {
    return comparison_self_change(ledger->comparison, row, ledger->accounts[row].charged);
}

/* A library function that changed by much more than any one caller is charged answers for itself.
 * False if there is none. */
static bool blame_libraries(const struct ledger *ledger) {
    const struct comparison *comparison = ledger->comparison;
    double largest = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct change change = charged_change(ledger, comparison->rows.items[i].row);
        largest = fmax(largest, size_of(&change));
    }
    bool found = false;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct changed_row *row = &comparison->rows.items[i];
        if (ledger->blames[row->row] && size_of(&row->costs[COST_SELF]) > 1.5 * largest) {
            ledger->blames[row->row] = 0;
            found = true;
        }
    }
    return found;
}

static int compare_culprits(const void *left, const void *right, void *context) {
    const double direction = *(const double *)context;
    const struct culprit *a = left;
    const struct culprit *b = right;
    const double a_amount = direction * change_amount(&a->change);
    const double b_amount = direction * change_amount(&b->change);
    const int order =
        a_amount < 0 && b_amount < 0 ? COMPARE(a_amount, b_amount) : COMPARE(b_amount, a_amount);
    return order ? order : COMPARE(a->row, b->row);
}

static culprit_vector rank(const struct ledger *ledger) {
    const struct comparison *comparison = ledger->comparison;
    culprit_vector culprits = {0};
    double largest = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const uint32_t row = comparison->rows.items[i].row;
        const struct change change = charged_change(ledger, row);
        /* The bound keeps the rounding of two scale factors from counting as a change. */
        if (size_of(&change) > 1e-12 * fabs(change.value[SIDE_BASE]))
            VECTOR_PUSH(culprits, (struct culprit){.row = row, .change = change});
        largest = fmax(largest, size_of(&change));
    }
    size_t kept = 0;
    for (size_t i = 0; i < culprits.count; i++)
        if (size_of(&culprits.items[i].change) >= LEAST_PART * largest)
            culprits.items[kept++] = culprits.items[i];
    const bool shrank =
        size_of(&comparison->kept) > 1e-12 * largest && change_amount(&comparison->kept) < 0;
    if (kept)
        qsort_r(culprits.items, kept, sizeof *culprits.items, compare_culprits,
                &(double){shrank ? -1 : 1});
    culprits.count = MIN(kept, MOST_CULPRITS);
    return culprits;
}

/* When a change is significant only in sum, the function whose total shows it most clearly answers
 * for all that it calls. */
static void blame_clearest_total(const struct ledger *ledger) {
    const struct comparison *comparison = ledger->comparison;
    uint32_t clearest = ROW_ALL;
    double best = 0;
    for (size_t i = 0; i < comparison->rows.count; i++) {
        const struct change *total = &comparison->rows.items[i].costs[COST_TOTAL];
        const double clarity =
            size_of(total) / sqrt(fabs(total->value[SIDE_BASE]) + fabs(total->value[SIDE_NEW]));
        if (clarity > best) {
            best = clarity;
            clearest = comparison->rows.items[i].row;
        }
    }
    memset(ledger->blames, 0, rows_count(&comparison->analysis->rows));
    ledger->blames[clearest] = BLAME_ABSORBS;
}

static void trace_path(const struct detail *detail, id_vector *path) {
    const struct filtered_run *filtered = detail->filtered;
    size_t depth = 0;
    for (uint32_t node = detail->node; node; node = filtered->tree.nodes[node].parent)
        depth += filtered_run_row(filtered, node) != 0;
    VECTOR_RESERVE(*path, depth);
    path->count = depth;
    for (uint32_t node = detail->node; depth; node = filtered->tree.nodes[node].parent)
        if (filtered_run_row(filtered, node))
            path->items[--depth] = filtered_run_row(filtered, node);
}

static void describe(const struct ledger *ledger, uint32_t index, struct culprit *culprit) {
    const struct comparison *comparison = ledger->comparison;
    const double amount = change_amount(&culprit->change);
    const struct detail *path = NULL;

    culprit->cost = COST_TOTAL;
    for (size_t i = 0; i < ledger->details.count; i++) {
        const struct detail *detail = &ledger->details.items[i];
        const double part = detail->amount / amount;
        if (detail->culprit != index)
            continue;
        if (!detail->callee && (!path || part > path->amount / amount))
            path = detail;
        if (detail->callee == culprit->row && part >= 0.5)
            culprit->cost = COST_SELF;
        else if (detail->callee && part > 0.5)
            culprit->hot_row = detail->callee;
    }
    if (path)
        trace_path(path, &culprit->path);
    const bool has_whole = size_of(&comparison->kept) > 1e-9 * fabs(amount);
    culprit->share = has_whole ? amount / change_amount(&comparison->kept) : NAN;
}

culprit_vector culprits_find(const struct comparison *comparison) {
    if (comparison->noise.is_testable && !comparison->significant_count)
        return (culprit_vector){0};
    struct ledger ledger = {.comparison = comparison,
                            .blames = blame_rows(comparison),
                            .accounts = allocate_zeroed(rows_count(&comparison->analysis->rows),
                                                        sizeof(struct account))};
    charge_stacks(&ledger);
    if (blame_libraries(&ledger))
        charge_stacks(&ledger);
    culprit_vector culprits = rank(&ledger);
    if (!culprits.count) {
        VECTOR_RELEASE(culprits);
        blame_clearest_total(&ledger);
        charge_stacks(&ledger);
        culprits = rank(&ledger);
    }
    for (uint32_t i = 0; i < culprits.count; i++)
        ledger.accounts[culprits.items[i].row].culprit_plus_one = i + 1;
    if (culprits.count)
        charge_stacks(&ledger);
    for (uint32_t i = 0; i < culprits.count; i++)
        describe(&ledger, i, &culprits.items[i]);
    VECTOR_RELEASE(ledger.details);
    intern_release(&ledger.detail_keys);
    free(ledger.accounts);
    free(ledger.blames);
    return culprits;
}

void culprits_release(culprit_vector *culprits) {
    for (size_t i = 0; i < culprits->count; i++)
        VECTOR_RELEASE(culprits->items[i].path);
    VECTOR_RELEASE(*culprits);
}
